#pragma once

/// Where things are in the world. What takes a world reads each ancestor, so it is right at any moment, at
/// the cost of a step for each. `WorldTransform` is the quick way, and is as new as the last tick.

#include <orrery/core/world_view.hpp>
#include <orrery/scene/components.hpp>

namespace orrery {

glm::mat4x3 to_matrix(const Transform& transform);
/// Loses any shear, which arises when a parent with an uneven scale has a rotated child. A mirror image gets
/// a negative x scale.
Transform to_transform(const glm::mat4x3& matrix);
/// Applies `inner` first.
glm::mat4x3 combine(const glm::mat4x3& outer, const glm::mat4x3& inner);
/// Not finite for a matrix that flattens space.
glm::mat4x3 invert(const glm::mat4x3& matrix);

/// From an entity's space to the world's. An entity with no `Transform` has its parent's space.
glm::mat4x3 world_matrix(const WorldView& world, Handle entity);
/// From the space that an entity's `Transform` is in to the world's.
glm::mat4x3 parent_matrix(const WorldView& world, Handle entity);

/// In the world's space: that of the lowest entity with an active one, or else the resource, or the default.
Camera active_camera(const WorldView& world);
Light active_light(const WorldView& world);

}  // namespace orrery
