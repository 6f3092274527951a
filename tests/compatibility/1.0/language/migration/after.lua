component "Score" { was = "Tally", points = u32(0, { was = "hp" }), speed = f32(), lives = u8(3) }

migration "metres a second" {
  doc = "Speeds were in kilometres an hour.", from = "Tally", drops = "Tally.kmh",
  each = function(world, entity, old) entity.Score.speed = old.kmh / 4 end,
}

system "show" { read = "Score", each = function(_, score) print("> " .. score.points .. " " .. score.speed .. " " .. score.lives) end }
