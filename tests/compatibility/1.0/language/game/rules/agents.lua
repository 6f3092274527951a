agents { rounds = 8, linked = true }

resource "Stock" { apples = u8(1) }
signal "Buy" {}
signal "Sold" { ok = bool() }
signal "Wake" { why = text() }
signal "Ask" {}
signal "Found" { steps = u8() }
event "Shout" { words = text() }

work "Route" { doc = "Takes a while.", request = { metres = u8() }, run = function(request, key) return "Found", { steps = 2 * request.metres } end }

agent "Market" {
  claims = { "Stock" },
  on = {
    Buy = function(self)
      local stock = self.world.Stock
      self:reply("Sold", { ok = stock.apples > 0 })
      stock.apples = math.max(0, stock.apples - 1)
    end,
  },
}

system_agent "Oracle" {
  doc = "Answers late.", state = { asker = recipient(), timer = u64(), wakes = u8() }, mailbox = 16,
  on = {
    Ask = function(self)
      self.state.asker = self:sender()
      self.state.timer = self:every(0.1, "Wake")
    end,
    Wake = function(self)
      self.state.wakes = self.state.wakes + 1
      if self.state.wakes < 2 then return end
      self:cancel(self.state.timer)
      self:send(self.state.asker, "Sold", { ok = true })
      self:publish("news", "Wake", { why = "published" })
    end,
  },
}

action "Shop" {
  effects = { "has_food" },
  start = function(self) self:request("Market", "Buy") end,
  run = function() return "waiting" end,
}
action "Forage" { doc = "Slow.", effects = { "has_food" }, cost = 5, seconds = 1 }
action "Fly" { effects = { "has_food" }, consider = function() return false end }
action "Eat" {
  needs = { "has_food", "meals < 3" }, effects = { "not has_food", "not hungry", "meals += 1" },
  parameters = { bites = u8(1) }, consider = function() return { bites = 2 }, 1 end,
  run = function(self, parameters) show(self.world, "eats", self.Name.text, parameters.bites, self.tick.number) end,
}
agent "Villager" {
  state = { hungry = bool(true), has_food = bool(), meals = u8(), is_awake = bool() }, seen_by = "all", was = "Peasant",
  actions = { "Shop", "Forage", "Fly", "Eat" }, think_every = 0.5, plan_budget = { per_tick = 100, total = 1000 },
  sense = function(self) self.state.is_awake = true end,
  goals = { { "fed", wants = { "not hungry" }, when = "is_awake", priority = 1 } },
  on = { Sold = function(self, sold) self:finish_step(sold.ok) end },
}

action "Pack" { undo = function(self) show(self.world, "unpacks") end }
action "Walk" {
  parameters = { metres = u8() }, retries = 1, retry_seconds = 0.1,
  run = function(self, walk)
    show(self.world, "walks", walk.metres, self.tick.number)
    return walk.metres < 5 and "done" or "failed"
  end,
}
agent "Walker" {
  actions = { "Pack", "Walk" }, workflows = { trip = { "Pack", { "Walk", metres = 5 } } },
  on_start = function(self) self:perform("trip") end,
  on = {
    PlanEnded = function(self, ended)
      show(self.world, "plan", ended.goal, ended.succeeded, ended.failed_step == "Walk")
      if not ended.succeeded then self:perform("stroll", { { "Walk", metres = 1 } }) else self:despawn() end
    end,
  },
}

agent "Child" {
  supervise = { policy = "stop", max_restarts = 1, calm_seconds = 10, back_off_seconds = 0.1 },
  on = { Wake = function() error("tired") end },
}
agent "Elder" {
  state = { asked = u64() },
  on_start = function(self)
    self:subscribe("news")
    self.state.asked = self:request(self.world:agent("Oracle"), "Ask", {}, 2)
    self:request("Market", "Ask")
    self:start_work("Route", { metres = 4 }, 60)
    self:after(0.5, "Wake", { why = "timer" })
    self:send(self:start_child { Child = {} }, "Wake")
    self:spawn("Hat", { Name = "Gift" })
    self:watch(self.world:first("Walker"))
    self:unwatch(self.world:first("Walker"))
    self:emit("Shout", { words = "hello" })
  end,
  on = {
    Sold = function(self) show(self.world, "answered", self:answers() == self.state.asked, self:sender().entity == self.world:agent("Oracle")) end,
    SignalBounced = function(self, bounced) show(self.world, "bounced", bounced.reason, bounced.signal) end,
    Found = function(self, found) show(self.world, "found", found.steps) end,
    AgentStopped = function(self, stopped) show(self.world, "child stopped", stopped.error ~= "") end,
    Wake = function(self, wake)
      show(self.world, "woken", wake.why, self.tick.number)
      if wake.why == "published" then self:unsubscribe("news") end
    end,
  },
}
agent "Mayfly" { on_start = function(self) self:stop() end }

scene { { Villager = {}, Name = "Ann" }, { Villager = {}, Name = "Bo" }, { Walker = {} }, { Elder = {} }, { Mayfly = {} } }

on_event("AgentFailed", function(world, failed) show(world, "failed", failed.behaviour, failed.during, failed.outcome) end)
on_event("Shout", function(world, shout) world:send(world:first("Elder"), "Wake", { why = shout.words }) end)
system "inspect" {
  run = function(world, tick)
    if tick.number ~= 30 then return end
    local mind = world:inspect(world:named("Bo"))
    show(world, "mind", mind.behaviour, mind.parent, mind.restarts, mind.waiting, mind.phase, mind.goal, mind.action, table.concat(mind.plan, ","), mind.cost)
    show(world, "agents left", world:count("Mayfly"), world:count("Walker"), world:count("Child"), world:named("Gift") ~= nil)
  end,
}
