#pragma once

#include <orrery/scene/hierarchy.hpp>

namespace orrery::scene {

[[noreturn]] void refuse_circle(Entity entity);

/// Calls `visit` on each live ancestor, nearest first, until it returns false. Throws for a circle.
template <class Visit>
void each_ancestor(const WorldView& world, Handle entity, Visit visit) {
  std::size_t steps = 0;
  for (Entity above = parent_of(world, entity); above && visit(above); above = parent_of(world, above)) {
    if (++steps > world.size()) refuse_circle(above);
  }
}

/// These edit the parent's `Children` alone, and do nothing where it is already so.
void enlist(World& world, Entity child, Entity parent);
void unlist(World& world, Entity child, Entity parent);

/// Despawns these and, as far as `Children` tells, their descendants.
void despawn_with_descendants(World& world, std::vector<Entity> entities);

/// `update_hierarchy` for entities that were just spawned, also in mid-tick. Inside a loop, where they do not
/// exist yet, it does nothing.
void link_new(World& world, std::span<const Entity> entities);

}  // namespace orrery::scene
