/// `pairs`, `next` and `table`.

#include <algorithm>
#include <bit>
#include <tuple>

#include "script/machine/sandbox.hpp"
#include "script/source/folder.hpp"
#include "script/values/values.hpp"

namespace orrery::script {
namespace {

/// In Lua, so that the meter counts their work, and so that they serve the lists of components too.
constexpr const char* prelude = R"(
local join, spread, copy = ...
local type, error, whole, select = type, error, math.tointeger, select
local function check(list, name)
  if type(list) ~= "table" and type(list) ~= "userdata" then
    error("table." .. name .. " needs a table or a list, and cannot take " .. type(list))
  end
end
local function own(value)
  if type(value) == "userdata" then return copy(value) end
  return value
end
local function slice(list, first, last, most)
  local items, count = {}, 0
  for at = first or 1, last or #list do
    count = count + 1
    if count > most then error("too many values; the limit is " .. most) end
    items[count] = list[at]
  end
  return items, count
end
table = {}
function table.insert(list, ...)
  check(list, "insert")
  local count, size, place, value = select("#", ...), #list, ...
  if count == 1 then list[size + 1] = place return end
  if count ~= 2 then error("table.insert takes a list, perhaps a position, and a value") end
  if not whole(place) or place < 1 or place > size + 1 then error("the position is outside the list") end
  if type(list) == "userdata" then value = own(value) end
  for at = size, place, -1 do list[at + 1] = list[at] end
  list[place] = value
end
function table.remove(list, place)
  check(list, "remove")
  local size = #list
  place = place or size
  if place == size + 1 or (size == 0 and place == 0) then return nil end
  if not whole(place) or place < 1 or place > size then error("the position is outside the list") end
  local value = list[place]
  if type(list) == "userdata" then value = own(value) end
  for at = place, size - 1 do list[at] = list[at + 1] end
  list[size] = nil
  return value
end
function table.move(from, first, last, place, to)
  check(from, "move")
  to = to or from
  if to == from and place > first and place <= last then
    for step = last - first, 0, -1 do to[place + step] = from[first + step] end
  else
    for step = 0, last - first do to[place + step] = from[first + step] end
  end
  return to
end
function table.pack(...) return { n = select("#", ...), ... } end
function table.unpack(list, first, last)
  check(list, "unpack")
  return spread(slice(list, first, last, 1000))
end
function table.concat(list, between, first, last)
  check(list, "concat")
  return join(between or "", slice(list, first, last, 1 << 20))
end
local function ascending(left, right) return left < right end
function table.sort(list, less)
  check(list, "sort")
  less = less or ascending
  local size, from, to, width = #list, {}, {}, 1
  for at = 1, size do
    if type(list) == "userdata" then from[at] = own(list[at]) else from[at] = list[at] end
  end
  while width < size do
    for start = 1, size, 2 * width do
      local left, right, stop = start, start + width, start + 2 * width - 1
      local middle = right
      if stop > size then stop = size end
      for at = start, stop do
        if right > stop or (left < middle and not less(from[right], from[left])) then
          to[at], left = from[left], left + 1
        else
          to[at], right = from[right], right + 1
        end
      end
    end
    from, to, width = to, from, 2 * width
  end
  for at = 1, size do list[at] = from[at] end
end
function math.clamp(value, low, high)
  if value < low then return low elseif value > high then return high end
  return value
end
)";

/// Numbers come first, then strings, booleans and entities.
struct Key {
  Key(Machine& machine, int index) {
    lua_State* lua = machine.lua;
    switch (lua_type(lua, index)) {
      case LUA_TNUMBER:
        number = lua_isinteger(lua, index) ? static_cast<long double>(lua_tointeger(lua, index))
                                           : lua_tonumber(lua, index);
        break;
      case LUA_TSTRING:
        rank = 1;
        text = machine.view(index);
        break;
      case LUA_TBOOLEAN:
        rank = 2;
        number = lua_toboolean(lua, index);
        break;
      case LUA_TLIGHTUSERDATA:
        rank = 3;
        number = std::rotl(entity_at(machine, index).bits(), 32);
        break;
      default:
        rank = 4;
    }
  }
  bool operator<(const Key& other) const {
    return std::tie(rank, number, text) < std::tie(other.rank, other.number, other.text);
  }

