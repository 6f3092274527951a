#include "script/declare/datum.hpp"

#include <algorithm>

#include "script/declare/loading.hpp"
#include "script/machine/sandbox.hpp"
#include "script/program.hpp"
#include "script/values/values.hpp"

namespace orrery::script {
namespace {

using Form = Datum::Form;

constexpr int max_depth = 64;
constexpr std::size_t steps_a_datum = 100;
constexpr const char* type_words[] = {"bool",      "i8",   "i16",  "i32",      "i64",    "u8",       "u16",
                                      "u32",       "u64",  "f32",  "f64",      "text",   "entity",   "asset",
                                      "recipient", "enum", "list", "optional", "record", "callback", "any"};

int field_type(Machine& machine) { return push_field_type(machine, machine.view(lua_upvalueindex(1))); }

class Reader {
 public:
  Reader(Machine& machine, bool keep_lines) : machine_(machine), lua_(machine.lua), keep_lines_(keep_lines) {}

  /// Pops the value.
  Datum read(Spot spot, int depth) {
    if (depth > max_depth) fail("a declaration holds itself, or nests more than 64 deep");
    machine_.reserve(16);
    machine_.charge(steps_a_datum);
    const int value = lua_gettop(lua_);
    Datum datum{.spot = spot, .slot = machine_.keep(value), .text = machine_.shown(value)};
    switch (lua_type(lua_, value)) {
      case LUA_TBOOLEAN:
        datum.form = Form::boolean;
        datum.number = lua_toboolean(lua_, value);
        break;
      case LUA_TNUMBER:
        datum.form = Form::number;
        datum.number = lua_tonumber(lua_, value);
        break;
      case LUA_TSTRING:
        datum.form = Form::text;
        datum.text = machine_.view(value);
        machine_.charge(datum.text.size());
        break;
      case LUA_TFUNCTION:
        read_function(datum, value);
        break;
      case LUA_TTABLE:
        is_field_type(value) ? read_field_type(datum, value, depth) : read_table(datum, value, depth);
        break;
      case LUA_TUSERDATA:
        datum.form = Form::vector;
        break;
      default:
        break;
    }
    lua_settop(lua_, value - 1);
    return datum;
  }

 private:
  /// A type's word is a type without its brackets too.
  void read_function(Datum& datum, int value) {
    datum.form = Loading::is_declaration(machine_, value) ? Form::flawed : Form::function;
    if (lua_tocfunction(lua_, value) == native<field_type>) {
      lua_getupvalue(lua_, value, 1);
      datum.form = Form::field_type;
      datum.text = machine_.view(-1);
    }
    machine_.push(Held::globals);
    for (const char* word : {"vec2", "vec3", "vec4", "quat"}) {
      machine_.get_field(-1, word);
      if (lua_iscfunction(lua_, value) && lua_rawequal(lua_, -1, value) != 0)
        datum = {.form = Form::field_type, .spot = datum.spot, .slot = datum.slot, .text = word};
      lua_pop(lua_, 1);
    }
  }

  bool is_field_type(int value) {
    machine_.push(Held::field_type_metatable);
    return lua_getmetatable(lua_, value) != 0 && lua_rawequal(lua_, -1, -2) != 0;
  }

  void read_field_type(Datum& datum, int value, int depth) {
    datum.form = Form::field_type;
    machine_.get_field(value, "word");
    datum.text = machine_.text(-1, "a field's type");
    machine_.get_field(value, "order");
    datum.number = lua_tonumber(lua_, -1);
    machine_.get_field(value, "count");
    for (lua_Integer at = 1, count = lua_tointeger(lua_, -1); at <= count; ++at) {
      lua_rawgeti(lua_, value, at);
      datum.items.push_back(read(datum.spot, depth + 1));
    }
  }

  void read_table(Datum& datum, int value, int depth) {
    datum.form = Form::table;
    const auto [source, written] = machine_.loading->syntax_of_table(value);
    const auto spot_at = [&, from = source](int line) { return keep_lines_ ? Spot{from, line} : datum.spot; };
    std::map<std::string_view, const Mention*> mentions;
    for (const Mention& key : written ? std::span{written->keys} : std::span<const Mention>{})
      mentions.emplace(key.name, &key);
    const auto key_in_source = [&](std::string_view key) {
      const auto found = mentions.find(key);
      return found == mentions.end() ? nullptr : found->second;
    };
    if (written && written->repeated_key) {
      machine_.loading->report(spot_at(written->repeated_key->line),
                               "this table has " + quote(written->repeated_key->name) + " twice; drop one");
    }
    const int keys = push_sorted_keys(machine_, value);
    for (int at = 1; at <= keys; ++at) {
      const bool named = lua_rawgeti(lua_, -1, at) == LUA_TSTRING;
      const std::string key = text_of(machine_, -1);
      const bool is_item = !named && key == std::to_string(datum.items.size() + 1);
      Spot spot = datum.spot;
      if (is_item && written && datum.items.size() < written->item_lines.size())
        spot = spot_at(written->item_lines[datum.items.size()]);
      if (const Mention* mention = key_in_source(key)) spot = spot_at(mention->line);
      lua_rawget(lua_, value);
      (is_item ? datum.items : datum.entries).emplace_back(read(spot, depth + 1)).key = key;
    }
    // What was added to the table later follows, with types in the order in which they were made.
    std::ranges::stable_sort(datum.entries, {}, [&](const Datum& entry) {
      const Mention* mention = key_in_source(entry.key);
      return std::tuple{!mention, mention, entry.is(Form::field_type) ? entry.number : 0};
    });
  }

  Machine& machine_;
  lua_State* lua_;
  bool keep_lines_;
};

}  // namespace

const Datum* Datum::find(std::string_view name) const {
  const auto found = std::ranges::find(entries, name, &Datum::key);
  return found == entries.end() ? nullptr : &*found;
}

Datum read_datum(Machine& machine, int index, Spot spot, bool keep_lines) {
  lua_pushvalue(machine.lua, index);
  return Reader{machine, keep_lines}.read(spot, 0);
}

int push_field_type(Machine& machine, std::string_view word) {
  lua_State* lua = machine.lua;
  if (!machine.loading) fail(std::string{word} + "(…) is the type of a field, and is only for declarations");
  const int count = lua_gettop(lua);
  lua_newtable(lua);
  for (int at = 1; at <= count; ++at) {
    lua_pushvalue(lua, at);
    lua_rawseti(lua, -2, at);
  }
  machine.push(word);
  machine.set_field("word");
  lua_pushinteger(lua, count);
  machine.set_field("count");
  lua_pushinteger(lua, machine.loading->next_number());
  machine.set_field("order");
  machine.push(Held::field_type_metatable);
  lua_setmetatable(lua, -2);
  return 1;
}

void open_field_types(Machine& machine) {
  for (const char* word : type_words) {
    machine.push(word);
    lua_pushcclosure(machine.lua, native<field_type>, 1);
    machine.set_field(word);
  }
  lua_newtable(machine.lua);
  machine.hold(Held::field_type_metatable);
}

}  // namespace orrery::script
