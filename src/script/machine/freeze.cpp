/// Read-only tables. A frozen table is empty: its entries are in another, which is item 1 of its metatable.
///
/// Lua reads metamethods raw, so it would not find those of a frozen metatable. That is why `setmetatable`
/// installs a copy.

#include <array>
#include <unordered_set>

#include "script/declare/loading.hpp"
#include "script/machine/sandbox.hpp"
#include "script/program.hpp"
#include "script/values/values.hpp"

namespace orrery::script {
namespace {

constexpr std::array<const char*, 24> metamethods = {
    "__index", "__newindex", "__call", "__tostring", "__len",  "__concat", "__eq",  "__lt",
    "__le",    "__add",      "__sub",  "__mul",      "__div",  "__mod",    "__pow", "__unm",
    "__idiv",  "__band",     "__bor",  "__bxor",     "__bnot", "__shl",    "__shr", "__metatable"};

bool is_frozen(Machine& machine, int table) {
  const int contents = push_contents(machine, table);
  const bool frozen = lua_rawequal(machine.lua, table, contents) == 0;
  lua_pop(machine.lua, 1);
  return frozen;
}

int refuse_write(Machine& machine) {
  fail("cannot set " + machine.shown(2) +
       " in a table that is read-only, since all worlds share what the script made while it loaded; "
       "keep state in a resource or a component");
}

int frozen_length(Machine& machine) {
  lua_pushinteger(machine.lua, static_cast<lua_Integer>(lua_rawlen(machine.lua, push_contents(machine, 1))));
  return 1;
}

/// For a table with an `__index` function, which must never be shown the contents.
int frozen_index(Machine& machine) {
  const int contents = push_contents(machine, 1);
  lua_pushvalue(machine.lua, 2);
  if (lua_rawget(machine.lua, contents) != LUA_TNIL) return 1;
  lua_settop(machine.lua, 2);
  lua_pushvalue(machine.lua, lua_upvalueindex(1));
  lua_insert(machine.lua, 1);
  machine.call(2, 1);
  return 1;
}

/// Pushes a new table with the metamethods of that one.
void push_metamethods(Machine& machine, int from) {
  lua_newtable(machine.lua);
  for (const char* name : metamethods) {
    machine.get_field(from, name);
    machine.set_field(name);
  }
}

class Freezer {
 public:
  explicit Freezer(Machine& machine) : machine_(machine), lua_(machine.lua) {
    lua_newtable(lua_);
    queue_ = lua_gettop(lua_);
  }

  void run() {
    // Scripts cannot name these two, and the parser has refused each assignment to a global.
    for (const Held root : {Held::globals, Held::kept}) {
      machine_.push(root);
      seen_.insert(lua_topointer(lua_, -1));
      add_entries();
    }
    // Any string leads to the table `string`, whatever has become of that global.
    machine_.push("");
    lua_getmetatable(lua_, -1);
    add_entries();
    for (int at = 1; at <= queued_; ++at) {
      lua_settop(lua_, queue_);
      lua_rawgeti(lua_, queue_, at);
      lua_istable(lua_, -1) ? visit_table() : visit_function();
    }
    lua_settop(lua_, queue_ - 1);
  }

 private:
  /// Pops the value.
  void add() {
    if (Vector* vector = vector_at(machine_, -1)) vector->frozen = true;
    const bool holds_more = lua_istable(lua_, -1) || lua_isfunction(lua_, -1);
    if (holds_more && seen_.insert(lua_topointer(lua_, -1)).second)
      return lua_rawseti(lua_, queue_, ++queued_);
    lua_pop(lua_, 1);
  }

  void add_entries() {
    for (lua_pushnil(lua_); lua_next(lua_, -2) != 0;) {
      add();
      lua_pushvalue(lua_, -1);
      add();
    }
  }

  void visit_table() {
    add_entries();
    if (lua_getmetatable(lua_, -1) != 0) {
      add_entries();
      lua_pop(lua_, 1);
    }
    freeze_table(machine_);
  }

