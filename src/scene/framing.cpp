#include "scene/framing.hpp"

#include <algorithm>
#include <cmath>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <orrery/core/error.hpp>
#include <orrery/scene/inspect.hpp>

namespace orrery::scene {
namespace {

constexpr float fov_degrees = 30;
/// Half the view's height and width at a distance of one. The first is tan(15°).
constexpr float half_height = 0.26794919F;
constexpr float half_width = half_height * 4 / 3;
/// A little more than the secant of either half angle, so that a ball stays inside a slanted plane.
constexpr float margin = 1.07F;

// The camera's axes. It looks down by about 37°.
constexpr glm::vec3 right{0.8F, 0, -0.6F};
constexpr glm::vec3 up{-0.36F, 0.8F, -0.48F};
constexpr glm::vec3 back{0.48F, 0.6F, 0.64F};

}  // namespace

void Framing::include(glm::vec3 centre, float radius) {
  const float x = glm::dot(centre, right);
  const float y = glm::dot(centre, up);
  const float depth = glm::dot(centre, back);
  const glm::vec4 slopes{half_width, half_width, half_height, half_height};
  planes_ = glm::max(planes_, glm::vec4{x, -x, y, -y} + slopes * depth + margin * radius);
  depth_sum_ += depth;
  ++balls_;
}

Camera Framing::camera() const {
  const glm::vec3 middle = (right * (planes_[0] - planes_[1]) + up * (planes_[2] - planes_[3])) / 2.0F;
  const float depth =
      std::max((planes_[0] + planes_[1]) / half_width, (planes_[2] + planes_[3]) / half_height) / 2;
  return {middle + back * depth, middle + back * (depth_sum_ / balls_), fov_degrees};
}

bool has_camera(const WorldView& world) {
  // A game may have a type of its own by that name.
  if (!world.game().knows(type_of<Camera>())) return false;
  bool has_one = world.try_resource<Camera>() != nullptr;
  world.each([&](const Camera& camera) { has_one |= camera.active; });
  return has_one;
}

std::optional<Camera> missing_camera(const WorldView& world) {
  if (has_camera(world)) return std::nullopt;
  const Bounds bounds = inspect(world, *world.game().service<Assets>()).bounds;
  const float room = 0.03F * glm::length(bounds.size());
  if (room == 0 || !std::isfinite(room)) return std::nullopt;
  Framing framing;
  for (int corner = 0; corner < 8; ++corner) {
    framing.include(glm::mix(bounds.min, bounds.max, glm::bvec3{corner & 1, corner & 2, corner & 4}), room);
  }
  return framing.camera();
}

std::optional<Camera> try_missing_camera(const WorldView& world) try {
  return missing_camera(world);
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace orrery::scene
