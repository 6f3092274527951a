#include "script/machine/machine.hpp"

#include <cmath>
#include <cstdlib>

#include <orrery/agents/agents.hpp>

#include "script/declare/loading.hpp"
#include "script/program.hpp"

namespace orrery::script {
namespace {

/// Lua code counts down this many steps by itself before it asks for more.
constexpr std::int64_t steps_a_refill = 1 << 14;
/// A rule that stays at the edge of its memory would otherwise do nothing but collect.
constexpr int max_collections = 64;
constexpr std::size_t text_header_bytes = 32;

int note_table(lua_State* state) {
  if (Machine::of(state).loading) return native<Loading::note_table>(state);
  lua_settop(state, 1);
  return 1;
}

}  // namespace

std::string to_string(Spot spot) { return spot.source->name + ":" + std::to_string(spot.line); }

Machine::Machine(Program& owner) : program(owner) {
  lua = lua_newstate(allocate, this);
  if (!lua) throw std::bad_alloc{};
  *static_cast<Machine**>(lua_getextraspace(lua)) = this;
  luaL_loadstring(lua, "local fuel return function() return fuel end");
  lua_call(lua, 0, 1);
  hold(Held::meter);
  for (const Held table : {Held::globals, Held::kept, Held::modules, Held::table_notes}) {
    lua_newtable(lua);
    hold(table);
  }
  settle_memory();
}

Machine::~Machine() { lua_close(lua); }

/// Going over the budget only sets a hook, so the error comes between two instructions and has a line.
void* Machine::allocate(void* machine, void* block, std::size_t old_size, std::size_t size) {
  Machine& self = *static_cast<Machine*>(machine);
  const std::size_t held = block ? old_size : 0;  // For a new block, Lua gives the kind of object there.
  if (size == 0) {
    self.bytes_ -= held;
    std::free(block);
    return nullptr;
  }
  self.long_text_ |= size > max_text_bytes + text_header_bytes && !block && old_size == LUA_TSTRING;
  void* moved = std::realloc(block, size);
  if (moved) self.bytes_ += size - held;
  if (size > held && (self.bytes_ > self.byte_limit_ || self.long_text_)) [[unlikely]] {
    lua_sethook(self.lua, on_overdraft, LUA_MASKCOUNT, 1);
  }
  return moved;
}

void Machine::on_overdraft(lua_State* state, lua_Debug* /*event*/) {
  of(state).guard([](Machine& machine) {
    machine.review_memory();
    return 0;
  });
}

/// Only what is still in use counts. Each collection also halves the spare room that earlier rules left.
void Machine::review_memory() {
  for (std::size_t before = ~std::size_t{0}; bytes_ > byte_limit_ && bytes_ < before;) {
    before = bytes_;
    lua_gc(lua, LUA_GCCOLLECT);
  }
  lua_sethook(lua, nullptr, 0, 0);
  if (spent_.empty() && long_text_) {
    spent_ = located("the memory budget is spent: a string holds at most 1 MiB");
  } else if (spent_.empty() && (bytes_ > byte_limit_ || ++collections_ > max_collections)) {
    spent_ =
        located("the memory budget of " + number_text(static_cast<double>(program.limits.bytes) / (1 << 20)) +
                " MiB is spent; look for a table that grows, or a function that calls itself, without end");
  }
  if (!spent_.empty()) throw Raised{spent_};
}

void Machine::settle_memory() {
  lua_gc(lua, LUA_GCCOLLECT);
  byte_limit_ = bytes_ + program.limits.bytes;
  tidy_bytes_ = 2 * bytes_ + program.limits.bytes / 64;
}

/// Unused slots of Lua's stack still point to the last rule's values. A collection in the next rule would
/// count some of those, and one here clears them.
void Machine::end_turn() noexcept {
  lua_settop(lua, 0);
  context = nullptr;
  if (bytes_ > tidy_bytes_) lua_gc(lua, LUA_GCCOLLECT);
}

void Machine::begin_budget(std::int64_t steps) {
  steps_left_ = steps;
  collections_ = 0;
  long_text_ = false;
  spent_.clear();
  push(Held::meter);
  lua_pushinteger(lua, steps_a_refill);
  lua_setupvalue(lua, -2, 1);
  lua_pop(lua, 1);
}

void Machine::run_out() {
  if (spent_.empty()) {
    spent_ = located("the instruction budget of " + std::to_string(program.limits.steps) +
                     " steps is spent; look for an endless loop, or spread the work over ticks");
  }
  throw Raised{spent_};
}

int Machine::refill(Machine& machine) {
  machine.charge(steps_a_refill - lua_tointeger(machine.lua, 1));
  lua_pushinteger(machine.lua, steps_a_refill);
  return 1;
}

void Machine::load(const Source& source) {
  const std::string& text = source.syntax.metered;
  if (luaL_loadbufferx(lua, text.data(), text.size(), ("=" + source.name).c_str(), "t") != LUA_OK)
    throw Raised{std::string{view(-1)}};
  push(Held::globals);
  lua_setupvalue(lua, -2, 1);
  call(0, 1);
  push(Held::meter);
  lua_upvaluejoin(lua, -2, 1, -1, 1);
  lua_pop(lua, 1);
  lua_pushcfunction(lua, native<refill>);
  lua_setupvalue(lua, -2, 2);
  lua_pushcfunction(lua, note_table);
  lua_setupvalue(lua, -2, 3);
}

void Machine::call(int arguments, int results) {
  const int handler = lua_gettop(lua) - arguments;
  lua_pushcfunction(lua, native<locate_error>);
  lua_insert(lua, handler);
  const int status = lua_pcall(lua, arguments, results, handler);
  lua_remove(lua, handler);
  if (status == LUA_OK) [[likely]] {
    return;
  }
  if (status == LUA_ERRMEM && spent_.empty()) spent_ = "the process is out of memory";
  const std::string message{spent_.empty() && lua_type(lua, -1) == LUA_TSTRING ? view(-1) : spent_};
  lua_pop(lua, 1);
  throw Raised{message};
}

Spot Machine::spot() const {
  lua_Debug frame;
  for (int level = 0; lua_getstack(lua, level, &frame) != 0; ++level) {
    lua_getinfo(lua, "Sl", &frame);
    if (const Source* source = program.folder.find(frame.source + 1)) return {source, frame.currentline};
  }
  return {};
}

std::string Machine::located(std::string_view message) const {
  const Spot place = spot();
  return (place.source ? to_string(place) + ": " : "").append(message);
}

int Machine::locate_error(Machine& machine) {
  if (lua_type(machine.lua, 1) != LUA_TSTRING) {
    machine.push(machine.located("the script raised " + machine.shown(1) + " as an error"));
    return 1;
  }
  std::string_view message = machine.view(1);
  const std::string_view file = message.substr(0, message.find(':'));
  if (machine.program.folder.find(file)) return 1;
  if (file == prelude_name) message.remove_prefix(message.find(' ') + 1);
  machine.push(machine.located(message));
  return 1;
}

void Machine::push_error() noexcept {
  lua_pop(lua, std::min(lua_gettop(lua), lua_checkstack(lua, 1) ? 0 : 1));
  try {
    throw;
  } catch (const Raised& error) {
    push(error.what());
  } catch (const UnsupervisedError& error) {
    push(spent_ = located(error.what()));
  } catch (const std::bad_alloc&) {
    push(spent_ = "out of memory");
  } catch (const std::exception& error) {
    push(located(error.what()));
  }
}

int Machine::guard(int (*function)(Machine&)) {
  try {
    const int results = function(*this);
    if (long_text_ && spent_.empty()) [[unlikely]] {
      review_memory();
    }
    return results;
  } catch (const std::exception&) {
    push_error();
  }
  return lua_error(lua);
}

int Machine::keep(int index) {
  index = lua_absindex(lua, index);
  push(Held::kept);
  lua_pushvalue(lua, index);
  lua_rawseti(lua, -2, ++kept_);
  lua_pop(lua, 1);
  return kept_;
}

void Machine::push_kept(int slot) const {
  push(Held::kept);
  lua_rawgeti(lua, -1, slot);
  lua_remove(lua, -2);
}

void Machine::reserve(int slots) const {
  if (lua_checkstack(lua, slots) == 0) fail("stack overflow");
}

void Machine::set_field(std::string_view name) const {
  push(name);
  lua_insert(lua, -2);
  lua_rawset(lua, -3);
}

int Machine::get_field(int table, std::string_view name) const {
  table = lua_absindex(lua, table);
  push(name);
  return lua_rawget(lua, table);
}

void Machine::set_functions(std::initializer_list<Native> functions) const {
  for (const Native& each : functions) {
    lua_pushcfunction(lua, each.function);
    set_field(each.name);
  }
}

std::string Machine::shown(int index) const {
  switch (lua_type(lua, index)) {
    case LUA_TBOOLEAN:
      return lua_toboolean(lua, index) ? "true" : "false";
    case LUA_TNUMBER:
      return lua_isinteger(lua, index) ? std::to_string(lua_tointeger(lua, index))
                                       : number_text(lua_tonumber(lua, index));
    case LUA_TSTRING:
      return quote(view(index).substr(0, 60));
    case LUA_TTABLE:
      return "a table";
    case LUA_TFUNCTION:
      return "a function";
    case LUA_TLIGHTUSERDATA:
      return "an entity";
    case LUA_TUSERDATA:
      if (tag_at(index) == Tag::self) return "the agent";
      if (tag_at(index) == Tag::world) return "the world";
      return tag_at(index) == Tag::vector ? "a vector" : "a component or a list";
    default:
      return "nil";
  }
}

void Machine::refuse(int index, std::string_view what, std::string_view wanted) const {
  fail(std::string{what} + " must be " + std::string{wanted} + ", and cannot be " + shown(index));
}

std::string_view Machine::text(int index, std::string_view what) const {
  if (lua_type(lua, index) != LUA_TSTRING) refuse(index, what, "a string");
  return view(index);
}

double Machine::number(int index, std::string_view what) const {
  const double value = lua_type(lua, index) == LUA_TNUMBER ? lua_tonumber(lua, index) : NAN;
  if (!std::isfinite(value)) refuse(index, what, "a finite number");
  return value;
}

lua_Integer Machine::integer(int index, std::string_view what) const {
  int whole = 0;
  const lua_Integer value = lua_type(lua, index) == LUA_TNUMBER ? lua_tointegerx(lua, index, &whole) : 0;
  if (!whole) refuse(index, what, "a whole number");
  return value;
}

}  // namespace orrery::script
