#include "motion.hpp"

#include <orrery/render/view.hpp>
#include <orrery/scene/hierarchy.hpp>
#include <orrery/scene/transforms.hpp>

namespace orrery::render {
namespace {

/// Bounds the cost for each entity of a very deep chain.
constexpr int most_ancestors = 64;

}  // namespace

ShearedPose to_pose(const glm::mat4x3& matrix) {
  // That rotation keeps the x axis and the xy plane, so what is left is a triangular matrix.
  const glm::quat rotation = to_transform(matrix).rotation;
  const glm::mat3 rest = glm::transpose(glm::mat3_cast(rotation)) * glm::mat3{matrix};
  const glm::vec3 shear{rest[1][0], rest[2][0], rest[2][1]};
  const glm::vec3 rounding = 1e-5F * glm::abs(glm::vec3{rest[1][1], rest[2][2], rest[2][2]});
  const bool is_square = glm::all(glm::lessThanEqual(glm::abs(shear), rounding));
  return {{matrix[3], rotation, {rest[0][0], rest[1][1], rest[2][2]}}, is_square ? glm::vec3{0} : shear};
}

Jumps::Jumps(const Snapshot& before, const Snapshot& after, bool has_velocities)
    : before_{before},
      after_{after},
      has_velocities_{has_velocities},
      seconds_{static_cast<float>(static_cast<double>(after.tick() - before.tick()) / after.tick_rate())} {}

bool Jumps::is_one(Entity entity, const Transform& from, const Transform& to) const {
  if (!may_be_one(from, to)) return false;
  const float way = glm::distance(from.position, to.position);
  const Velocity* velocity = has_velocities_ ? after_.try_get<Velocity>(entity) : nullptr;
  if (velocity == nullptr) return way > slack_without_velocity * size_of(to);
  const Velocity* earlier = before_.try_get<Velocity>(entity);
  const float speed = std::max(glm::length(velocity->linear), earlier ? glm::length(earlier->linear) : 0);
  return way > 2 * speed * seconds_ + slack_with_velocity * size_of(to);
}

bool Jumps::carries(Entity entity) const {
  for (int level = 0; entity && level <= most_ancestors; ++level, entity = parent_of(after_, entity)) {
    const auto* from = before_.try_get<Transform>(entity);
    const auto* to = after_.try_get<Transform>(entity);
    if (from && to ? is_one(entity, *from, *to) : from != to) return true;
  }
  return false;
}

}  // namespace orrery::render

orrery::Camera orrery::between(const Camera& from, Camera to, float blend) {
  const float way = std::max(glm::distance(from.eye, to.eye), glm::distance(from.target, to.target));
  if (blend >= 1 || !(2 * way < glm::distance(to.eye, to.target))) return to;
  to.eye = glm::mix(from.eye, to.eye, blend);
  to.target = glm::mix(from.target, to.target, blend);
  return to;
}
