-- A game that draws nothing, with a rule for each thing that a client must get right.

parameters { size = u8(3, { min = 1, max = 9 }), mood = enum { "calm", "wild" } }
room "yard" { capacity = 2, options = { "size", "mood" }, grace = 600, empty_for = 600 }

component "Tally" { count = u32(), seen_by = "all" }
component "Vault" { gold = u64(), debt = i64(), seen_by = "owner" }
component "Lamp" { is_lit = bool(), seen_by = "all" }
component "Switch" { lamp = entity(), seen_by = "all" }
resource "Weather" { sky = enum { "sun", "rain" }, seen_by = "all" }

input "Count" { by = u8(1, { max = 9 }) }
input "Deposit" { gold = u64(), debt = i64() }
input "Flip" {}
input "Renew" {}
input "Travel" {}
input "Say" { words = text() }
admin_input "Rain" {}
event "Said" { who = entity(), words = text(), seen_by = "all" }

controls { { "Count", keys = "c" }, { "Say", text = "words" }, score = "Tally.count" }

view_rule("Lamp", function(_, _, lamp) return lamp.Lamp.is_lit end)

on_start(function(world)
  world:spawn { Switch = { lamp = world:spawn { Lamp = {} } } }
end)

on_join(function(_, player) player.Tally, player.Vault = {}, {} end)

on_input("Count", function(_, player, count) player.Tally.count = player.Tally.count + count.by end)
on_input("Deposit", function(_, player, deposit) player.Vault = { gold = deposit.gold, debt = deposit.debt } end)
on_input("Say", function(world, player, say) world:emit("Said", { who = player, words = say.words }) end)
on_admin_input("Rain", function(world) world.Weather.sky = "rain" end)

on_input("Flip", function(world)
  for _, lamp in world:each("Lamp") do lamp.is_lit = not lamp.is_lit end
end)

on_input("Renew", function(world)
  local old
  for lamp in world:each("Lamp") do old = lamp end
  old:despawn()
  world:spawn { Lamp = { is_lit = true } }
end)

on_input("Travel", function(world, player)
  world:create_world("far", { kind = "yard" })
  world:move_to_world({ player }, "far")
end)
