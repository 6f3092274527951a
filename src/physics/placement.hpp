#pragma once

/// Bodies that have a parent. The solver knows the world's space alone.

#include <orrery/core/world.hpp>

#include "physics/state.hpp"

namespace orrery::physics {

/// Whether `place_children` has anything to do.
bool has_child_bodies(const World& world);
/// Brings each `Placement` up to date with its `WorldTransform`. Throws for one that the solver cannot take.
void place_children(World& world);
/// Lets the solver change a body's position and rotation in the world's space.
void edit_pose(World& world, Entity entity, FunctionRef<void(Transform&)> move);

}  // namespace orrery::physics