  void visit_function() {
    const lua_CFunction function = lua_tocfunction(lua_, -1);
    if (function == native<pairs_step> || function == native<gmatch_step>) {
      machine_.loading->report({},
                               "an iterator of pairs or gmatch is kept after loading, and would carry its "
                               "place from one world to the next; make it where it is used");
    }
    if (function) return;
    lua_Debug about;
    lua_pushvalue(lua_, -1);
    lua_getinfo(lua_, ">S", &about);
    const Source* source = machine_.program.folder.find(about.source + 1);
    for (int at = 1; const char* name = lua_getupvalue(lua_, -1, at); ++at) {
      add();
      if (source) refuse_assignments(*source, about, name);
    }
  }

  void refuse_assignments(const Source& source, const lua_Debug& function, std::string_view upvalue) {
    const auto& writes = source.syntax.upvalues_set;
    const auto end = writes.upper_bound({upvalue, function.lastlinedefined});
    for (auto write = writes.lower_bound({upvalue, function.linedefined}); write != end; ++write) {
      machine_.loading->report({&source, write->second},
                               "a function cannot assign to " + quote(upvalue) +
                                   ", which was made while the script loaded, since all worlds share the "
                                   "script; keep it in a resource or a component");
    }
  }

  Machine& machine_;
  lua_State* lua_;
  int queue_ = 0;
  int queued_ = 0;
  std::unordered_set<const void*> seen_;
};

}  // namespace

int push_contents(Machine& machine, int table) {
  lua_State* lua = machine.lua;
  table = lua_absindex(lua, table);
  if (lua_getmetatable(lua, table) != 0) {
    const bool frozen = lua_rawgeti(lua, -1, 1) == LUA_TTABLE;
    lua_remove(lua, -2);
    if (frozen) return lua_gettop(lua);
    lua_pop(lua, 1);
  }
  lua_pushvalue(lua, table);
  return lua_gettop(lua);
}

int set_metatable(Machine& machine) {
  lua_State* lua = machine.lua;
  lua_settop(lua, 2);
  machine.charge(100);
  if (!lua_istable(lua, 1)) machine.refuse(1, "the first argument of setmetatable", "a table");
  if (is_frozen(machine, 1)) fail("cannot change the metatable of a table that is read-only");
  if (!machine.absent(2)) {
    if (!lua_istable(lua, 2)) machine.refuse(2, "a metatable", "a table or nil");
    const int contents = push_contents(machine, 2);
    for (const std::string name : {"__gc", "__mode", "__close", "__pairs"}) {
      if (machine.get_field(contents, name) != LUA_TNIL)
        fail("a metatable cannot have " + name +
             ": scripts have no finalizers, weak tables or orders of their own");
    }
    push_metamethods(machine, contents);
    lua_pushvalue(lua, 2);
    machine.set_field("__metatable");
  }
  lua_setmetatable(lua, 1);
  lua_settop(lua, 1);
  return 1;
}

void freeze_table(Machine& machine) {
  lua_State* lua = machine.lua;
  const int table = lua_gettop(lua);
  lua_createtable(lua, static_cast<int>(lua_rawlen(lua, table)), 0);
  const int contents = table + 1;
  for (lua_pushnil(lua); lua_next(lua, table) != 0;) {
    lua_pushvalue(lua, -2);
    lua_insert(lua, -2);
    lua_rawset(lua, contents);
    lua_pushvalue(lua, -1);
    lua_pushnil(lua);
    lua_rawset(lua, table);
  }
  if (lua_getmetatable(lua, table) == 0) lua_newtable(lua);
  push_metamethods(machine, lua_gettop(lua));

  const int fallback = machine.get_field(-1, "__index");
  if (fallback == LUA_TFUNCTION) {
    lua_pushcclosure(lua, native<frozen_index>, 1);
  } else {
    lua_newtable(lua);
    lua_insert(lua, -2);
    machine.set_field("__index");
    lua_setmetatable(lua, contents);
    lua_pushvalue(lua, contents);
  }
  machine.set_field("__index");
  const bool has_length = machine.get_field(-1, "__len") != LUA_TNIL;
  lua_pop(lua, 1);
  if (!has_length) machine.set_functions({{"__len", native<frozen_length>}});
  machine.set_functions({{"__newindex", native<refuse_write>}});
  lua_pushvalue(lua, contents);
  lua_rawseti(lua, -2, 1);
  lua_setmetatable(lua, table);
  lua_settop(lua, table);
}

void freeze_all(Machine& machine) { Freezer{machine}.run(); }

}  // namespace orrery::script
