#pragma once

/// Parents and children. `Parent` may be written like any component, and a parent may be despawned like any
/// entity: `update_hierarchy` puts the rest right, and `add_hierarchy` has every tick end with it.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <orrery/core/world.hpp>
#include <orrery/scene/components.hpp>

namespace orrery {

/// Adds the system "hierarchy" in a stage of that name, after "physics". A world with no `Parent` pays next
/// to nothing. A second call does nothing. `add_physics` calls it too.
void add_hierarchy(Game& game);
/// Adds one more such system, for a game that needs the result earlier in the tick.
SystemOptions add_hierarchy_update(Game& game, std::string name);

/// Despawns the descendants of dead parents, drops each `Parent` that is null, and brings `Children` and
/// `WorldTransform` up to date. It visits only what changed after `since`, a snapshot from when they last
/// were. Throws if an entity is its own ancestor. Not inside a loop or a tick.
void update_hierarchy(World& world, const Snapshot& since = {});

/// What stays as it is when an entity changes parents.
enum class Keep : std::uint8_t {
  transform,   ///< The entity jumps to the same place in its new parent's space.
  world_pose,  ///< Its `Transform` is rewritten so that it does not move.
};

/// Updates `Children` at once. Throws, and changes nothing, if `parent` is `child` or is under it.
void set_parent(World& world, Handle child, Handle parent, Keep keep = Keep::transform);
/// Makes an entity a root.
void detach(World& world, Handle child, Keep keep = Keep::world_pose);
/// Despawns an entity and its descendants at once. A `Parent` that was written directly since the last update
/// is seen at the next, and its entity goes then.
void despawn_tree(World& world, Handle root);

/// Null for a root, and where the parent has died.
Entity parent_of(const WorldView& world, Handle child);
/// The roots, each once, and then all that is under them, parents first. It reads every `Parent` in the
/// world, so it needs no update; `Children` is the quick way.
std::vector<Entity> with_descendants(const WorldView& world, std::span<const Entity> roots);
/// As `copy`, for the entities that `with_descendants` lists, in that order. A copy whose parent stays
/// behind in another world becomes a root with the same world pose.
std::vector<Handle> copy_trees(std::span<const Entity> roots, const WorldView& from, World& to);

/// The lowest entity whose `Name` ends the path, and whose nearest ancestors have the names before it:
/// "Bulb" or "Lamp/Bulb". With `under`, only its descendants count. Null if there is none. It reads every
/// `Name`, so keep the result.
Entity find_named(const WorldView& world, std::string_view path, Handle under = {});
/// "Street/Lamp/Bulb", with the id of any entity that has no name.
std::string path_of(const WorldView& world, Handle entity);

}  // namespace orrery
