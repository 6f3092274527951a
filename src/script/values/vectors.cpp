#include "script/values/vectors.hpp"

#include <cmath>
#include <cstdio>
#include <functional>

#include <glm/gtc/quaternion.hpp>

#include "script/declare/loading.hpp"
#include "script/machine/sandbox.hpp"
#include "script/values/joining.hpp"
#include "script/values/values.hpp"

namespace orrery::script {
namespace {

std::string name_of(const Vector& vector) {
  return vector.is_quaternion ? "quat" : "vec" + std::to_string(vector.size);
}

int give(Machine& machine, const Vector& vector) {
  push_vector(machine, vector);
  return 1;
}

int give(Machine& machine, double number) {
  lua_pushnumber(machine.lua, number);
  return 1;
}

Vector& first(Machine& machine) {
  Vector* vector = vector_at(machine, 1);
  if (!vector) fail("call a vector's method with a colon, as in v:length()");
  return *vector;
}

/// A vector of the same kind as `model`.
const Vector& like(Machine& machine, int index, const Vector& model) {
  const Vector* vector = vector_at(machine, index);
  if (!vector) machine.refuse(index, "the other operand", "a " + name_of(model));
  if (vector->size != model.size || vector->is_quaternion != model.is_quaternion)
    fail("a " + name_of(model) + " and a " + name_of(*vector) + " do not go together");
  return *vector;
}

glm::dvec4 axes_of(const Vector& vector) {
  return {vector.axes[0], vector.axes[1], vector.axes[2], vector.axes[3]};
}
glm::dquat turn_of(const Vector& vector) {
  return glm::dquat::wxyz(vector.axes[3], vector.axes[0], vector.axes[1], vector.axes[2]);
}
Vector with_axes(Vector vector, const glm::dvec4& axes) {
  for (int at = 0; at < vector.size; ++at) vector.axes[at] = axes[at];
  return vector;
}
Vector from_turn(const glm::dquat& turn) {
  return {.size = 4, .is_quaternion = true, .axes = {turn.x, turn.y, turn.z, turn.w}};
}

/// Axis by axis. With `Scales`, one operand may be a number.
template <class Operation, bool Scales>
int combine(Machine& machine) {
  const Vector& model = *vector_at(machine, vector_at(machine, 1) ? 1 : 2);
  const auto operand = [&](int index) {
    if (Scales && lua_type(machine.lua, index) == LUA_TNUMBER)
      return glm::dvec4{lua_tonumber(machine.lua, index)};
    return axes_of(like(machine, index, model));
  };
  const glm::dvec4 left = operand(1);
  return give(machine, with_axes(model, Operation{}(left, operand(2))));
}

int multiply(Machine& machine) {
  const Vector* turn = vector_at(machine, 1);
  const Vector* other = vector_at(machine, 2);
  if (!turn || !turn->is_quaternion || !other) return combine<std::multiplies<>, true>(machine);
  if (other->size == 3)
    return give(machine, with_axes(*other, {turn_of(*turn) * glm::dvec3{axes_of(*other)}, 0}));
  return give(machine, from_turn(turn_of(*turn) * turn_of(like(machine, 2, *turn))));
}

int negate(Machine& machine) {
  return give(machine, with_axes(first(machine), axes_of(first(machine)) * -1.0));
}

int equal(Machine& machine) {
  const Vector* left = vector_at(machine, 1);
  const Vector* right = vector_at(machine, 2);
  lua_pushboolean(machine.lua,
                  left && right && name_of(*left) == name_of(*right) && left->axes == right->axes);
  return 1;
}

int to_text(Machine& machine) {
  const Vector& vector = first(machine);
  std::vector<std::string> axes;
  for (int at = 0; at < vector.size; ++at) {
    char letters[32];
    axes.emplace_back(letters, std::snprintf(letters, sizeof letters, "%.6g", vector.axes[at] + 0.0));
  }
  machine.push(name_of(vector) + "(" + joined(axes) + ")");
  return 1;
}

int length(Machine& machine) { return give(machine, glm::length(axes_of(first(machine)))); }

int distance(Machine& machine) {
  const Vector& from = first(machine);
  return give(machine, glm::distance(axes_of(from), axes_of(like(machine, 2, from))));
}

int dot(Machine& machine) {
  const Vector& left = first(machine);
  return give(machine, glm::dot(axes_of(left), axes_of(like(machine, 2, left))));
}

int cross(Machine& machine) {
  const Vector& left = first(machine);
  if (left.size != 3) fail("only a vec3 has a cross product");
  const glm::dvec3 right{axes_of(like(machine, 2, left))};
  return give(machine, with_axes(left, {glm::cross(glm::dvec3{axes_of(left)}, right), 0}));
}

int normalized(Machine& machine) {
  const glm::dvec4 axes = axes_of(first(machine));
  const double size = glm::length(axes);
  return give(machine, with_axes(first(machine), size > 0 ? axes / size : axes));
}

int limited(Machine& machine) {
  const glm::dvec4 axes = axes_of(first(machine));
  const double size = glm::length(axes);
  const double most = std::max(machine.number(2, "the greatest length"), 0.0);
  return give(machine, with_axes(first(machine), size > most ? axes * (most / size) : axes));
}

int lerp(Machine& machine) {
  const Vector& from = first(machine);
  const Vector& to = like(machine, 2, from);
  const double share = machine.number(3, "the share of the way");
  if (from.is_quaternion) return give(machine, from_turn(glm::slerp(turn_of(from), turn_of(to), share)));
  return give(machine, with_axes(from, glm::mix(axes_of(from), axes_of(to), share)));
}

constexpr Native methods[] = {
    {"length", native<length>}, {"distance", native<distance>},     {"dot", native<dot>},
    {"cross", native<cross>},   {"normalized", native<normalized>}, {"limited", native<limited>},
    {"lerp", native<lerp>}};

[[noreturn]] void refuse_name(Machine& machine, const Vector& vector) {
  std::vector<std::string_view> names{"x", "y", "z", "w"};
  names.resize(vector.size);
  for (const Native& method : methods) names.emplace_back(method.name);
  fail("a " + name_of(vector) + " has no " + machine.shown(2) + "; " + suggest(text_of(machine, 2), names));
}

std::string_view key_at(Machine& machine) {
  return lua_type(machine.lua, 2) == LUA_TSTRING ? machine.view(2) : "";
}

int read_axis(Machine& machine) {
  const Vector& vector = *static_cast<Vector*>(lua_touserdata(machine.lua, 1));
  const std::string_view key = key_at(machine);
  if (const int axis = axis_named(key); axis >= 0 && axis < vector.size)
    return give(machine, vector.axes[axis]);
  for (const Native& method : methods) {
    if (key != method.name) continue;
    lua_pushcfunction(machine.lua, method.function);
    return 1;
  }
  refuse_name(machine, vector);
}

int write_axis(Machine& machine) {
  Vector& vector = first(machine);
  const int axis = axis_named(key_at(machine));
  if (axis < 0 || axis >= vector.size) refuse_name(machine, vector);
  if (vector.frozen)
    fail("a vector that was made while the script loaded is read-only; use copy() for one of your own");
  if (vector.from_field) {
    Place place = static_cast<FieldVector*>(lua_touserdata(machine.lua, 1))->place;
    place.shape = place.shape->element.get();
    place.offset += axis * place.shape->type->size;
    write_place(machine, place, 3);
    push_value(machine, *place.shape, read_place(machine, place));
  } else if (lua_type(machine.lua, 3) != LUA_TNUMBER) {
    machine.refuse(3, "an axis", "a number");
  }
  vector.axes[axis] = lua_tonumber(machine.lua, -1);
  return 0;
}

/// With options, it is the type of a field.
template <std::uint8_t Size, bool IsQuaternion>
int construct(Machine& machine) {
  Vector vector{.size = Size, .is_quaternion = IsQuaternion, .axes = {0, 0, 0, IsQuaternion ? 1 : 0}};
  const int given = lua_gettop(machine.lua);
  if (machine.loading && given > 0 && lua_istable(machine.lua, given))
    return push_field_type(machine, name_of(vector));
  if (given > 0 && given != Size && (given != 1 || IsQuaternion))
    fail(name_of(vector) + " takes " + std::to_string(Size) + " numbers");
  for (int at = 0; at < Size && given > 0; ++at) {
    const int index = given == 1 ? 1 : at + 1;
    if (lua_type(machine.lua, index) != LUA_TNUMBER) machine.refuse(index, "an axis", "a number");
    vector.axes[at] = lua_tonumber(machine.lua, index);
  }
  return give(machine, vector);
}

int rotation(Machine& machine) {
  const glm::dvec3 axis = require_vec3(machine, 1, "the axis of a rotation");
  if (axis == glm::dvec3{0}) fail("the axis of a rotation cannot be zero");
  return give(machine, from_turn(glm::angleAxis(machine.number(2, "an angle"), glm::normalize(axis))));
}

}  // namespace

std::span<const Native> vector_methods() { return methods; }

Vector rotation_by_degrees(const glm::dvec3& degrees) { return from_turn(glm::dquat{glm::radians(degrees)}); }

void push_vector(Machine& machine, const Vector& vector, const Place* field) {
  const Vector made{Tag::vector, vector.size, vector.is_quaternion, false, field != nullptr, vector.axes};
  if (field) {
    new (lua_newuserdatauv(machine.lua, sizeof(FieldVector), 0)) FieldVector{made, *field};
  } else {
    new (lua_newuserdatauv(machine.lua, sizeof(Vector), 0)) Vector{made};
  }
  machine.push(Held::vector_metatable);
  lua_setmetatable(machine.lua, -2);
}

void push_vector(Machine& machine, const glm::vec3& vector) {
  push_vector(machine, Vector{.axes = {vector.x, vector.y, vector.z, 0}});
}

void open_vectors(Machine& machine) {
  machine.set_functions({{"vec2", native<construct<2, false>>},
                         {"vec3", native<construct<3, false>>},
                         {"vec4", native<construct<4, false>>},
                         {"quat", native<construct<4, true>>},
                         {"rotation", native<rotation>}});
  lua_newtable(machine.lua);
  machine.set_functions({{"__index", native<read_axis>},
                         {"__newindex", native<write_axis>},
                         {"__add", native<combine<std::plus<>, false>>},
                         {"__sub", native<combine<std::minus<>, false>>},
                         {"__mul", native<multiply>},
                         {"__div", native<combine<std::divides<>, true>>},
                         {"__unm", native<negate>},
                         {"__eq", native<equal>},
                         {"__concat", native<join_as_text>},
                         {"__tostring", native<to_text>}});
  machine.push("vector");
  machine.set_field("__name");
  machine.hold(Held::vector_metatable);
}

}  // namespace orrery::script
