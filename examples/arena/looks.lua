-- What things look like and weigh, and the meadow that they stand on.

RIPE, BARE = vec4(0.65, 0.03, 0.12, 1), vec4(0.05, 0.2, 0.04, 1)
STALL = vec3(0, 1, -13.5)
HERO_BODY = { collider = "capsule", mass = 70 }

local WHITE, GREY, WOOD = vec4(0.95, 0.92, 0.88, 1), vec4(0.07, 0.07, 0.09, 1), vec4(0.55, 0.3, 0.1, 1)

local function part(model, tint, position, scale)
  return { Transform = { position = position, scale = scale }, Drawn = { model = model, tint = tint } }
end

local function ears(model, tint, scale)
  return { part(model, tint, { -0.22, 0.6, 0 }, scale), part(model, tint, { 0.22, 0.6, 0 }, scale) }
end

prefab "Animal" { Transform = {}, Character = {}, Body = { collider = "sphere", mass = 40 }, Belly = {} }
prefab "Rabbit" {
  "Animal", Rabbit = {}, Prey = {}, Health = { hp = 15, bounty = 1 }, Legs = { speed = 4 },
  Transform = { scale = 0.7 }, Drawn = { model = "sphere", tint = WHITE },
  children = ears("sphere", WHITE, { 0.25, 0.9, 0.25 }),
}
prefab "Wolf" {
  "Animal", Wolf = {}, Health = { hp = 75, bounty = 8 }, Legs = { speed = 4.6 },
  Transform = { scale = 1.2 }, Drawn = { model = "sphere", tint = GREY },
  children = ears("box", GREY, { 0.2, 0.35, 0.2 }),
}
prefab "Bush" { Bush = {}, Transform = { scale = { 1.1, 0.8, 1.1 } }, Drawn = { model = "sphere", tint = BARE } }
prefab "Crate" { Transform = {}, Drawn = { tint = WOOD }, Body = { mass = 25 } }
prefab "Stone" { Transform = {}, Drawn = { tint = { 0.45, 0.43, 0.4, 1 } }, Body = { motion = "fixed" } }

scene {
  Camera = { eye = { 0, 36, 38 }, target = { 0, 0, 2 } }, Light = {},
  { "Stone", Transform = { position = { 0, -0.5, 0 }, scale = { 400, 1, 400 } }, Drawn = { tint = { 0.24, 0.42, 0.16, 1 } } },
  { "Stone", Transform = { position = { 0, 0.75, -16 }, scale = { 33, 1.5, 1 } } },
  { "Stone", Transform = { position = { 0, 0.75, 16 }, scale = { 33, 1.5, 1 } } },
  { "Stone", Transform = { position = { -16, 0.75, 0 }, scale = { 1, 1.5, 31 } } },
  { "Stone", Transform = { position = { 16, 0.75, 0 }, scale = { 1, 1.5, 31 } } },
  {
    "Stone", Name = "Stall", Transform = { position = STALL, scale = { 3, 2, 2 } }, Drawn = { tint = WOOD },
    children = { part("box", vec4(0.9, 0.65, 0.05, 1), { 0, 0.6, 0 }, { 1.3, 0.15, 1.4 }) },
  },
}
