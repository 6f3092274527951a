#pragma once

/// What physics keeps in a world for itself.

#include <cstdint>

#include <orrery/physics/components.hpp>

namespace orrery::physics {

/// After each run of the system, exactly the entities in the solver have one.
struct BodyLink {
  std::uint32_t id = 0;
  bool awake = false;  ///< So that a solver that starts cold lets resting bodies rest.

  friend bool operator==(const BodyLink&, const BodyLink&) = default;
};

/// A resource: the gravity under which the sleeping bodies came to rest. Absent while that is the default.
struct AppliedGravity {
  glm::vec3 acceleration = Gravity{}.acceleration;
};

}  // namespace orrery::physics
