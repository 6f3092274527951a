-- Two counts that go up every fifth tick at 20 ticks a second: one by the world's timer, and one by an agent's.

resource "Chimes" { count = u32() }
event "Chime" {}
signal "Wake" {}

agent "Cuckoo" {
  state = { calls = u32() },
  on_start = function(self) self:every(0.25, "Wake") end,
  on = { Wake = function(self) self.state.calls = self.state.calls + 1 end },
}

on_event("Chime", function(world) world.Chimes.count = world.Chimes.count + 1 end)

on_start(function(world)
  world:spawn({ Cuckoo = {} })
  world:emit_every(0.25, "Chime")
end)
