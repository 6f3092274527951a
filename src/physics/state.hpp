#pragma once

/// What physics keeps in a world for itself.

#include <cstdint>

#include <orrery/physics/components.hpp>
#include <orrery/scene/components.hpp>

namespace orrery::physics {

/// After each run of the system, exactly the entities in the solver have one.
struct BodyLink {
  std::uint32_t id = 0;
  bool awake = false;  ///< So that a solver that starts cold lets resting bodies rest.

  friend bool operator==(const BodyLink&, const BodyLink&) = default;
};

/// A body that has a parent, in the world's space. The way to its `Transform` and back rounds, so the
/// solver's own pose is kept, and stands for as long as the `WorldTransform` is the one that it led to.
struct Placement {
  Transform pose;
  glm::mat4x3 source{1.0F};
  Motion motion = Motion::fixed;  ///< That for which its ancestors were checked.
};

/// A resource: the gravity under which the sleeping bodies came to rest. Absent while that is the default.
struct AppliedGravity {
  glm::vec3 acceleration = Gravity{}.acceleration;
};

}  // namespace orrery::physics
