#pragma once

/// The world's values as scripts see them.

#include <array>
#include <bit>

#include <glm/vec3.hpp>

#include <orrery/core/value.hpp>

#include "core/schema/binary.hpp"
#include "script/machine/machine.hpp"
#include "script/values/shape.hpp"

namespace orrery::script {

struct Named;

inline constexpr std::size_t max_list_items = 1 << 20;

/// The way to a value. It holds no address in a world, and is followed again at each use, so it is safe
/// whatever has happened to the entity. None outlives its rule, since a script has nowhere to keep one.
struct Place {
  enum class Root : std::uint8_t { component, resource, given };
  /// Into a list or an optional.
  struct Hop {
    const Type* list;
    std::uint32_t offset;
    std::uint32_t index;
  };
  static constexpr std::size_t max_hops = 3;

  const Shape* shape = nullptr;
  const Named* named = nullptr;
  const void* given = nullptr;  ///< A signal, an event or an input, which lasts as long as the call.
  Entity entity = {};
  std::uint32_t offset = 0;  ///< After the last hop.
  Root root = Root::given;
  bool writable = false;
  std::uint8_t hop_count = 0;
  std::array<Hop, max_hops> hops = {};
};

struct Reference {
  Tag tag;
  Place place;
};

/// A copy. One that was read from a field also writes its axes back there.
struct Vector {
  Tag tag = Tag::vector;
  std::uint8_t size = 3;
  bool is_quaternion = false;
  bool frozen = false;
  bool from_field = false;
  std::array<double, 4> axes = {};
};

struct FieldVector {
  Vector vector;
  Place place;
};

// Entities

inline Entity entity_at(const Machine& machine, int index) {
  return std::bit_cast<Entity>(lua_touserdata(machine.lua, index));
}
/// Nil for the null entity.
inline void push_entity(const Machine& machine, Entity entity) {
  entity ? lua_pushlightuserdata(machine.lua, std::bit_cast<void*>(entity)) : lua_pushnil(machine.lua);
}
/// Also takes an agent's `self`.
Entity require_entity(Machine& machine, int index, std::string_view what);

// Vectors

/// Into the table of globals, which is on top.
void open_vectors(Machine& machine);
inline Vector* vector_at(const Machine& machine, int index) {
  return machine.tag_at(index) == Tag::vector ? static_cast<Vector*>(lua_touserdata(machine.lua, index))
                                              : nullptr;
}
void push_vector(Machine& machine, const Vector& vector, const Place* field = nullptr);
void push_vector(Machine& machine, const glm::vec3& vector);
glm::vec3 require_vec3(Machine& machine, int index, const std::string& what);
/// From 0, or -1 for any name but x, y, z and w.
inline int axis_named(std::string_view name) {
  return name.size() == 1 && name[0] >= 'w' && name[0] <= 'z' ? (name[0] - 'x') & 3 : -1;
}
/// The turn about x, then y, then z.
Vector rotation_by_degrees(const glm::dvec3& degrees);

// References

void open_references(Machine& machine);
void push_component(Machine& machine, Entity entity, const Named& named, bool writable);
void push_resource(Machine& machine, const Named& named);
void push_given(Machine& machine, const Named& named, const void* value);
/// Checks the value, and then writes all of it.
void write_place(Machine& machine, const Place& place, int index);
/// Throws if it has gone.
const void* read_place(Machine& machine, const Place& place);

// Copies

/// As plain tables, vectors, numbers and strings.
void push_value(Machine& machine, const Shape& shape, const void* value);
/// A plain, writable copy of a reference, a vector or a table.
void push_copy(Machine& machine, int index);
/// The function `copy`.
int give_copy(Machine& machine);
/// Checks a Lua value, and overwrites the parts of `value` that it gives. It may throw after writing some.
void read_value(Machine& machine, int index, const Shape& shape, void* value);
/// The type's default, with the fields at `index` if that is not nil.
Value make_value(Machine& machine, int index, const Shape& shape);

}  // namespace orrery::script