  long double number = 0;
  std::string_view text;
  int rank = 0;
  int position = 0;
};

/// In Lua's own order, which differs from run to run. So all that can fail is left until the end.
std::vector<Key> gather_keys(Machine& machine, int contents) {
  lua_State* lua = machine.lua;
  std::vector<Key> keys;
  std::size_t steps = 0;
  lua_newtable(lua);
  for (lua_pushnil(lua); lua_next(lua, contents) != 0;) {
    lua_pop(lua, 1);
    Key& key = keys.emplace_back(machine, -1);
    key.position = static_cast<int>(keys.size());
    steps += 20 + key.text.size() / 8;
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -3, key.position);
  }
  machine.charge(steps);
  if (std::ranges::count(keys, 4, &Key::rank) > 0) {
    fail(
        "a table whose keys are tables, functions or vectors has no repeatable order; use numbers, "
        "strings or entities as keys, or keep a list");
  }
  return keys;
}

int pairs(Machine& machine) {
  lua_State* lua = machine.lua;
  lua_settop(lua, 1);
  if (machine.tag_at(1) == Tag::reference) {
    push_copy(machine, 1);
    lua_replace(lua, 1);
  }
  if (!lua_istable(lua, 1)) machine.refuse(1, "the argument of pairs", "a table");
  push_sorted_keys(machine, push_contents(machine, 1));
  lua_pushinteger(lua, 0);
  lua_pushcclosure(lua, native<pairs_step>, 3);
  return 1;
}

int next(Machine& machine) {
  lua_State* lua = machine.lua;
  if (!lua_istable(lua, 1)) machine.refuse(1, "the first argument of next", "a table");
  lua_settop(lua, 2);
  const int contents = push_contents(machine, 1);
  std::vector<Key> keys = gather_keys(machine, contents);
  if (!machine.absent(2))
    std::erase_if(keys, [last = Key{machine, 2}](const Key& key) { return !(last < key); });
  if (keys.empty()) {
    lua_pushnil(lua);
    return 1;
  }
  lua_rawgeti(lua, -1, std::min_element(keys.begin(), keys.end())->position);
  lua_pushvalue(lua, -1);
  lua_rawget(lua, contents);
  return 2;
}

int join(Machine& machine) {
  const std::string between = text_of(machine, 1);
  const lua_Integer count = lua_tointeger(machine.lua, 3);
  std::string text;
  for (lua_Integer at = 1; at <= count && text.size() <= max_text_bytes + between.size(); ++at) {
    lua_rawgeti(machine.lua, 2, at);
    if (!lua_isstring(machine.lua, -1))
      machine.refuse(-1, "an item for table.concat", "a string or a number");
    text.append(at > 1 ? between : "").append(machine.view(-1));
    lua_pop(machine.lua, 1);
  }
  machine.charge(text.size());
  machine.push(text);
  return 1;
}

int spread(Machine& machine) {
  const auto count = static_cast<int>(lua_tointeger(machine.lua, 2));
  machine.reserve(count);
  for (int at = 1; at <= count; ++at) lua_rawgeti(machine.lua, 1, at);
  return count;
}

}  // namespace

int push_sorted_keys(Machine& machine, int contents) {
  lua_State* lua = machine.lua;
  machine.reserve(8);
  std::vector<Key> keys = gather_keys(machine, contents);
  machine.charge(keys.size() * std::bit_width(keys.size()));
  std::sort(keys.begin(), keys.end());
  lua_createtable(lua, static_cast<int>(keys.size()), 0);
  int count = 0;
  for (const Key& key : keys) {
    lua_rawgeti(lua, -2, key.position);
    lua_rawseti(lua, -2, ++count);
  }
  lua_remove(lua, -2);
  return count;
}

int pairs_step(Machine& machine) {
  lua_State* lua = machine.lua;
  lua_Integer at = lua_tointeger(lua, lua_upvalueindex(3));
  while (lua_rawgeti(lua, lua_upvalueindex(2), ++at) != LUA_TNIL) {
    lua_pushinteger(lua, at);
    lua_replace(lua, lua_upvalueindex(3));
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) return 2;
    lua_pop(lua, 2);
  }
  return 1;
}

void open_tables(Machine& machine) {
  static const Source source{std::string{prelude_name}, prelude};
  machine.set_functions({{"pairs", native<pairs>}, {"next", native<next>}});
  machine.load(source);
  lua_pushcfunction(machine.lua, native<join>);
  lua_pushcfunction(machine.lua, native<spread>);
  lua_pushcfunction(machine.lua, native<give_copy>);
  machine.call(3, 0);
}

}  // namespace orrery::script
