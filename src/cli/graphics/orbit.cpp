#include "cli/graphics/orbit.hpp"

#include <algorithm>

#include "render/orbiting.hpp"

namespace orrery::cli {
namespace {

/// From looking straight up to looking straight down.
constexpr float most_tilt = 2 * render::steepest_pitch / render::radians_a_height;
constexpr float most_zoom = 1000;

}  // namespace

void Orbit::turn(glm::vec2 drag) {
  turn_ = {turn_.x + drag.x, std::clamp(turn_.y + drag.y, -most_tilt, most_tilt)};
}

void Orbit::pan(glm::vec2 drag) { pan_ += distance_ * drag; }

void Orbit::zoom(float notches) {
  distance_ = std::clamp(distance_ * render::zoom_factor(notches), 1 / most_zoom, most_zoom);
}

Camera Orbit::applied_to(Camera camera) const { return render::orbited(camera, turn_, pan_, distance_); }

}  // namespace orrery::cli
