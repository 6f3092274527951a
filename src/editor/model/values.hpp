#pragma once

/// Reading and writing a component or, for a null entity, a resource.

#include <algorithm>
#include <cmath>

#include <orrery/scene/scene.hpp>

#include "core/schema/lifecycle.hpp"

namespace orrery::editor {

inline const void* find_value(const WorldView& world, Entity entity, const Type& type) {
  return entity ? world.try_get(entity, type) : world.try_resource(type);
}

inline void put(World& world, Entity entity, Value value) {
  entity ? world.set(entity, std::move(value)) : world.set_resource(value);
}

inline void take_away(World& world, Entity entity, const Type& type) {
  entity ? world.remove(entity, type) : world.remove_resource(type);
}

/// A null `json` removes it.
inline void put_unknown(World& world, Entity entity, std::string_view name, const std::string* json) {
  const Type& holder = type_of<UnknownComponents>();
  Value value{holder, find_value(world, entity, holder)};
  auto& kept = static_cast<UnknownComponents*>(value.data())->components;
  std::erase_if(kept, [&](const UnknownComponent& unknown) { return unknown.name == name; });
  if (json)
    kept.insert(std::ranges::lower_bound(kept, name, {}, &UnknownComponent::name),
                {std::string{name}, *json});
  kept.empty() ? take_away(world, entity, holder) : put(world, entity, std::move(value));
}

/// Overwrites a live value.
inline void assign(const Type& type, void* to, const void* from) {
  Value copy{type, from};
  detail::destroy_values(type, to);
  detail::move_value(type, to, copy.data());
}

inline void require_finite(const Transform& pose) {
  const glm::quat& turn = pose.rotation;
  const glm::vec3 sums = pose.position * 0.0F + pose.scale * 0.0F;  // Not a number, unless all are finite.
  if (std::isfinite(sums.x + sums.y + sums.z + turn.x + turn.y + turn.z + turn.w)) return;
  throw Error{Code::invalid_argument,
              "the Transform would not be finite; check the numbers, and that no parent has a scale of 0"};
}

}  // namespace orrery::editor
