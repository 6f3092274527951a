/// A Lua system that moves entities, against the same loop over plain Lua tables.

#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <memory>

#include <lua.hpp>

#include <orrery/orrery.hpp>
#include <orrery/script/script.hpp>

#include "rows.hpp"

namespace bench {
namespace {

// With these speeds and 64 ticks a second, every position is exact as a float and as a double.
constexpr const char* declarations = R"(
rates { tick = 64 }
parameters { size = u32() }
component "Position" { x = f32(), y = f32(), z = f32() }
component "Velocity" { x = f32(), y = f32(), z = f32() }
on_start(function(world)
  for i = 1, world.parameters.size do
    world:spawn { Position = {}, Velocity = { x = i % 7, y = i % 5, z = i % 3 } }
  end
end)
)";

constexpr const char* plain_arithmetic = R"(
system "move" { write = { "Position" }, read = { "Velocity" }, each = function(entity, p, v, tick)
  p.x = p.x + v.x * tick.dt
  p.y = p.y + v.y * tick.dt
  p.z = p.z + v.z * tick.dt
end })";

/// The call in the branch that is never taken keeps it from running a column at a time.
constexpr const char* with_a_call = R"(
system "move" { write = { "Position" }, read = { "Velocity" }, each = function(entity, p, v, tick)
  p.x = p.x + v.x * tick.dt
  p.y = p.y + v.y * tick.dt
  p.z = p.z + v.z * tick.dt
  if not entity then print(entity) end
end })";

constexpr const char* tables = R"(
local size, positions, velocities = ..., {}, {}
for i = 1, size do
  positions[i] = { x = 0.0, y = 0.0, z = 0.0 }
  velocities[i] = { x = i % 7 + 0.0, y = i % 5 + 0.0, z = i % 3 + 0.0 }
end
local function step()
  local ps, vs, dt = positions, velocities, 1 / 64
  for i = 1, #ps do
    local p, v = ps[i], vs[i]
    p.x = p.x + v.x * dt
    p.y = p.y + v.y * dt
    p.z = p.z + v.z * dt
  end
end
local function sum()
  local total = 0
  for _, p in ipairs(positions) do total = total + p.x + 2 * p.y + 3 * p.z end
  return total
end
return step, sum)";

std::uint64_t digest(double sum) { return std::llround(sum * 64); }

Contender scripted(const std::string& name, const char* system, std::size_t size, bool by_columns) {
  const auto file =
      std::filesystem::temp_directory_path() / ("orrery-bench-" + std::to_string(getpid()) + ".lua");
  std::ofstream{file} << declarations << system;
  orrery::Game game;
  orrery::add_script(game, file);
  std::filesystem::remove(file);
  if (orrery::script_usage(game).column_systems.empty() == by_columns)
    throw std::logic_error{name + " took the other path"};
  const auto world = std::make_shared<orrery::World>(
      game, orrery::WorldOptions{.parameters = {{"size", std::to_string(size)}}});
  const auto sum = [world, query = game.query({.read = {"Position"}})] {
    double total = 0;
    world->each(query, [&](const orrery::Rows& rows) {
      const auto* axes = static_cast<const float*>(rows.read(0));
      for (std::size_t at = 0; at < 3 * rows.size(); ++at)
        total += static_cast<double>(at % 3 + 1) * axes[at];
    });
    return digest(total);
  };
  return {name, [world] { world->step(); }, sum};
}

Contender plain_tables(std::size_t size) {
  const std::shared_ptr<lua_State> state{luaL_newstate(), lua_close};
  luaL_openlibs(state.get());
  luaL_loadstring(state.get(), tables);
  lua_pushinteger(state.get(), static_cast<lua_Integer>(size));
  lua_call(state.get(), 1, 2);
  const auto call = [state](int function) {
    lua_pushvalue(state.get(), function);
    lua_call(state.get(), 0, 1);
    const double result = lua_tonumber(state.get(), -1);
    lua_pop(state.get(), 1);
    return digest(result);
  };
  return {"Lua tables", [call] { call(1); }, [call] { return call(2); }};
}

}  // namespace

void move_in_lua(Report& report) {
  for (const std::size_t size : {100, 10'000}) {
    const Figures figures =
        race({.units = static_cast<double>(size), .repeats = static_cast<int>(50'000 / size)},
             {scripted("columns", plain_arithmetic, size, true), scripted("calls", with_a_call, size, false),
              plain_tables(size)});
    report.time("A Lua system that moves " + grouped(size) + " entities", figures["columns"],
                figures["Lua tables"], Must{4});
    report.time("The same with a call in it, which takes the general path", figures["calls"],
                figures["Lua tables"]);
  }
}

}  // namespace bench
