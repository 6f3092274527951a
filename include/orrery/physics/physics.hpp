#pragma once

#include <orrery/core/game.hpp>
#include <orrery/core/world_view.hpp>
#include <orrery/physics/components.hpp>
#include <orrery/scene/components.hpp>

namespace orrery {

/// Adds the system "physics" to the stage "physics". It simulates each entity that has a `Body` and a
/// `Transform`, in equal steps of at most 1/60 s, and writes its `Transform` and `Velocity`. Writing the
/// first yourself teleports the body, and writing the second pushes it. Hulls need the `Assets` service.
/// It adds the hierarchy too. A body may have a parent, and is teleported when that moves, but it may not be
/// under a body that moves, and only a fixed one may be under an uneven scale.
///
/// A value that cannot be simulated, such as NaN or a zero scale, fails the tick and names the entity.
void add_physics(Game& game);

/// Whether the last tick left this entity's body moving: false once it sleeps, and where there is no body.
bool is_awake(const WorldView& world, Handle entity);

}  // namespace orrery
