#pragma once

#include <optional>

#include <orrery/host/views.hpp>

#include "net/feed/belongings.hpp"
#include "net/feed/grid.hpp"

namespace orrery::protocol {

/// Works out which entities a player sees, from a game's `ViewLimits`.
class Sight {
 public:
  explicit Sight(const Game& game);

  /// Whether any entity can be hidden from this player, which is null for a spectator.
  bool limits(Entity player) const { return !limits_.rules.empty() || (grid_ && player); }
  bool limits_anyone() const { return !limits_.rules.empty() || grid_; }

  /// Every index of both snapshots is below `indices`.
  void follow(const Delta& delta, std::size_t indices);
  /// `seen` has that room. It gets indices that no entity has, too. `nearby` is the player's own, from this
  /// sight.
  void find(const Snapshot& world, const Belongings& belongings, Entity player, Nearby& nearby,
            IndexSet& seen);

  /// What the first rule that threw said, since the last call.
  std::string take_fault() { return std::exchange(fault_, {}); }

 private:
  void follow_own_places(const Delta& delta);
  void follow_transforms(const Delta& delta);
  bool ask(const ViewRule& rule, const Snapshot& world, Entity player, Entity entity);

  ViewLimits limits_;
  std::optional<Grid> grid_;
  std::vector<std::pair<std::uint32_t, bool>>
      axes_;                  ///< In the place: each one's offset, and if it is an f64.
  IndexSet in_trees_;         ///< Placed by their `WorldTransform`.
  std::vector<Query> ruled_;  ///< For each rule.
  std::string fault_;
};

}  // namespace orrery::protocol
