#pragma once

#include <orrery/core/world_view.hpp>

namespace orrery::detail {

/// A resource. It marks a scene that was made from a started world, and so already holds what the game's
/// start hooks spawn. A game comes to know it by reading such a scene.
struct AlreadyStarted {};

inline bool is_already_started(const WorldView& world) {
  return world.game().knows(type_of<AlreadyStarted>()) && world.try_resource<AlreadyStarted>() != nullptr;
}

}  // namespace orrery::detail
