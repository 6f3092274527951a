#pragma once

#include <limits>
#include <optional>

#include <orrery/core/world_view.hpp>
#include <orrery/scene/components.hpp>

namespace orrery::scene {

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

bool has_camera(const WorldView& world);
/// One that shows all that a world draws, unless it has a camera of its own or draws nothing. The game must
/// have `Assets`. Throws if a model cannot be had.
std::optional<Camera> missing_camera(const WorldView& world);
/// The same, but leaves what is wrong with the world for the renderer to report.
std::optional<Camera> try_missing_camera(const WorldView& world);

}  // namespace orrery::scene
