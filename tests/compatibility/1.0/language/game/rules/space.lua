physics { gravity = { 0, -10, 0 }, step_rate = 60 }

scene {
  { Name = "Floor", Transform = { position = { 100, -0.5, 0 }, scale = { 20, 1, 20 } }, Body = { motion = "fixed" } },
  { Name = "Ball", Transform = { position = { 100, 2, 0 } }, Body = { collider = "sphere", mass = 1, reports_contacts = true } },
}
resource "Landing" { has_landed = bool() }

on_event("ContactEvent", function(world)
  if not world.Landing.has_landed then show(world, "landed") end
  world.Landing.has_landed = true
end)

system "probe" {
  run = function(world, tick)
    local ball, above, down = world:named("Ball"), { 100, 10, 0 }, vec3(0, -1, 0)
    if tick.number == 100 then
      local hit = world:cast_ray(above, down, { ignore = ball, reach = 50, layers = 1, sensors = false })
      local probe = { collider = "sphere", position = { 105, 10, 0 }, size = 2 }
      show(world, "ray", hit.body.Name.text, fixed(hit.distance), fixed(hit.point.x), hit.normal, #world:cast_ray_all(above, down))
      show(world, "shape", ("%.1f"):format(world:cast_shape(probe, down).distance), #world:cast_shape_all(probe, down), world:cast_ray(above, -down))
      show(world, "overlap", #world:overlap({ collider = "box", position = { 100, 0, 0 }, size = 3 }))
      ball:impulse({ 0, 8, 0 })
    elseif tick.number == 110 then
      show(world, "kicked", ball.Transform.position.y > 1)
    end
  end,
}
