component "Every" {
  doc = "One field of each type.", was = "All",
  yes = bool(true), words = text("hi"),
  a = i8(-8), b = i16(-16), c = i32(-32), d = i64(-64), e = u8(8), f = u16(16), g = u32(32), h = u64(64),
  half = f32(0.5, { min = 0, max = 1, doc = "A share", was = "share", precision = 0.01 }), exact = f64(0.1),
  flat = vec2(1, 2), place = vec3(0, 1, 0, { min = 0 }), colour = vec4(1, 1, 1, 1), turn = quat(),
  friend = entity(), mood = enum({ "calm", "angry" }, "angry"), look = asset("sphere"), asker = recipient(),
  scores = list(u8, { 3, 1, 2 }), maybe = optional(u8), bag = list(record { name = text(), count = u8(1) }),
}
component "Tag" {}
component "Cache" { hits = u32(), unsaved = true }
component "Medal" { rank = u8(1), sql_table = "medals", seen_by = "all" }
component "Weapon" { damage = u16(), reach = f32() }
resource "Score" { points = u32(5) }

kind "weapon" {
  doc = "Something to fight with.",
  options = { damage = u16(1, { max = 100, required = true }), reach = f32(20), bonus = callback(), note = any("none") },
  expand = function(name, options)
    prefab(name) { Name = options.note, Weapon = { damage = options.damage + options.bonus(), reach = options.reach } }
  end,
}
weapon "Bow" { damage = 3, bonus = function() return 2 end, doc = "For those who keep their distance." }

prefab "Hat" { Name = "Hat", Transform = { position = { 0, 2, 0 } } }
prefab "Knight" { doc = "Wears a hat.", Tag = {}, Medal = {}, Transform = { scale = 0.5 }, Drawn = { model = "box", tint = { 0, 1, 0 } } }
prefab "King" { "Knight", Tag = false, Medal = { rank = 9 }, children = { { "Hat", Name = "Crown" } } }
prefab "Camp" { scene = "camp.json" }

scene "camp.json"
scene { { "King", Name = "Arthur", Transform = { position = { 0, 0, 30 } } }, Camera = { fov_degrees = 50 }, Score = { points = 7 } }

on_start(function(world)
  local one = world:spawn { Every = {}, Cache = {} }
  local every = one.Every
  show(world, "defaults", every.yes, every.words, every.a, every.b, every.c, every.d, every.e, every.f, every.g, every.h, every.half, every.exact)
  show(world, "more defaults", every.flat, every.place, every.colour, every.turn, every.friend, every.mood, every.look, every.maybe, #every.bag)

  every.friend, every.mood, every.maybe, every.flat, every.colour = one, "calm", 4, 3, { y = 0 }
  every.turn, every.place.y = { degrees = { 0, 90, 0 } }, 6
  show(world, "written", every.friend == one, every.mood, every.maybe, every.flat, every.colour, fixed(every.turn.y), every.place)

  every.scores[4] = 9
  table.sort(every.scores)
  every.scores[#every.scores] = nil
  table.insert(every.bag, { name = "rope" })
  table.insert(every.bag, 1, { name = "coin", count = 3 })
  local bag = every.bag
  bag[1], bag[2] = copy(bag[2]), copy(bag[1])
  show(world, "lists", table.concat(every.scores, ","), table.remove(bag).count, bag[1].name, copy(every).bag[1].count, bag[1] == bag[1])

  local refused = {}
  for field, value in pairs { e = 256, f = 1.5, half = 2, exact = 0 / 0, mood = "sad", words = 1, unknown = 1 } do
    if not pcall(function() every[field] = value end) then refused[#refused + 1] = field end
  end
  show(world, "refused", table.concat(refused, " "))

  one.Tag, one.Cache = {}, nil
  world.Score.points = world.Score.points + 1
  local bow, king = world:spawn("Bow", { Weapon = { reach = 8 } }), world:named("Arthur")
  show(world, "components", one.Tag ~= nil, one.Cache, world.Score.points, world.Camera.fov_degrees)
  show(world, "prefabs", bow.Name.text, bow.Weapon.damage, bow.Weapon.reach, king.Tag, king.Medal.rank, king.Drawn.tint)
  show(world, "scenes", world:named("Arthur/Crown"):world_position(), world:named("Tent").Transform.position, world:spawn("Camp"):alive())

  local knight = world:spawn("Knight", { Transform = { position = { 0, 0, 26 } } })
  local nearest, distance = world:nearest(knight, "Medal")
  show(world, "queries", world:count("Medal"), #world:all("Medal", "not Tag"), world:first("Medal", "Tag") == knight, nearest == king, distance)
  knight:set_parent(king)
  show(world, "parent", knight.Parent.entity == king, knight:world_position(), world:nearest(vec3(0, 0, 31), "Medal") == king)
  knight:set_parent(nil)

  local size = world.size
  for entity, medal in world:each("Medal", "Tag") do
    entity:despawn()
    show(world, "in a loop", medal.rank, entity:alive(), size - world.size)
  end
  world:despawn(bow)
  show(world, "despawned", knight:alive(), size - world.size, world:player("nobody"))
end)

return { answer = 42 }
