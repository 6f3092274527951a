#pragma once

#include <glm/vec2.hpp>

#include <orrery/scene/components.hpp>

namespace orrery::cli {

/// How far the user has turned, moved and zoomed the view, from whatever camera each world has.
class Orbit {
 public:
  /// `drag` is in heights of the view, to the right and down.
  void turn(glm::vec2 drag);
  void pan(glm::vec2 drag);
  void zoom(float notches);

  Camera applied_to(Camera camera) const;

  friend bool operator==(const Orbit&, const Orbit&) = default;

 private:
  float distance_ = 1;
  glm::vec2 turn_{0.0F};
  glm::vec2 pan_{0.0F};  ///< In heights of the world's own view.
};

}  // namespace orrery::cli
