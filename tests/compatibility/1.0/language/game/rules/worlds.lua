event "News" { words = text() }
event "Echo" { words = text() }
component "Parcel" { words = text() }

on_start(function(world) if world.name == "w1" then world:subscribe("gossip") end end)

system "write" {
  run = function(world, tick)
    if world.name == "w1" and tick.number == 20 then world:unsubscribe("gossip") end
    if world.name ~= "w0" then return end
    if tick.number == 5 then
      world:send_to_world("w1", "News", { words = "by name" })
      world:publish("gossip", "News", { words = "by topic" })
      world:broadcast("News", { words = "to all" })
      world:send_to_world("nowhere", "News")
      world:set_alarm(0, "Echo", { words = "alarm" })
    elseif tick.number == 40 then
      world:publish("gossip", "News", { words = "unheard" })
      world:create_world("cave", { seed = 9, parameters = { title = "Deep" } })
      world:move_to_world(world:spawn { Parcel = { words = "moved" } }, "cave")
    end
  end,
}
system "unwrap" {
  read = "Parcel",
  each = function(entity, parcel, _, world)
    if world.name ~= "cave" then return end
    world:send_to_world("w0", "Echo", { words = table.concat({ parcel.words, world.seed, world.parameters.title, world.parameters.level }, " ") })
    entity:despawn()
  end,
}

on_message("News", function(world, news, envelope) world:reply(envelope, "Echo", { words = news.words .. " from " .. envelope.from }) end)
on_message("Echo", function(world, echo, envelope) show(world, "echo", echo.words, envelope.reply_to > 0) end)
on_message("Undelivered", function(world, lost) show(world, "undelivered", lost.reason, lost.world) end)
on_message("WorldRequestDone", function(world, done) show(world, "done", done.world, done.error == "") end)
