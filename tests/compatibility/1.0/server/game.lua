room "hall" { capacity = 2, grace = 3600, when_empty = "keep" }
room "tent" { empty_for = 0, when_empty = "unload" }
room "booth" { empty_for = 0, when_empty = "erase" }

component "Lamp" { is_lit = bool(true), seen_by = "all" }
resource "Sky" { clouds = u8(2) }
admin_input "Send" { player = text(), to = text() }
admin_input "Break" {}

on_start(function(world) world:spawn { Lamp = {} } end)
on_join(function(_, player) player.Lamp = {} end)
on_admin_input("Send", function(world, send) world:move_to_world(world:player(send.player), send.to) end)
on_admin_input("Break", function() error "broken" end)
