-- Arena: score the most in a minute. Pick berries and sell them at the stall, or buy its one sword and hunt
-- wolves. Rabbits and wolves have plans of their own, and the weather changes everyone's.

rates { tick = 30, send = 15 }
physics { step_rate = 30 }

parameters {
  bushes = u8(14), rabbits = u8(8), wolves = u8(3, { max = 30 }),
  round_seconds = f32(60, { min = 1, max = 3600 }),
}

room "meadow" { doc = "Pick berries or hunt wolves.", capacity = 8, options = { "wolves", "round_seconds" } }
view { precision = { ["Transform.position"] = 0.01, ["Transform.rotation"] = 0.001, ["WorldTransform.matrix"] = 0.005 } }

controls {
  { "Move", label = "Walk", axes = {
    x = { negative = { "a", "left" }, positive = { "d", "right" } },
    z = { negative = { "w", "up" }, positive = { "s", "down" } },
  } },
  { "Attack", keys = { "space", "click" }, every = 0.15 },
  { "Trade", label = "Sell berries at the stall", keys = "e", values = { deal = "sell" } },
  { "Trade", label = "Buy a sword for three berries", keys = "q", values = { deal = "buy_sword" } },
  { "Say", label = "Chat", text = "words" },
  score = "Score.points",
}

local EDGE, REACH = 14, 1.6

-- Data -------------------------------------------------------------------------------------------------------

component "Health" { hp = u8(100, { max = 100 }), bounty = u8(0, { doc = "Points for its killer" }), seen_by = "all" }
component "Legs" { heading = vec3(), speed = f32(5, { min = 0 }) }
component "Belly" { food = f32(1, { min = 0, max = 1 }) }
component "Bag" { berries = u8(0, { max = 9 }), sword = bool(), seen_by = "owner" }
component "Score" { points = u32(), seen_by = "all" }
profile "Career" { rounds_won = u32(), seen_by = "all" }
component "Ripe" { doc = "A bush with a berry on it." }
component "Prey" { doc = "What wolves hunt." }

resource "Sky" { kind = enum { "sun", "rain", "fog" }, sight = f32(7), pace = f32(1) }
resource "Stall" { price = u8(3, { doc = "Points for a berry" }), swords = u8(1) }

input "Move" { x = f32(0, { min = -1, max = 1 }), z = f32(0, { min = -1, max = 1 }) }
input "Attack" {}
input "Trade" { deal = enum { "sell", "buy_sword" } }
input "Say" { words = text() }
admin_input "EndRound" {}

signal "Wake" {}
signal "Pick" {}
signal "Picked" { got_one = bool() }
signal "Hit" { damage = u8() }
signal "Killed" { bounty = u8() }
signal "Rain" {}
signal "Offer" { berries = u8(), for_sword = bool() }
signal "Deal" { berries = u8(), points = u16(), sword = bool() }

event "Died" { who = entity(), seen_by = "all" }
event "Said" { name = text(), words = text(), seen_by = "all" }
event "RoundOver" {}
event "Won" { name = text(), points = u32(), seen_by = "all" }

require "looks"

local function anywhere(height)
  return vec3(math.random(-EDGE, EDGE), height, math.random(3 - EDGE, EDGE))
end

-- The nearest entity with that component, if there is one within the distance.
local function near(self, what, within)
  local other, distance = self.world:nearest(self.entity, what)
  if other and distance <= within then return other, distance end
end

-- The world's own agents ------------------------------------------------------------------------------------

local SKIES = {
  { kind = "sun", sight = 7, pace = 1, light = { colour = { 0.72, 0.65, 0.54 }, ambient = { 0.36, 0.42, 0.53 } } },
  { kind = "rain", sight = 5, pace = 0.7, light = { colour = 0.15, ambient = { 0.2, 0.27, 0.45 } } },
  { kind = "fog", sight = 2.5, pace = 1, light = { colour = 0.05, ambient = 0.75 } },
}

