/// Lua's basic functions, and `math`.

#include <bit>
#include <cstdio>
#include <map>

#include "script/api/context.hpp"
#include "script/declare/loading.hpp"
#include "script/machine/sandbox.hpp"
#include "script/values/values.hpp"

namespace orrery::script {
namespace {

constexpr std::size_t steps_a_print = 10'000;
constexpr std::size_t steps_a_caught_error = 1000;

/// Leaves the results, or the error, after the first `base` values.
bool call_protected(Machine& machine, int base) {
  if (lua_gettop(machine.lua) <= base) fail("pcall needs a function to call");
  const int status = lua_pcall(machine.lua, lua_gettop(machine.lua) - base - 1, LUA_MULTRET, 0);
  if (!machine.spent().empty()) throw Raised{machine.spent()};
  if (status != LUA_OK) machine.charge(steps_a_caught_error);
  machine.reserve(4);
  return status == LUA_OK;
}

int pcall(Machine& machine) {
  lua_pushboolean(machine.lua, call_protected(machine, 0));
  lua_insert(machine.lua, 1);
  return lua_gettop(machine.lua);
}

/// The handler runs once the stack has unwound, so that it cannot outlive a budget.
int xpcall(Machine& machine) {
  lua_State* lua = machine.lua;
  if (!lua_isfunction(lua, 2)) machine.refuse(2, "the handler of xpcall", "a function");
  lua_pushvalue(lua, 2);
  lua_remove(lua, 2);
  lua_insert(lua, 1);
  const bool succeeded = call_protected(machine, 1);
  if (succeeded) {
    lua_remove(lua, 1);
  } else {
    machine.call(1, 1);
  }
  lua_pushboolean(lua, succeeded);
  lua_insert(lua, 1);
  return lua_gettop(lua);
}

int tostring(Machine& machine) {
  machine.push(text_of(machine, 1));
  return 1;
}

int print(Machine& machine) {
  std::string line;
  for (int at = 1; at <= lua_gettop(machine.lua); ++at) line += (at > 1 ? "\t" : "") + text_of(machine, at);
  machine.charge(steps_a_print + 100 * line.size());
  line += '\n';
  if (!machine.loading || machine.loading->is_first()) std::fwrite(line.data(), 1, line.size(), stderr);
  return 0;
}

/// Only what a script gave to `setmetatable` can be had back.
int getmetatable(Machine& machine) {
  if (!lua_istable(machine.lua, 1) || lua_getmetatable(machine.lua, 1) == 0) return 0;
  machine.get_field(-1, "__metatable");
  if (!lua_toboolean(machine.lua, -1)) lua_pushnil(machine.lua);
  return 1;
}

int rawget(Machine& machine) {
  if (!lua_istable(machine.lua, 1)) machine.refuse(1, "the first argument of rawget", "a table");
  lua_settop(machine.lua, 2);
  const int contents = push_contents(machine, 1);
  lua_pushvalue(machine.lua, 2);
  lua_rawget(machine.lua, contents);
  return 1;
}

int tonumber(lua_State* state) {
  Machine::of(state).guard([](Machine& machine) {
    if (lua_type(machine.lua, 1) == LUA_TSTRING) machine.charge(lua_rawlen(machine.lua, 1));
    return 0;
  });
  return lua_tocfunction(state, lua_upvalueindex(1))(state);
}

int random(Machine& machine) {
  if (!machine.context)
    fail("math.random follows a world's seed, and there is no world yet; call it in on_start or in a rule");
  return push_random(machine, machine.context->random());
}

int randomseed(Machine& /*machine*/) {
  fail("math.random follows the world's seed; for a stream of your own, use world:stream(name)");
}

}  // namespace

std::string_view remedy_for_absent(std::string_view name) {
  static const std::map<std::string_view, std::string_view> remedies = {
      {"io", "use print, or ask for slow work"},
      {"os", "use world.time or world.tick for the time"},
      {"debug", "use print"},
      {"coroutine", "keep the progress in a component, or use an agent's workflow"},
      {"package", "use require"},
      {"load", "use require"},
      {"loadstring", "use require"},
      {"loadfile", "use require"},
      {"dofile", "use require"},
      {"rawset", "assign to the table"},
      {"rawlen", "use #"},
      {"collectgarbage", "memory is collected by itself"},
      {"warn", "use print"},
      {"_G", "name the global itself"}};
  const auto found = remedies.find(name);
  return found == remedies.end() ? "" : found->second;
}

std::string text_of(Machine& machine, int index) {
  lua_State* lua = machine.lua;
  index = lua_absindex(lua, index);
  const int type = lua_type(lua, index);
  if (type == LUA_TLIGHTUSERDATA) return to_string(entity_at(machine, index));
  if (type == LUA_TSTRING || type == LUA_TNUMBER) {
    lua_pushvalue(lua, index);
  } else if (type != LUA_TNONE && luaL_getmetafield(lua, index, "__tostring") != LUA_TNIL) {
    lua_pushvalue(lua, index);
    machine.call(1, 1);
    machine.text(-1, "what __tostring returns");
  } else {
    return type == LUA_TTABLE || type == LUA_TFUNCTION ? lua_typename(lua, type) : machine.shown(index);
  }
  std::string text{machine.view(-1)};
  lua_pop(lua, 1);
  machine.charge(20 + text.size());
  return text;
}

int push_random(Machine& machine, Random& stream) {
  const int arguments = lua_gettop(machine.lua);
  if (arguments == 0) {
    lua_pushnumber(machine.lua, static_cast<double>(stream.bits() >> 11) * 0x1p-53);
    return 1;
  }
  const lua_Integer low = arguments == 1 ? 1 : machine.integer(1, "the least random number");
  const lua_Integer high = machine.integer(arguments == 1 ? 1 : 2, "the greatest random number");
  if (low > high)
    fail("there is no random number from " + std::to_string(low) + " to " + std::to_string(high));
  const std::uint64_t span = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
  const std::uint64_t mask = span == 0 ? 0 : ~std::uint64_t{0} >> std::countl_zero(span);
  std::uint64_t draw = stream.bits() & mask;
  while (draw > span) draw = stream.bits() & mask;
  lua_pushinteger(machine.lua, std::bit_cast<lua_Integer>(static_cast<std::uint64_t>(low) + draw));
  return 1;
}

void open_basics(Machine& machine) {
  lua_State* lua = machine.lua;
  luaL_requiref(lua, "_G", luaopen_base, 0);
  lua_insert(lua, -2);
  for (const char* name : {"assert", "error", "ipairs", "rawequal", "select", "type", "_VERSION"}) {
    machine.get_field(-2, name);
    machine.set_field(name);
  }
  machine.get_field(-2, "tonumber");
  lua_pushcclosure(lua, tonumber, 1);
  machine.set_field("tonumber");
  lua_remove(lua, -2);
  machine.set_functions({{"pcall", native<pcall>},
                         {"xpcall", native<xpcall>},
                         {"tostring", native<tostring>},
                         {"print", native<print>},
                         {"getmetatable", native<getmetatable>},
                         {"setmetatable", native<set_metatable>},
                         {"rawget", native<rawget>}});
}

void open_math(Machine& machine) {
  luaL_requiref(machine.lua, "math", luaopen_math, 0);
  machine.set_functions({{"random", native<random>}, {"randomseed", native<randomseed>}});
  machine.set_field("math");
}

}  // namespace orrery::script
