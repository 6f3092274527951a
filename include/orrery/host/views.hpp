#pragma once

/// What each player sees of a world. `TypeNotes::seen_by` says which types they get, and this which entities.

#include <functional>
#include <optional>
#include <vector>

#include <orrery/core/world.hpp>

namespace orrery {

/// Gives an entity, and all that is under it, to a player. A player also owns its own entity and all that is
/// under that. The nearest `OwnedBy` or `PlayerSeat` on the way up decides.
struct OwnedBy {
  Entity player;
};

/// The entity of the player who owns this one, or null.
Entity owner_of(const WorldView& world, Entity entity);

/// Hides an entity that has the component, and all that is under it, from those for whom `sees` is false.
struct ViewRule {
  const Type* component = nullptr;
  /// `player` is null for a spectator. It is asked at each update, on any thread. One that throws hides.
  std::function<bool(const WorldView&, Entity player, Entity entity)> sees;
};

struct ViewLimits {
  /// A player sees what is no further than this from its entity, all that it owns, and all that has no place.
  /// It does not limit a spectator. A player that has no place sees nothing else that has one.
  std::optional<float> distance = {};
  /// The component whose first two or three floats are an entity's place. Null stands for the position of its
  /// `WorldTransform`, or else of its `Transform`.
  const Type* place = nullptr;
  std::vector<ViewRule> rules = {};
};

/// Throws `Code::invalid_argument` for a distance that is not above 0, or a place without two floats.
void set_view_distance(Game& game, float distance, const Type* place = nullptr);
void add_view_rule(Game& game, ViewRule rule);
ViewLimits view_limits_of(const Game& game);

}  // namespace orrery
