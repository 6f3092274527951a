#pragma once

#include <limits>

#include <orrery/scene/components.hpp>

namespace orrery::cli {

/// Finds the nearest camera, looking down from one corner, that shows some balls whole in a 4:3 picture.
class Framing {
 public:
  void include(glm::vec3 centre, float radius);
  /// At least one ball must have been included.
  Camera camera() const;

 private:
  static constexpr float none = std::numeric_limits<float>::lowest();

  /// How far out the view's right, left, top and bottom planes must lie.
  glm::vec4 planes_{none};
  float depth_sum_ = 0;
  float balls_ = 0;
};

}  // namespace orrery::cli
