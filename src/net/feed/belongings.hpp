#pragma once

#include <set>
#include <span>

#include <orrery/core/delta.hpp>

namespace orrery::protocol {

/// Follows what is under what, and what each player owns. It reads `Parent`, since `Children` may lag.
class Belongings {
 public:
  void follow(const Delta& delta);

  /// In order, and with the player itself.
  std::span<const Entity> of(Entity player) const;
  /// Calls `visit` for the root and what is under it. False from it leaves out what is under that one.
  void descend(Entity root, FunctionRef<bool(Entity)> visit) const;

 private:
  void find_owners(const Snapshot& world);

  std::set<std::pair<Entity, Entity>> children_;  ///< Parent, child.
  std::vector<Entity> owners_;                    ///< In order.
  std::vector<Entity> owned_;                     ///< Beside them.
};

}  // namespace orrery::protocol
