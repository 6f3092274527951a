#pragma once

/// How the mouse moves a camera, in the viewer and in the editor.

#include <algorithm>
#include <cmath>
#include <glm/vec2.hpp>
#include <orrery/scene/components.hpp>

namespace orrery::render {

inline constexpr float radians_a_height = 3;
inline constexpr float steepest_pitch = 1.55F;

/// What these notches of the wheel multiply a camera's distance by.
inline float zoom_factor(float notches) { return std::pow(1.15F, -notches); }

/// `turn` and `pan` are drags, in heights of the camera's view, to the right and down. `zoom` multiplies its
/// distance.
inline Camera orbited(Camera camera, glm::vec2 turn, glm::vec2 pan, float zoom) {
  const glm::vec3 own = camera.eye - camera.target;
  const float distance = glm::length(own);
  const float yaw = std::atan2(own.x, own.z) - radians_a_height * turn.x;
  const float pitch = std::clamp(std::atan2(own.y, std::hypot(own.x, own.z)) + radians_a_height * turn.y,
                                 -steepest_pitch, steepest_pitch);
  const glm::vec3 back{std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch)};
  const glm::vec3 right{std::cos(yaw), 0, -std::sin(yaw)};
  const float height = camera.orthographic_height > 0
                           ? camera.orthographic_height
                           : 2 * distance * std::tan(glm::radians(camera.fov_degrees) / 2);
  camera.target += height * (pan.y * glm::cross(back, right) - pan.x * right);
  camera.eye = camera.target + back * distance * zoom;
  camera.orthographic_height *= zoom;
  return camera;
}

}  // namespace orrery::render
