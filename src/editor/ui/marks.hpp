#pragma once

/// What is drawn over a picture, in the current window.

#include <span>

#include <orrery/core/world_view.hpp>

#include "editor/ui/extent.hpp"
#include "editor/ui/lens.hpp"

namespace orrery::editor {

/// A box around each that is alive, or a ring where it draws nothing. Hundreds get dots instead.
void outline(const WorldView& world, std::span<const Entity> entities, const Lens& lens);
/// It works out `extents` only while that is empty, so clear it when the world or the entities change.
void outline(const WorldView& world, std::span<const Entity> entities, const Lens& lens,
             std::vector<Extent>& extents);

/// Marks the lights and cameras, which a picture does not show. Returns the one under the pointer.
Entity mark_unseen(const WorldView& world, const Lens& lens);

/// The world's axes as the camera sees them, around a point of the screen.
void draw_compass(const Camera& camera, glm::vec2 centre);

}  // namespace orrery::editor
