#pragma once

#include <orrery/core/snapshot.hpp>
#include <orrery/scene/components.hpp>

namespace orrery::render {

/// A matrix in the terms of an `Instance`.
struct ShearedPose {
  Transform pose;
  glm::vec3 shear{0.0F};
};
ShearedPose to_pose(const glm::mat4x3& matrix);

/// Tells a teleport, which must not be shown on its way, from motion.
class Jumps {
 public:
  /// `has_velocities` is whether the game knows `orrery::Velocity`.
  Jumps(const Snapshot& before, const Snapshot& after, bool has_velocities);

  /// False for most moves, at the cost of no look-up.
  static bool may_be_one(const Transform& from, const Transform& to) {
    const glm::vec3 way = to.position - from.position;
    const float allowed = slack_with_velocity * size_of(to);
    return glm::dot(way, way) > allowed * allowed;
  }
  /// Whether an entity went further in its parent's space than its speed explains.
  [[nodiscard]] bool is_one(Entity entity, const Transform& from, const Transform& to) const;
  /// The same for the entity or any of its ancestors.
  [[nodiscard]] bool carries(Entity entity) const;

 private:
  // How far an entity may go beyond that, in its own sizes.
  static constexpr float slack_with_velocity = 0.25F;
  static constexpr float slack_without_velocity = 10;

  static float size_of(const Transform& transform) {
    const glm::vec3 scale = glm::abs(transform.scale);
    return glm::max(scale.x, glm::max(scale.y, scale.z));
  }

  const Snapshot& before_;
  const Snapshot& after_;
  bool has_velocities_;
  float seconds_;
};

}  // namespace orrery::render
