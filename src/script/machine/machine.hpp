#pragma once

/// One Lua state, its budgets, and the boundary between Lua and C++.
///
/// A Lua error is a longjmp, which skips destructors, and a C++ exception must not cross Lua's frames. So:
/// the allocator refuses nothing for a budget's sake, C++ uses only Lua's raw calls, which then cannot fail,
/// and it enters Lua only by `Machine::call`. Lua enters C++ only by `native`, which turns an exception into
/// a Lua error once the stack has unwound. When the process is out of memory, the machine lets go of a spare
/// block, so that the raw call at hand ends and the error comes between two instructions.

#include <clocale>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include <lua.hpp>

#include <orrery/core/query.hpp>

#include "script/messages.hpp"

namespace orrery::script {

class Context;
class Loading;
class Machine;
class Program;
struct Source;

inline constexpr std::size_t max_text_bytes = 1 << 20;
inline constexpr std::string_view prelude_name = "(library)";

/// What a machine has in Lua's registry.
enum class Held : std::uint8_t {
  meter = LUA_RIDX_LAST + 2,  ///< A function whose first upvalue is the fuel.
  globals,
  math,  ///< As it was before any script ran.
  kept,  ///< The values that declarations hold, by number.
  reference_metatable,
  vector_metatable,
  field_type_metatable,
  world,
  self,
  tick,
  loop_end,
  modules,
  table_notes,
};

/// The first byte of each full userdata. An entity is a light one.
enum class Tag : std::uint8_t { none, reference, vector, world, self, loop };

/// Its message starts with the file and line.
struct Raised : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Spot {
  const Source* source = nullptr;
  int line = 0;
};

/// "game.lua:12". It must have a source.
std::string to_string(Spot spot);

/// A function that a declaration holds. It is false where none was given.
struct Callback {
  explicit operator bool() const { return slot != 0; }

  int slot = 0;
  Spot spot = {};
};

struct Native {
  const char* name;
  lua_CFunction function;
};

/// Lua orders strings and writes numbers by the thread's locale. While this lasts, that is "C".
class PlainLocale {
 public:
  PlainLocale();
  ~PlainLocale() { uselocale(outer_); }
  PlainLocale(const PlainLocale&) = delete;
  PlainLocale& operator=(const PlainLocale&) = delete;

 private:
  locale_t outer_;
};

class Machine {
 public:
  explicit Machine(Program& owner);
  ~Machine();
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  static Machine& of(lua_State* state) { return **static_cast<Machine**>(lua_getextraspace(state)); }

  // Running

  /// Pushes a file as a function.
  void load(const Source& source);
  /// As `lua_call`. Throws `Raised`.
  void call(int arguments, int results);
  /// The line of a script that is running.
  Spot spot() const;
  /// Runs a native function.
  int guard(int (*function)(Machine&));

  // Budgets

  void begin_budget(std::int64_t steps);
  void allow(std::int64_t steps) { steps_left_ += steps; }
  void charge(std::size_t steps) {
    steps_left_ -= static_cast<std::int64_t>(steps);
    if (steps_left_ < 0) [[unlikely]] {
      run_out();
    }
  }
  /// Why the rule cannot go on, or empty. No `pcall` catches this.
  const std::string& spent() const { return spent_; }
  /// The memory in use now is outside the budget from here on.
  void settle_memory();
  void end_turn() noexcept;

  // The stack

  void push(Held held) const { lua_rawgeti(lua, LUA_REGISTRYINDEX, static_cast<int>(held)); }
  void hold(Held held) const { lua_rawseti(lua, LUA_REGISTRYINDEX, static_cast<int>(held)); }
  void push(std::string_view text) const { lua_pushlstring(lua, text.data(), text.size()); }
  /// Gives a value a number, which is the same in each machine of a program.
  int keep(int index);
  void push_kept(int slot) const;
  void reserve(int slots) const;
  /// Pops a value into the table below it.
  void set_field(std::string_view name) const;
  /// Pushes a table's value, and returns its type.
  int get_field(int table, std::string_view name) const;
  /// Into the table on top.
  void set_functions(std::initializer_list<Native> functions) const;

  Tag tag_at(int index) const {
    return lua_type(lua, index) == LUA_TUSERDATA ? *static_cast<Tag*>(lua_touserdata(lua, index)) : Tag::none;
  }
  /// Of a string.
  std::string_view view(int index) const {
    std::size_t size = 0;
    const char* letters = lua_tolstring(lua, index, &size);
    return {letters, size};
  }
  /// For a message: "nil", "2.5", "'text'", "a table".
  std::string shown(int index) const;
  /// These throw "`what` must be …".
  [[noreturn]] void refuse(int index, std::string_view what, std::string_view wanted) const;
  std::string_view text(int index, std::string_view what) const;
  double number(int index, std::string_view what) const;
  lua_Integer integer(int index, std::string_view what) const;
  bool absent(int index) const { return lua_isnoneornil(lua, index); }

  lua_State* lua = nullptr;
  Program& program;
  Context* context = nullptr;  ///< While a rule runs.
  Loading* loading = nullptr;  ///< While the files run.
  std::map<std::string, Query> queries;
  Tick shown_tick;  ///< What the table `tick` holds.

 private:
  struct Unmap {
    void operator()(void* spare) const;
  };

  static void* allocate(void* machine, void* block, std::size_t old_size, std::size_t size);
  static void on_overdraft(lua_State* state, lua_Debug* event);
  static int refill(Machine& machine);
  static int locate_error(Machine& machine);
  [[noreturn]] void run_out();
  void review_memory();
  std::string located(std::string_view message) const;
  void push_error() noexcept;

  std::int64_t steps_left_ = 0;
  std::size_t bytes_ = 0;
  std::size_t byte_limit_ = ~std::size_t{0};
  std::size_t tidy_bytes_ = 0;
  int collections_ = 0;
  bool long_text_ = false;
  bool is_starved_ = false;  ///< The system has refused memory in this turn.
  std::unique_ptr<void, Unmap> spare_;
  int kept_ = 0;
  std::string spent_;
};

template <int (*Function)(Machine&)>
int native(lua_State* state) {
  return Machine::of(state).guard(Function);
}

}  // namespace orrery::script
