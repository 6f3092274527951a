component "Health" { hp = u16(30), max = u16(100) }
component "Poison" { damage = u16(10) }
component "Armour" { blocks = u16(4) }
component "Immune" {}
component "Drift" { place = vec3(), speed = vec3(6, 0, 0) }
resource "Diary" { order = text(), timer = u64(), rings = u8(), turns = u8() }
event "Died" { who = entity(), name = text() }
event "Bell" { note = text() }

prefab "Goblin" { Health = {}, Poison = {} }
scene {
  { "Goblin", Name = "plain" }, { "Goblin", Name = "armoured", Armour = {} }, { "Goblin", Name = "immune", Immune = {} },
  { Drift = {} },
}

system "poison" {
  doc = "Hurts a little in each tick.",
  write = { "Health" }, read = "Poison", optional = "Armour", with = "Name", without = "Immune",
  each = function(entity, health, poison, armour, tick, world)
    health.hp = math.max(0, health.hp - poison.damage + (armour and armour.blocks or 0))
    if health.hp > 0 then return end
    world:emit("Died", { who = entity, name = entity.Name.text })
    entity:despawn()
  end,
}
system "drift" {
  write = "Drift",
  each = function(_, drift, tick, world) drift.place = drift.place + drift.speed * tick.dt * world.parameters.level end,
}
system "mourn" { on = { Died = function(world, died, tick) show(world, "died", died.name, tick.number, died.who:alive()) end } }
on_event("Died", function(world, died) show(world, "heard", died.name) end)

local function note(word)
  return function(world, tick) if tick.number == 1 then world.Diary.order = world.Diary.order .. word end end
end
stage "late" { after = "physics" }
stage "early" { before = "agents" }
system "d" { stage = "late", run = note "d" }
system "c" { after = "b", run = note "c" }
system "b" { before = { "c" }, run = note "b" }
system "a" { stage = "early", run = note "a" }

system "now and then" {
  every = 10, when = function(world) return world.Diary.turns < 200 end,
  run = function(world)
    world.Diary.turns = world.Diary.turns + 1
    if world.Diary.turns == 3 then world:enable("now and then", false) end
  end,
}

on_start(function(world)
  world:emit_after(0.5, "Bell", { note = "once" })
  world.Diary.timer = world:emit_every(0.25, "Bell", { note = "again" })
  local dice = world:stream("dice", 7)
  show(world, "stream", dice(1000), dice(10, 20), fixed(dice()))
end)
on_event("Bell", function(world, bell, tick)
  show(world, "bell", bell.note, tick.number)
  world.Diary.rings = world.Diary.rings + 1
  if world.Diary.rings == 4 then world:cancel_timer(world.Diary.timer) end
end)

system "report" {
  when = function(world) return world.tick >= 119 end,
  run = function(world, tick)
    if tick.number < 120 then return end
    show(world, "end", world.time, tick.seed, world.Diary.order, world.Diary.turns, fixed(world:first("Drift").Drift.place.x), math.random(1000))
  end,
}
