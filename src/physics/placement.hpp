#pragma once

/// Bodies that have a parent. The solver knows the world's space alone.

#include <orrery/core/world.hpp>

#include "physics/state.hpp"

namespace orrery::physics {

bool has_child_bodies(const World& world);
/// A system: brings each `BodyPlacement` up to date. Throws for one that the solver cannot take.
void place_children(World& world, Changes<WorldTransform> matrices, Changes<Body> bodies,
                    Changes<Character> characters, Changes<BodyPlacement> placements);
/// Writes a body's position and rotation in the world's space.
void write_pose(World& world, Entity entity, const glm::vec3& position, const glm::quat& rotation);

}  // namespace orrery::physics
