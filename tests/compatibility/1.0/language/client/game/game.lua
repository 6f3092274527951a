parameters { size = u8(3, { min = 1, max = 9, doc = "Of the yard" }), mood = enum { "calm", "wild" } }

room "yard" {
  doc = "For two.", capacity = 2, spectators = 4, grace = 600, empty_for = 600, when_empty = "keep",
  parameters = { size = 4 }, options = { "size", "mood" },
}
room "cellar" { made_by_clients = false, when_empty = "erase" }

component "Place" { at = vec3(), seen_by = "all" }
component "Hand" { gold = u64(), cards = list(text), best = optional(u8), seen_by = "owner" }
component "Lamp" { is_lit = bool(), seen_by = "all" }
component "Secret" { code = u8() }
profile "Record" { visits = u32(), seen_by = "all" }
resource "Weather" { sky = enum { "sun", "rain" }, seen_by = "all" }

input "Walk" { x = i8(0, { min = -1, max = 1 }), to = vec3(), whom = entity() }
input "Draw" { gold = u64(), card = text("ace") }
input "Flip" {}
input "Travel" {}
admin_input "Rain" {}
event "Drew" { who = entity(), seen_by = "all" }
event "Hint" { words = text(), seen_by = "owner" }

view { distance = 100, place = "Place", precision = { ["Place.at"] = 0.25 } }
view_rule("Lamp", function(_, _, lamp) return lamp.Lamp.is_lit end)

controls {
  { "Walk", label = "Step", axes = { x = { negative = { "a", "left" }, positive = "d" } } },
  { "Walk", keys = "click", every = 0.2, point = "to", target = "whom", values = { x = 1 } },
  { "Draw", text = "card" },
  score = "Record.visits", camera = "follow",
}

on_start(function(world) world:spawn { Lamp = {} } end)
on_join(function(_, player)
  player.Place, player.Hand, player.Secret = {}, {}, {}
  player.Record.visits = player.Record.visits + 1
end)
on_leave(function(_, player) player.Record.visits = player.Record.visits + 10 end)

on_input("Walk", function(_, player, walk) player.Place.at.x = player.Place.at.x + 1.1 * walk.x end)
on_input("Draw", function(world, player, draw)
  if draw.card == "joker" then return "no jokers" end
  player.Hand = { gold = draw.gold, cards = { draw.card }, best = 1 }
  world:emit("Drew", { who = player })
  world:tell(world:player(player.PlayerSeat.id), "Hint", { words = "play it" })
end)
on_input("Flip", function(world)
  for _, lamp in world:each("Lamp") do lamp.is_lit = not lamp.is_lit end
end)
on_input("Travel", function(world, player)
  world:create_world("below", { kind = "cellar", is_private = true })
  world:move_to_world({ player }, "below")
end)
on_admin_input("Rain", function(world)
  world.Weather.sky = "rain"
  world.RoomState.is_locked = true
end)
