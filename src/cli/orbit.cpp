#include "cli/orbit.hpp"

#include <algorithm>
#include <cmath>

namespace orrery::cli {
namespace {

constexpr float radians_a_height = 3;
constexpr float steepest = 1.55F;
constexpr float zoom_a_notch = 1.15F;
constexpr float most_zoom = 1000;

}  // namespace

void Orbit::turn(glm::vec2 drag) {
  yaw_ -= radians_a_height * drag.x;
  pitch_ = std::clamp(pitch_ + radians_a_height * drag.y, -2 * steepest, 2 * steepest);
}

void Orbit::pan(glm::vec2 drag) { shift_ += distance_ * glm::vec2{-drag.x, drag.y}; }

void Orbit::zoom(float notches) {
  distance_ = std::clamp(distance_ * std::pow(zoom_a_notch, -notches), 1 / most_zoom, most_zoom);
}

Camera Orbit::applied_to(Camera camera) const {
  const glm::vec3 own = camera.eye - camera.target;
  const float distance = glm::length(own);
  const float yaw = std::atan2(own.x, own.z) + yaw_;
  const float pitch = std::clamp(std::atan2(own.y, std::hypot(own.x, own.z)) + pitch_, -steepest, steepest);
  const glm::vec3 back{std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch)};
  const glm::vec3 right{std::cos(yaw), 0, -std::sin(yaw)};
  const float height = camera.orthographic_height > 0
                           ? camera.orthographic_height
                           : 2 * distance * std::tan(glm::radians(camera.fov_degrees) / 2);
  camera.target += height * (shift_.x * right + shift_.y * glm::cross(back, right));
  camera.eye = camera.target + back * distance * distance_;
  camera.orthographic_height *= distance_;
  return camera;
}

}  // namespace orrery::cli
