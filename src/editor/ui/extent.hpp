#pragma once

/// How much room entities take. It goes by their models' boxes, and passes over a model that cannot be had.

#include <optional>
#include <span>

#include <orrery/core/world_view.hpp>
#include <orrery/scene/model.hpp>

#include "editor/ui/lens.hpp"

namespace orrery::editor {

/// A box along an entity's own axes.
struct Extent {
  /// Bit 0 of the number chooses the side in x, bit 1 in y and bit 2 in z. In the world's space.
  [[nodiscard]] glm::vec3 corner(int number) const;
  /// Where a ray enters it.
  [[nodiscard]] std::optional<glm::vec3> entry(const Lens::Ray& ray) const;

  glm::mat4x3 to_world{1.0F};
  Bounds bounds;  ///< A point at the origin, if nothing is drawn.
};

/// Of what the entity and its descendants draw.
Extent extent_of(const WorldView& world, Entity entity);

/// The camera, moved so that it shows these entities or, with none, all that the world draws.
Camera framed(Camera camera, const WorldView& world, std::span<const Entity> entities);

}  // namespace orrery::editor
