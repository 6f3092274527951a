/// `string` and `utf8`, but for patterns.

#include "script/machine/sandbox.hpp"

namespace orrery::script {
namespace {

constexpr lua_Integer max_results = 1000;

int charge_arguments(Machine& machine) {
  std::size_t steps = 20;
  for (int at = lua_gettop(machine.lua); at > 0; --at)
    steps += lua_type(machine.lua, at) == LUA_TSTRING ? 10 + lua_rawlen(machine.lua, at) : 10;
  machine.charge(steps);
  return 0;
}

int charge_result(Machine& machine) {
  machine.charge(lua_rawlen(machine.lua, -1));
  return 0;
}

/// `%s` shows what `tostring` does, and `%p` would show an address.
int prepare_format(Machine& machine) {
  const std::string_view format = machine.text(1, "the format");
  int argument = 1;
  for (std::size_t at = format.find('%'); at != std::string_view::npos; at = format.find('%', at + 1)) {
    at = format.find_first_not_of("0123456789-+ #.", at + 1);
    if (at == std::string_view::npos) break;
    if (format[at] == '%') continue;
    if (format[at] == 'p') fail("%p would show an address, which differs from run to run; use %s");
    if (++argument > lua_gettop(machine.lua) || format[at] != 's') continue;
    machine.push(text_of(machine, argument));
    lua_replace(machine.lua, argument);
  }
  return charge_arguments(machine);
}

// Lua's own function is the upvalue of each of these. It may raise an error, so they hold no object.

int call_original(lua_State* state) {
  const int results = lua_tocfunction(state, lua_upvalueindex(1))(state);
  return results <= max_results ? results : luaL_error(state, "too many values; the limit is 1000");
}

int paying_by_arguments(lua_State* state) {
  native<charge_arguments>(state);
  return call_original(state);
}

int paying_by_result(lua_State* state) {
  call_original(state);
  native<charge_result>(state);
  return 1;
}

int format(lua_State* state) {
  native<prepare_format>(state);
  return call_original(state);
}

int rep(Machine& machine) {
  const std::string piece = text_of(machine, 1);
  const lua_Integer count = machine.integer(2, "the count of string.rep");
  const std::string between = machine.absent(3) ? "" : text_of(machine, 3);
  std::string text;
  // It stops just past the limit, which the machine then reports.
  for (lua_Integer at = 0;
       at < count && piece.size() + between.size() > 0 && text.size() < 2 * max_text_bytes; ++at)
    text.append(at > 0 ? between : "").append(piece);
  machine.charge(text.size());
  machine.push(text);
  return 1;
}

void wrap(Machine& machine, std::initializer_list<const char*> names, lua_CFunction wrapper) {
  for (const char* name : names) {
    machine.get_field(-1, name);
    lua_pushcclosure(machine.lua, wrapper, 1);
    machine.set_field(name);
  }
}

void drop(Machine& machine, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    lua_pushnil(machine.lua);
    machine.set_field(name);
  }
}

}  // namespace

void open_strings(Machine& machine) {
  luaL_requiref(machine.lua, "string", luaopen_string, 0);
  drop(machine, {"dump", "pack", "packsize", "unpack"});
  wrap(machine, {"char", "lower", "reverse", "sub", "upper"}, paying_by_result);
  wrap(machine, {"byte"}, call_original);
  wrap(machine, {"format"}, format);
  machine.set_functions({{"rep", native<rep>}});
  open_patterns(machine);
  machine.set_field("string");

  luaL_requiref(machine.lua, "utf8", luaopen_utf8, 0);
  wrap(machine, {"char", "codepoint", "len", "offset"}, paying_by_arguments);
  machine.set_field("utf8");
}

}  // namespace orrery::script
