component "Guest" { name = text(), visits = u16(), at = vec3(), friends = list(entity), sql_table = "guests" }
event "Visit" { from = text() }

on_start(function(world)
  local guest = world:spawn { Guest = { name = "Zoë", at = { 1, 2, 3 } } }
  guest.Guest.friends = { guest }
  world:set_alarm(3e9, "Visit")
end)

system "call" {
  every = 4,
  run = function(world)
    if world.name == "w0" then world:send_to_world("w1", "Visit", { from = world.name }) end
  end,
}

on_message("Visit", function(world)
  local guest = world:first("Guest").Guest
  guest.visits = guest.visits + 1
end)
