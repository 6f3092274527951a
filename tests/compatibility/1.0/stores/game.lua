-- A little of everything that a store holds. Nothing that the tables count depends on the solver's numbers.

rates { tick = 20, snapshot = 1 }
physics { step_rate = 20 }

room "hall" { grace = 3600, when_empty = "keep" }

component "Tally" {
  name = text(), beats = u32(), echoes = u32(), notes = u16(), rings = u16(), gifts = i32(), has_landed = bool(),
  sql_table = "tallies",
}
component "Keepsake" {
  at = vec3(), friends = list(entity), mood = enum { "calm", "cross" }, big = u64(), share = f64(),
  lamps = u8(3),
}
component "Ball" {}
profile "Purse" { coins = u32(), seen_by = "all", sql_table = "purses" }

input "Pay" { amount = u32() }
admin_input "Gift" { amount = i32() }
admin_input "Call" { to = text() }
admin_input "Wind" { seconds = f64() }
event "Note" { from = text() }
event "Ring" {}
event "Beaten" {}
event "Echoed" {}
signal "Beat" {}
signal "Echo" {}

local function tally(world) return world:first("Tally").Tally end

agent "Drummer" {
  on_start = function(self) self:every(0.35, "Beat") end,
  on = {
    Beat = function(self) self:emit("Beaten") end,
    Echo = function(self)
      self:emit("Echoed")
      self:send(self.entity, "Echo") -- So one is always on its way.
    end,
  },
}

on_start(function(world)
  local keeper = world:spawn { Tally = { name = "Zoë" } }
  keeper.Keepsake = { at = { 1, 2.5, -3 }, friends = { keeper }, mood = "cross", big = 1 << 60, share = 0.1 }
  world:send(world:spawn { Drummer = {} }, "Echo")
  world:spawn { Transform = { position = { 0, -0.5, 0 }, scale = { 9, 1, 9 } }, Body = { motion = "fixed" } }
  world:spawn { Ball = {}, Transform = { position = { 0, 3, 0 } }, Body = { collider = "sphere" } }
  world:subscribe("news")
  world:set_alarm(3e9, "Ring")
end)

system "look" {
  every = 100,
  run = function(world) tally(world).has_landed = math.abs(world:first("Ball").Transform.position.y - 0.5) < 0.1 end,
}

on_event("Beaten", function(world) tally(world).beats = tally(world).beats + 1 end)
on_event("Echoed", function(world) tally(world).echoes = tally(world).echoes + 1 end)
on_input("Pay", function(_, player, pay) player.Purse.coins = player.Purse.coins + pay.amount end)
on_admin_input("Gift", function(world, gift) tally(world).gifts = tally(world).gifts + gift.amount end)
on_admin_input("Call", function(world, call) world:send_to_world(call.to, "Note", { from = world.name }) end)
on_admin_input("Wind", function(world, wind) world:set_alarm(wind.seconds, "Ring") end)
on_message("Note", function(world) tally(world).notes = tally(world).notes + 1 end)
on_message("Ring", function(world) tally(world).rings = tally(world).rings + 1 end)
