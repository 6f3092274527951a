/// Every write to a world passes through here.

#include <algorithm>
#include <cmath>
#include <cstring>

#include <orrery/agents/self.hpp>

#include "core/schema/binary.hpp"
#include "core/schema/kinds.hpp"
#include "script/api/context.hpp"
#include "script/machine/sandbox.hpp"
#include "script/program.hpp"
#include "script/values/values.hpp"

namespace orrery::script {
namespace {

using detail::Elements;
using detail::offset_by;

template <class Number>
void read_number(Machine& machine, int index, const Shape& shape, void* value) {
  lua_State* lua = machine.lua;
  if (lua_type(lua, index) != LUA_TNUMBER) shape.refuse_number(machine.shown(index));
  long double number = 0;
  if constexpr (std::is_integral_v<Number>) {
    int whole = 0;
    number = lua_tointegerx(lua, index, &whole);
    // A u64 may be beyond Lua's integers.
    if (!whole) number = lua_tonumber(lua, index) >= 0x1p63 ? lua_tonumber(lua, index) : NAN;
  } else {
    number = static_cast<Number>(lua_tonumber(lua, index));
  }
  if (!(number >= shape.least && number <= shape.most)) shape.refuse_number(machine.shown(index));
  *static_cast<Number*>(value) = static_cast<Number>(number);
}

void read_enumerator(Machine& machine, int index, const Shape& shape, void* value) {
  // C++ has enumerators that are known only by number.
  if (lua_isinteger(machine.lua, index) && !shape.type->cpp_name.empty())
    return read_value(machine, index, *shape.element, value);
  const std::vector<Enumerator>& all = shape.type->enumerators;
  if (lua_type(machine.lua, index) != LUA_TSTRING)
    machine.refuse(index, shape.label, "one of " + joined(detail::names_of(all)));
  const std::string_view name = machine.view(index);
  const auto found = std::ranges::find(all, name, &Enumerator::name);
  if (found == all.end())
    fail(shape.label + " cannot be " + machine.shown(index) + "; " + suggest(name, detail::names_of(all)));
  std::memcpy(value, &found->value, shape.type->size);
}

/// The number of entries, which is checked so that a misspelt key is never passed over.
std::size_t count_entries(Machine& machine, int contents) {
  std::size_t count = 0;
  for (lua_pushnil(machine.lua); lua_next(machine.lua, contents) != 0; lua_pop(machine.lua, 1)) ++count;
  machine.charge(4 * count);
  return count;
}

void read_axes(Machine& machine, const Vector& vector, const Shape& shape, void* value) {
  const Elements axes{*shape.type, value};
  for (std::size_t at = 0; at < vector.size; ++at) {
    lua_pushnumber(machine.lua, vector.axes[at]);
    read_value(machine, -1, *shape.element, axes.at(at));
    lua_pop(machine.lua, 1);
  }
}

void read_items(Machine& machine, int contents, const Shape& shape, void* value, std::size_t count) {
  const Elements items{*shape.type, value};
  for (std::size_t at = 0; at < count; ++at) {
    lua_rawgeti(machine.lua, contents, static_cast<lua_Integer>(at) + 1);
    read_value(machine, -1, *shape.element, items.at(at));
    lua_pop(machine.lua, 1);
  }
}

void read_vector(Machine& machine, int index, const Shape& shape, void* value) {
  const std::size_t length = shape.type->length;
  const bool is_quaternion = shape.kind == Kind::quaternion;
  // A colour may leave out its opacity.
  const auto fills = [&](std::size_t size) {
    return size == length || (size == 3 && length == 4 && !is_quaternion);
  };
  const auto refuse = [&] {
    machine.refuse(index, shape.label,
                   is_quaternion ? "a quat, { x, y, z, w } or { degrees = { x, y, z } }"
                                 : "a vec" + std::to_string(length) + " or a table of its axes");
  };
  if (const Vector* vector = vector_at(machine, index)) {
    if (!fills(vector->size) || vector->is_quaternion != is_quaternion) refuse();
    return read_axes(machine, *vector, shape, value);
  }
  const Elements axes{*shape.type, value};
  if (lua_type(machine.lua, index) == LUA_TNUMBER && !is_quaternion) {
    for (std::size_t at = 0; at < length; ++at) read_value(machine, index, *shape.element, axes.at(at));
    return;
  }
  if (!lua_istable(machine.lua, index)) refuse();
  const int contents = push_contents(machine, index);
  std::size_t left = count_entries(machine, contents);
  if (fills(left) && lua_rawlen(machine.lua, contents) == left)
    return read_items(machine, contents, shape, value, left);
  if (is_quaternion && left == 1 && machine.get_field(contents, "degrees") != LUA_TNIL)
    return read_axes(machine, rotation_by_degrees(require_vec3(machine, -1, shape.label + ".degrees")), shape,
                     value);
  for (std::size_t at = 0; at < length; ++at) {
    if (machine.get_field(contents, std::string_view{"xyzw"}.substr(at, 1)) == LUA_TNIL) continue;
    read_value(machine, -1, *shape.element, axes.at(at));
    --left;
  }
  if (left > 0) refuse();
}

void read_list(Machine& machine, int index, const Shape& shape, void* value) {
  if (!lua_istable(machine.lua, index)) machine.refuse(index, shape.label, "a list");
  const int contents = push_contents(machine, index);
  const std::size_t count = count_entries(machine, contents);
  if (count > 0 && lua_rawgeti(machine.lua, contents, static_cast<lua_Integer>(count)) == LUA_TNIL)
    fail(shape.label + " must be a list, with no gaps and no named keys");
  if (shape.kind == Kind::array && count != shape.type->length)
    fail(shape.label + " must have " + std::to_string(shape.type->length) + " items");
  if (count > max_list_items) fail(shape.label + " can hold at most 1,048,576 items");
  machine.charge(count * shape.element->type->size);
  if (shape.kind == Kind::list) {
    shape.type->sequence.resize(*shape.type, value, 0);
    shape.type->sequence.resize(*shape.type, value, count);
  }
  read_items(machine, contents, shape, value, count);
}

void read_record(Machine& machine, int index, const Shape& shape, void* value) {
  lua_State* lua = machine.lua;
  const bool only_field = shape.members.size() == 1;
  if (!lua_istable(lua, index)) {
    if (only_field) return read_value(machine, index, shape.members[0], value);
    if (lua_isboolean(lua, index) && lua_toboolean(lua, index)) return;
    machine.refuse(index, shape.label, "a table of its fields");
  }
  const int contents = push_contents(machine, index);
  std::size_t left = count_entries(machine, contents);
  for (const Shape& member : shape.members) {
    if (left == 0) return;
    if (machine.get_field(contents, member.name) != LUA_TNIL) {
      read_value(machine, -1, member, offset_by(value, member.offset));
      --left;
    }
    lua_pop(lua, 1);
  }
  for (int at = 1, keys = left > 0 ? push_sorted_keys(machine, contents) : 0; at <= keys; ++at) {
    if (lua_rawgeti(lua, -1, at) != LUA_TSTRING)
      fail(shape.label + " takes its fields by name: " + joined(detail::names_of(shape.members)));
    shape.member(machine.view(-1));
    lua_pop(lua, 1);
  }
}

void read_compound(Machine& machine, int index, const Shape& shape, void* value) {
  const int top = lua_gettop(machine.lua);
  index = lua_absindex(machine.lua, index);
  machine.reserve(16);
  machine.charge(10);
  if (machine.tag_at(index) == Tag::reference) {
    push_copy(machine, index);
    index = top + 1;
  }
  if (shape.kind == Kind::optional) {
    shape.type->sequence.resize(*shape.type, value, machine.absent(index) ? 0 : 1);
    if (!machine.absent(index)) read_value(machine, index, *shape.element, shape.type->sequence.data(value));
  } else if (shape.kind == Kind::vector || shape.kind == Kind::quaternion) {
    read_vector(machine, index, shape, value);
  } else if (shape.kind == Kind::record) {
    read_record(machine, index, shape, value);
  } else {
    read_list(machine, index, shape, value);
  }
  lua_settop(machine.lua, top);
}

}  // namespace

Entity require_entity(Machine& machine, int index, std::string_view what) {
  if (machine.tag_at(index) == Tag::self) return machine.context->agent().entity();
  if (!lua_islightuserdata(machine.lua, index)) machine.refuse(index, what, "an entity");
  return entity_at(machine, index);
}

glm::vec3 require_vec3(Machine& machine, int index, const std::string& what) {
  glm::vec3 vector{0.0F};
  read_value(machine, index, Shape{type_of<glm::vec3>(), what, nullptr, nullptr}, &vector);
  return vector;
}

void read_value(Machine& machine, int index, const Shape& shape, void* value) {
  if (shape.kind >= Kind::i8 && shape.kind <= Kind::f64) {
    detail::with_number(shape.kind,
                        [&]<class Number>(Number) { read_number<Number>(machine, index, shape, value); });
  } else if (shape.kind == Kind::boolean) {
    if (!lua_isboolean(machine.lua, index)) machine.refuse(index, shape.label, "true or false");
    *static_cast<bool*>(value) = lua_toboolean(machine.lua, index) != 0;
  } else if (shape.kind == Kind::text) {
    const std::string_view text = machine.text(index, shape.label);
    machine.charge(text.size());
    *static_cast<std::string*>(value) = text;
  } else if (shape.kind == Kind::entity) {
    *static_cast<Entity*>(value) =
        machine.absent(index) ? Entity{} : require_entity(machine, index, shape.label);
  } else if (shape.kind == Kind::enumeration) {
    read_enumerator(machine, index, shape, value);
  } else if (shape.is_asset) {
    *static_cast<AssetId*>(value) = machine.program.assets.id_of(machine.text(index, shape.label));
  } else if (shape.kind == Kind::opaque) {
    fail(shape.label + " is closed to scripts");
  } else {
    read_compound(machine, index, shape, value);
  }
}

Value make_value(Machine& machine, int index, const Shape& shape) {
  machine.charge(20 + shape.type->size);
  Value value{*shape.type};
  if (!machine.absent(index)) read_value(machine, index, shape, value.data());
  return value;
}

}  // namespace orrery::script
