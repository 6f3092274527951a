#pragma once

#include <cstddef>

#include <orrery/core/game.hpp>
#include <orrery/core/world_view.hpp>
#include <orrery/physics/character.hpp>
#include <orrery/physics/components.hpp>
#include <orrery/physics/contacts.hpp>
#include <orrery/physics/joint.hpp>
#include <orrery/physics/space.hpp>
#include <orrery/scene/components.hpp>

namespace orrery {

struct PhysicsOptions {
  /// Each tick is cut into the fewest equal steps that come at least this often, in a second.
  float step_rate = 60.0F;
};

/// Adds the system "physics" to the stage "physics". It simulates each entity that has a `Transform` and a
/// `Body` or a `Character`, and writes its `Transform` and `Velocity`. Writing the first yourself teleports
/// the body, and writing the second pushes it. Hulls and meshes need the `Assets` service.
///
/// It adds the hierarchy too. A body may have a parent, and is teleported when that moves. Only a fixed one
/// may be under an uneven scale, and only a fixed sensor under a body that moves.
///
/// A value that cannot be simulated, such as NaN or a zero scale, fails the tick and names the entity.
void add_physics(Game& game, const PhysicsOptions& options = {});

/// Whether the last tick left this entity's body moving: false once it sleeps, and where there is no body.
bool is_awake(const WorldView& world, Handle entity);

struct PhysicsUsage {
  std::size_t bodies = 0;  ///< In this world's solver, after the last tick.
  std::size_t joints = 0;  ///< Of those that hold.
  std::size_t shapes = 0;  ///< The different colliders that the game keeps for all its worlds.
};
PhysicsUsage physics_usage(const WorldView& world);

}  // namespace orrery
