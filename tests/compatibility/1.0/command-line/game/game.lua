component "Score" { hp = u16(100), label = text("new") }
event "Hurt" { who = entity() }

on_start(function(world) world:spawn { Score = { hp = 100 + world.seed } } end)

system "wear" {
  write = { "Score" }, every = 10,
  each = function(entity, score, _, world)
    score.hp = score.hp - 1
    world:emit("Hurt", { who = entity })
  end,
}
