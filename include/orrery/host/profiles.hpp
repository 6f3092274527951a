#pragma once

/// A player's profile is some components of its entity, which a server keeps between rooms. The entity has
/// them before the join hooks run, and they are saved after the leave hooks. One room at a time holds a
/// profile, and there it is as durable as the rest of the world.

#include <vector>

#include <orrery/core/migrate.hpp>
#include <orrery/core/world.hpp>

namespace orrery {

/// Lets the game's worlds take players. Throws `Code::invalid_argument` for a type that holds an entity or is
/// unsaved.
void add_profile(Game& game, const Type& type);
template <class T>
void add_profile(Game& game) {
  add_profile(game, detail::component_type<T>());
}
/// In the order of their names.
std::vector<const Type*> profile_types_of(const Game& game);

/// The player's profile, with a description of its types. Empty if the game has none.
Bytes profile_of(const WorldView& world, Entity player);
/// A profile that any version of the game saved, as `Migration` takes it to this one, for `player_joins`.
/// An empty one stays empty, and stands for the defaults.
Bytes migrate_profile(const Game& game, ByteView stored, DataLoss loss = DataLoss::refuse);

}  // namespace orrery
