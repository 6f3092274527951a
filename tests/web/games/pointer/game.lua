-- A game that is played with the pointer, and has no camera of its own.

room "field" { grace = 600 }

component "Aim" { x = f32(), z = f32(), at_self = bool(), pulses = u32(), seen_by = "owner" }
input "Point" { at = vec2(), what = entity() }
input "Pulse" {}

controls {
  { "Point", keys = "click", point = "at", target = "what" },
  { "Pulse", keys = "space", every = 0.05 },
  camera = "follow",
}

scene { { Transform = { scale = { 30, 1, 30 } }, Drawn = { model = "plane", tint = { 0.2, 0.3, 0.5, 1 } } } }

on_join(function(_, player)
  player.Aim, player.Drawn = {}, { model = "sphere" }
  player.Transform = { position = { 5, 0, -3 }, scale = 2 }
end)

on_input("Point", function(_, player, point)
  player.Aim.x, player.Aim.z, player.Aim.at_self = point.at.x, point.at.y, point.what == player
end)
on_input("Pulse", function(_, player) player.Aim.pulses = player.Aim.pulses + 1 end)
