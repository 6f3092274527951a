#pragma once

#include <optional>
#include <orrery/scene/components.hpp>

namespace orrery::editor {

/// Between the world and a picture of it on the screen, as the renderer draws it.
class Lens {
 public:
  struct Ray {
    glm::vec3 origin;
    glm::vec3 direction;

    /// Empty if the plane is behind it, or nearly along it.
    [[nodiscard]] std::optional<glm::vec3> meets(glm::vec3 on_plane, glm::vec3 normal) const;
  };

  Lens(const Camera& camera, glm::vec2 corner, glm::vec2 size);

  /// Empty for what is behind the camera.
  [[nodiscard]] std::optional<glm::vec2> to_screen(glm::vec3 point) const;
  [[nodiscard]] Ray ray(glm::vec2 on_screen) const;
  /// In metres, at that point's depth.
  [[nodiscard]] float pixel_size(glm::vec3 point) const;
  [[nodiscard]] glm::vec3 ahead() const { return ahead_; }

 private:
  Camera camera_;
  glm::vec2 centre_;
  float height_;
  glm::vec3 ahead_;
  glm::vec3 right_;
  glm::vec3 up_;
};

}  // namespace orrery::editor