agent "Weather" {
  doc = "Rain slows everyone and ripens every bush. In fog, nobody sees a wolf coming.",
  claims = { "Sky", "Light" },
  on_start = function(self) self:every(10, "Wake") end,
  on = {
    Wake = function(self)
      local sky = SKIES[math.random(#SKIES)]
      self.world.Sky = { kind = sky.kind, sight = sky.sight, pace = sky.pace }
      self.world.Light = sky.light
      if sky.kind == "rain" then self:publish("weather", "Rain") end
    end,
  },
}

agent "Merchant" {
  doc = "Pays less for each load of berries, and more again with time. A sword costs three berries.",
  claims = { "Stall" },
  on_start = function(self) self:every(8, "Wake") end,
  on = {
    Wake = function(self)
      local stall = self.world.Stall
      stall.price = math.min(stall.price + 1, 5)
      if math.random(4) == 1 then stall.swords = 1 end
    end,
    Offer = function(self, offer)
      local stall = self.world.Stall
      if not offer.for_sword then
        self:reply("Deal", { points = offer.berries * stall.price })
        stall.price = math.max(stall.price - 1, 1)
      elseif stall.swords > 0 then
        self:reply("Deal", { sword = true })
        stall.swords = 0
      else
        self:reply("Deal", { berries = offer.berries })
      end
    end,
  },
}

local function ripen(self)
  self.Ripe, self.Drawn.tint = {}, RIPE
end

agent "Bush" {
  doc = "Has one berry, for whoever asks first.",
  on_start = function(self)
    self:subscribe("weather")
    ripen(self)
  end,
  on = {
    Wake = ripen, Rain = ripen,
    Pick = function(self)
      self:reply("Picked", { got_one = self.Ripe ~= nil })
      if not self.Ripe then return end
      self.Ripe, self.Drawn.tint = nil, BARE
      self:after(9, "Wake")
    end,
  },
}

-- Creatures --------------------------------------------------------------------------------------------------

-- True if that was the end of it.
local function wound(self, hit)
  self.Health.hp = math.max(self.Health.hp - hit.damage, 0)
  if self.Health.hp > 0 then return false end
  self:reply("Killed", { bounty = self.Health.bounty })
  self:emit("Died", { who = self.entity })
  return true
end

local function head_for(self, place)
  self.Legs.heading = ((place - self.Transform.position) * vec3(1, 0, 1)):limited(1)
end

local function halt(self) self.Legs.heading = 0 end

kind "approach" {
  doc = "An action that walks up to the nearest of something, at a cost that grows with the distance.",
  options = { to = text("", { required = true }), sets = text("", { required = true }), cost_a_metre = f32(1) },
  expand = function(name, options)
    action(name) {
      effects = { options.sets },
      consider = function(self)
        local _, distance = near(self, options.to, 2 * self.world.Sky.sight)
        return distance and distance * options.cost_a_metre
      end,
      run = function(self)
        local target, distance = near(self, options.to, 2 * self.world.Sky.sight)
        if not target then return "failed" end
        if distance <= REACH then return halt(self) end
        head_for(self, target.Transform.position)
        return "running"
      end,
    }
  end,
}

approach "GoToBush" { to = "Ripe", sets = "at_bush" }
approach "Chase" { to = "Prey", sets = "at_prey", cost_a_metre = 0.1 }

action "PickBerry" {
  needs = { "at_bush" }, effects = { "has_food" },
  start = function(self) self:request(near(self, "Ripe", REACH), "Pick") end,
  run = function() return "waiting" end,
}
action "Bite" {
  needs = { "at_prey" }, effects = { "has_food" },
  run = function(self) self:send(near(self, "Prey", REACH), "Hit", { damage = 25 }) end,
}
action "Graze" { doc = "Slow, but grass is everywhere.", effects = { "has_food" }, cost = 9, seconds = 4 }
action "Eat" {
  needs = { "has_food" }, effects = { "not has_food", "not hungry" }, seconds = 1,
  run = function(self) self.Belly.food, self.Health.hp = 1, math.min(self.Health.hp + 5, 100) end,
}
action "Flee" {
  effects = { "not afraid" },
  run = function(self)
    local danger = self.state.danger
    if not danger or not danger:alive() then return end
    head_for(self, self.Transform.position * 1.9 - danger.Transform.position)
    return "running"
  end,
}
action "Roam" {
  effects = { "not restless" }, seconds = 1.5,
  start = function(self) self.Legs.heading = (anywhere(0) - self.Transform.position):normalized() * 0.3 end,
}

kind "creature" {
  doc = "An animal that flees before it eats, and eats before it roams.",
  options = { fears = callback({ required = true }), feeds_by = list(text) },
  expand = function(name, options)
    agent(name) {
      state = {
        afraid = bool(), hungry = bool(), restless = bool(), has_food = bool(), at_bush = bool(), at_prey = bool(),
        danger = entity(),
      },
      sense = function(self)
        local state = self.state
        state.danger = options.fears(self)
        state.afraid, state.hungry, state.restless = state.danger ~= nil, self.Belly.food < 0.4, true
        state.at_bush, state.at_prey = near(self, "Ripe", REACH) ~= nil, near(self, "Prey", REACH) ~= nil
      end,
      goals = {
        { "be safe", wants = { "not afraid" }, priority = 2 },
        { "be fed", wants = { "not hungry" }, priority = 1 },
        { "stretch", wants = { "not restless" } },
      },
      actions = { "Flee", "Roam", "Eat", table.unpack(options.feeds_by) },
      on = {
        Picked = function(self, picked) self:finish_step(picked.got_one) end,
        Hit = function(self, hit) if wound(self, hit) then self:despawn() end end,
        PlanEnded = function(self) if not self.state.afraid then halt(self) end end,
      },
    }
  end,
}

creature "Rabbit" {
  fears = function(self) return (near(self, "Wolf", self.world.Sky.sight * 0.7)) end,
  feeds_by = { "GoToBush", "PickBerry", "Graze" },
}
creature "Wolf" {
  fears = function(self) return self.Health.hp < 40 and near(self, "Hero", self.world.Sky.sight) or nil end,
  feeds_by = { "Chase", "Bite", "GoToBush", "PickBerry" },
}

-- Players ----------------------------------------------------------------------------------------------------

agent "Hero" {
  state = { ready_at = f64(0, { doc = "The time of its next blow" }) },
  on_start = function(self) self:every(0.1, "Wake") end,
  on = {
    Wake = function(self)
      local bush = self.Bag.berries < 9 and near(self, "Ripe", REACH)
      if bush then self:send(bush, "Pick") end
    end,
    Picked = function(self, picked)
      if picked.got_one then self.Bag.berries = self.Bag.berries + 1 end
    end,
    Attack = function(self)
      if self.world.time < self.state.ready_at then return end
      self.state.ready_at = self.world.time + 0.4
      local here = self.Transform.position
      for _, other in ipairs(self.world:overlap({ position = here, size = 2 * REACH }, { ignore = self.entity })) do
        if other.Health then self:send(other, "Hit", { damage = self.Bag.sword and 40 or 15 }) end
        other:impulse((other.Transform.position - here + vec3(0, 1, 0)):normalized() * 300)
      end
    end,
    Trade = function(self, trade)
      local for_sword = trade.deal == "buy_sword"
      local berries = for_sword and 3 or self.Bag.berries
      if berries == 0 or berries > self.Bag.berries then return end
      self.Bag.berries = self.Bag.berries - berries
      self:send("Merchant", "Offer", { berries = berries, for_sword = for_sword })
    end,
    Deal = function(self, deal)
      self.Bag = { berries = math.min(self.Bag.berries + deal.berries, 9), sword = self.Bag.sword or deal.sword }
      self.Score.points = self.Score.points + deal.points
    end,
    Killed = function(self, kill) self.Score.points = self.Score.points + kill.bounty end,
    Hit = function(self, hit)
      if wound(self, hit) then self.Health.hp, self.Bag, self.Transform.position = 100, {}, anywhere(3) end
    end,
  },
}

on_join(function(_, player)
  player.Hero, player.Health, player.Legs, player.Bag, player.Score, player.Prey = {}, { bounty = 10 }, {}, {}, {}, {}
  player.Transform, player.Character, player.Body = { position = anywhere(1), scale = { 0.8, 1.6, 0.8 } }, {}, HERO_BODY
  player.Drawn = { model = "cylinder", tint = { math.random(), math.random() * 0.5, 1, 1 } }
end)

on_input("Move", function(_, player, move) player.Legs.heading = vec3(move.x, 0, move.z):limited(1) end)
on_input("Attack", function(world, player) world:send(player, "Attack") end)
on_input("Trade", function(world, player, trade)
  if player.Transform.position:distance(STALL) > 4 then return "walk up to the stall first" end
  if trade.deal == "buy_sword" and player.Bag.berries < 3 then return "a sword costs three berries" end
  world:send(player, "Trade", trade)
end)
on_input("Say", function(world, player, say)
  if say.words == "" or utf8.len(say.words) > 200 then return "say it in 1 to 200 characters" end
  world:emit("Said", { name = player.PlayerSeat.name, words = say.words })
end)
on_admin_input("EndRound", function(world) world:emit("RoundOver") end)

-- Rules ------------------------------------------------------------------------------------------------------

system "stand still while away" {
  write = "Legs", read = "PlayerBadge",
  each = function(_, legs, badge) if badge.is_away then legs.heading = 0 end end,
}

system "walk" {
  write = "Character", read = "Legs",
  each = function(_, character, legs, _, world) character.walk = legs.heading * (legs.speed * world.Sky.pace) end,
}

system "digest" {
  write = "Belly",
  each = function(_, belly, tick) belly.food = math.max(belly.food - 0.08 * tick.dt, 0) end,
}

local function restock(world, kind, wanted, at_most)
  for _ = 1, math.min(wanted - world:count(kind), at_most) do
    world:spawn(kind, { Transform = { position = anywhere(1) }, Belly = { food = math.random() } })
  end
end

system "newcomers" {
  every = 60,
  run = function(world)
    restock(world, "Rabbit", world.parameters.rabbits, 1)
    restock(world, "Wolf", world.parameters.wolves, 1)
  end,
}

on_event("RoundOver", function(world)
  local winner, best = nil, 0
  for player, score in world:each("Score") do
    if score.points > best then winner, best = player, score.points end
    score.points = 0
  end
  if winner then winner.Career.rounds_won = winner.Career.rounds_won + 1 end
  world:emit("Won", { name = winner and winner.PlayerSeat.name or "nobody", points = best })
end)

on_start(function(world)
  for _ = 1, world.parameters.bushes do world:spawn("Bush", { Transform = { position = anywhere(0.3) } }) end
  for _ = 1, 8 do world:spawn("Crate", { Transform = { position = anywhere(2) } }) end
  restock(world, "Rabbit", world.parameters.rabbits, 255)
  restock(world, "Wolf", world.parameters.wolves, 255)
  world:emit_every(world.parameters.round_seconds, "RoundOver")
end)

measure("rabbits", function(world) return world:count("Rabbit") end)
measure("berries", function(world) return world:count("Ripe") end)
