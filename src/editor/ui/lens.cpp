#include "editor/ui/lens.hpp"

#include <cmath>

namespace orrery::editor {

std::optional<glm::vec3> Lens::Ray::meets(glm::vec3 on_plane, glm::vec3 normal) const {
  const float slope = glm::dot(direction, normal);
  if (std::abs(slope) < 0.01F) return std::nullopt;
  const float distance = glm::dot(on_plane - origin, normal) / slope;
  return distance > 0 ? std::optional{origin + distance * direction} : std::nullopt;
}

Lens::Lens(const Camera& camera, glm::vec2 corner, glm::vec2 size)
    : camera_{camera},
      centre_{corner + size / 2.0F},
      height_{size.y},
      ahead_{glm::normalize(camera.target - camera.eye)},
      right_{std::hypot(ahead_.x, ahead_.z) < 1e-4F ? glm::cross(ahead_, {0, 0, -1})
                                                    : glm::normalize(glm::cross(ahead_, {0, 1, 0}))},
      up_{glm::cross(right_, ahead_)} {}

float Lens::pixel_size(glm::vec3 point) const {
  if (camera_.orthographic_height > 0) return camera_.orthographic_height / height_;
  return 2 * glm::dot(point - camera_.eye, ahead_) * std::tan(glm::radians(camera_.fov_degrees) / 2) /
         height_;
}

std::optional<glm::vec2> Lens::to_screen(glm::vec3 point) const {
  const glm::vec3 way = point - camera_.eye;
  if (!(glm::dot(way, ahead_) > 0.01F * glm::distance(camera_.eye, camera_.target))) return std::nullopt;
  return centre_ + glm::vec2{glm::dot(way, right_), -glm::dot(way, up_)} / pixel_size(point);
}

Lens::Ray Lens::ray(glm::vec2 on_screen) const {
  const glm::vec2 offset = (on_screen - centre_) * pixel_size(camera_.eye + ahead_);
  const glm::vec3 aside = offset.x * right_ - offset.y * up_;
  if (camera_.orthographic_height > 0) return {camera_.eye + aside, ahead_};
  return {camera_.eye, glm::normalize(ahead_ + aside)};
}

}  // namespace orrery::editor
