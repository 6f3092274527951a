-- Each line that starts with "> " is a result. Only w0 tells them.

function show(world, ...)
  if world.name == "w0" then print(">" .. (" %s"):rep(select("#", ...)):format(...)) end
end

function fixed(number) return ("%.2f"):format(number) end

rates { tick = 60, send = 20, snapshot = 0.1 }
parameters { level = u8(1, { min = 1, max = 9, doc = "How hard" }), title = text("Keep") }

local data = require "rules.data"
require "rules/systems"
require "rules/agents.lua"
require "rules.space"
require "rules.worlds"
require "rules.library"

on_start(function(world)
  show(world, "start", world.tick, world.time, fixed(world.dt), world.seed, world.name, data.answer)
  show(world, "parameters", world.parameters.level, world.parameters.title, world.RoomState.kind == "")
end)

measure "goblins" { doc = "How many live", read = function(world) return world:count("Health") end }
measure("nothing", function() return nil end)
ending "extinct" { when = function(world) return world:count("Health") == 0 end }
