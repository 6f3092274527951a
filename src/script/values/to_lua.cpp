#include <cstring>
#include <utility>

#include "core/schema/kinds.hpp"
#include "script/machine/sandbox.hpp"
#include "script/program.hpp"
#include "script/values/replacements.hpp"

namespace orrery::script {
namespace {

using detail::Elements;

template <class Number>
void push_number(lua_State* lua, Number number) {
  if constexpr (std::is_integral_v<Number>) {
    if (std::in_range<lua_Integer>(number)) return lua_pushinteger(lua, static_cast<lua_Integer>(number));
  }
  lua_pushnumber(lua, static_cast<double>(number));
}

void push_enumerator(Machine& machine, const Shape& shape, const void* value) {
  for (const Enumerator& enumerator : shape.type->enumerators) {
    if (std::memcmp(&enumerator.value, value, shape.type->size) == 0) return machine.push(enumerator.name);
  }
  push_value(machine, *shape.element, value);
}

void push_axes(Machine& machine, const Shape& shape, const void* value) {
  const Elements axes{*shape.type, value};
  Vector vector{.size = static_cast<std::uint8_t>(axes.size),
                .is_quaternion = shape.kind == Kind::quaternion};
  for (std::size_t at = 0; at < axes.size; ++at) {
    push_value(machine, *shape.element, axes.at(at));
    vector.axes.at(at) = lua_tonumber(machine.lua, -1);
    lua_pop(machine.lua, 1);
  }
  push_vector(machine, vector);
}

void push_table(Machine& machine, const Shape& shape, const void* value) {
  machine.reserve(8);
  machine.charge(20 + 10 * shape.members.size());
  lua_createtable(machine.lua, 0, static_cast<int>(shape.members.size()));
  for (const Shape& member : shape.members) {
    if (member.kind == Kind::opaque) continue;
    push_value(machine, member, detail::offset_by(value, member.offset));
    machine.set_field(member.name);
  }
  if (!shape.element) return;
  const Elements items{*shape.type, value};
  machine.charge(4 * items.size);
  for (std::size_t at = 0; at < items.size; ++at) {
    push_value(machine, *shape.element, items.at(at));
    lua_rawseti(machine.lua, -2, static_cast<lua_Integer>(at) + 1);
  }
}

}  // namespace

void push_value(Machine& machine, const Shape& shape, const void* value) {
  if (shape.kind >= Kind::i8 && shape.kind <= Kind::f64) {
    detail::with_number(shape.kind, [&]<class Number>(Number) {
      push_number(machine.lua, *static_cast<const Number*>(value));
    });
  } else if (shape.kind == Kind::boolean) {
    lua_pushboolean(machine.lua, *static_cast<const bool*>(value));
  } else if (shape.kind == Kind::text) {
    const auto& text = *static_cast<const std::string*>(value);
    machine.charge(text.size());
    machine.push(text);
  } else if (shape.kind == Kind::entity) {
    push_entity(machine, *static_cast<const Entity*>(value));
  } else if (shape.kind == Kind::enumeration) {
    push_enumerator(machine, shape, value);
  } else if (shape.kind == Kind::vector || shape.kind == Kind::quaternion) {
    push_axes(machine, shape, value);
  } else if (shape.kind == Kind::optional) {
    const Elements held{*shape.type, value};
    held.size == 0 ? lua_pushnil(machine.lua) : push_value(machine, *shape.element, held.data);
  } else if (shape.is_asset) {
    machine.push(machine.program.assets.name_of(*static_cast<const AssetId*>(value)));
  } else if (shape.kind == Kind::opaque) {
    fail(shape.label + " is closed to scripts");
  } else {
    push_table(machine, shape, value);
  }
}

void push_copy(Machine& machine, int index) {
  lua_State* lua = machine.lua;
  if (machine.tag_at(index) == Tag::reference) {
    require_not_replaced(machine, index);
    const Place& place = static_cast<const Reference*>(lua_touserdata(lua, index))->place;
    return push_value(machine, *place.shape, read_place(machine, place));
  }
  if (const Vector* vector = vector_at(machine, index)) return push_vector(machine, *vector);
  if (!lua_istable(lua, index)) return lua_pushvalue(lua, index);
  const int contents = push_contents(machine, index);
  lua_newtable(lua);
  for (lua_pushnil(lua); lua_next(lua, contents) != 0;) {
    machine.charge(10);
    lua_pushvalue(lua, -2);
    lua_insert(lua, -2);
    lua_rawset(lua, contents + 1);
  }
  lua_remove(lua, contents);
}

int give_copy(Machine& machine) {
  lua_settop(machine.lua, 1);
  push_copy(machine, 1);
  return 1;
}

}  // namespace orrery::script
