#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <typeindex>

namespace orrery {

/// An id that means something only in its own world. This is what components store.
/// The default value refers to nothing.
struct Entity {
  std::uint32_t index = 0;
  std::uint32_t generation = 0;

  explicit constexpr operator bool() const { return generation != 0; }
  constexpr std::uint64_t bits() const { return std::uint64_t{generation} << 32 | index; }
  friend constexpr auto operator<=>(const Entity&, const Entity&) = default;
};

/// An `Entity` and the lineage of its world, so that an unrelated world can refuse it.
/// A bare `Entity` converts to a handle that any world accepts.
struct Handle : Entity {
  std::uint64_t lineage = 0;

  constexpr Handle() = default;
  constexpr Handle(Entity entity, std::uint64_t world_lineage = 0) : Entity(entity), lineage(world_lineage) {}
};

/// "12v3" for index 12, generation 3.
std::string to_string(Entity entity);

}  // namespace orrery

template <>
struct std::hash<orrery::Entity> {
  std::size_t operator()(orrery::Entity entity) const noexcept { return entity.bits(); }
};
