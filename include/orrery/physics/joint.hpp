#pragma once

#include <cstdint>
#include <optional>

#include <glm/gtc/quaternion.hpp>
#include <glm/vec3.hpp>

#include <orrery/core/entity.hpp>

namespace orrery {

enum class JointKind : std::uint8_t {
  fixed,     ///< The two move as one.
  hinge,     ///< `body` turns about `axis` through `anchor`.
  distance,  ///< `anchor` and `other_anchor` stay between `min` and `max` apart.
};

/// Where a joint's `other` is when the joint is at rest: from its `body`, along that one's axes, in metres.
struct JointRest {
  glm::vec3 position{0.0F};
  glm::quat rotation = glm::quat::wxyz(1.0F, 0.0F, 0.0F, 0.0F);

  friend bool operator==(const JointRest&, const JointRest&) = default;
};

/// Joins two bodies. It may be on any entity, and holds while both have a body.
struct Joint {
  JointKind kind = JointKind::fixed;
  Entity body{};
  Entity other{};
  glm::vec3 anchor{0.0F};            ///< In the space of `body`, and so scaled with it.
  glm::vec3 axis{0.0F, 1.0F, 0.0F};  ///< For a hinge, along the axes of `body`.
  glm::vec3 other_anchor{0.0F};      ///< For a distance, in the space of `other`.
  /// For a hinge, the angles from rest, from -π to 0 and from 0 to π; without them it turns freely. For a
  /// distance, the lengths; one that is absent is the length at rest, so `min = 0` makes a rope.
  std::optional<float> min{};
  std::optional<float> max{};
  bool collide = false;  ///< Whether the two still collide with each other.
  /// Where this is absent, or `body` or `other` alone was edited, physics takes it from how the two stand.
  std::optional<JointRest> rest{};
};

}  // namespace orrery
