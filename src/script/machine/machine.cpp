#include "script/machine/machine.hpp"

#include <sys/mman.h>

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
/// Address space that is never touched, with room for the longest text that a native function makes.
constexpr std::size_t spare_bytes = 4 * max_text_bytes;
constexpr const char* out_of_memory = "the process is out of memory";

locale_t plain_locale() {
  static const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
  return plain;
}

int note_table(lua_State* state) {
  if (Machine::of(state).loading) return native<Loading::note_table>(state);
  lua_settop(state, 1);
  return 1;
}

}  // namespace

std::string to_string(Spot spot) { return spot.source->name + ":" + std::to_string(spot.line); }

PlainLocale::PlainLocale() : outer_(uselocale(plain_locale())) {}

Machine::Machine(Program& owner) : program(owner) {
  lua = lua_newstate(allocate, this);
  if (!lua) throw std::bad_alloc{};
  *static_cast<Machine**>(lua_getextraspace(lua)) = this;
  // Outside any call, only memory can fail. Lua has reset its stack by then, and would abort the process.
  lua_atpanic(lua, [](lua_State* /*state*/) -> int { throw std::bad_alloc{}; });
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

void Machine::Unmap::operator()(void* spare) const { munmap(spare, spare_bytes); }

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
  if (!moved && self.lua) [[unlikely]] {
    self.is_starved_ = true;
    self.spare_.reset();
    moved = std::realloc(block, size);
  }
  if (moved) self.bytes_ += size - held;
  if (size > held && (self.bytes_ > self.byte_limit_ || self.long_text_ || self.is_starved_)) [[unlikely]] {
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
  if (spent_.empty() && is_starved_) {
    spent_ = out_of_memory;
  } else if (spent_.empty() && long_text_) {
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
  if (bytes_ > tidy_bytes_ || is_starved_) lua_gc(lua, LUA_GCCOLLECT);
}

void Machine::begin_budget(std::int64_t steps) {
  steps_left_ = steps;
  collections_ = 0;
  long_text_ = is_starved_ = false;
  spent_.clear();
  if (!spare_) [[unlikely]] {
    void* spare = mmap(nullptr, spare_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (spare != MAP_FAILED) spare_.reset(spare);
  }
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
  // The meter's additions can take a file past a limit of Lua's that the source alone keeps.
  const int status = luaL_loadbufferx(lua, text.data(), text.size(), ("@" + source.name).c_str(), "t");
  if (status == LUA_ERRSYNTAX) throw Raised{program.folder.with_whole_name(view(-1), &source)};
  if (status == LUA_ERRMEM) throw std::bad_alloc{};
  if (status != LUA_OK) throw Raised{source.name + ":0: " + std::string{too_deep}};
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
  // Not by the status, which Lua also gives when a script raises the words "not enough memory".
  if (is_starved_ && spent_.empty()) spent_ = out_of_memory;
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
  const Folder& folder = machine.program.folder;
  std::string message = folder.with_whole_name(machine.view(1), machine.spot().source);
  if (message.starts_with(prelude_name)) message.erase(0, message.find(' ') + 1);
  machine.push(folder.origin_of(message) ? message : machine.located(message));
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
  } catch (...) {
    push(located("C++ threw something that is not a std::exception"));
  }
}

int Machine::guard(int (*function)(Machine&)) {
  try {
    const int results = function(*this);
    if ((long_text_ || is_starved_) && spent_.empty()) [[unlikely]] {
      review_memory();
    }
    return results;
  } catch (...) {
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
