#pragma once

#include <list>

#include "host/mover.hpp"
#include "store/format/steps.hpp"

namespace orrery::store {

/// A stored world in a game that can run it.
struct Revived {
  World world;
  detail::Waiting waiting;
  bool migrated = false;
};

/// The same state in a game that has the same types, or takes them. Throws `Code::type_conflict`.
Snapshot in_game(const Game& game, const Snapshot& stored);

/// Takes stored worlds to their games, and migrates those that other rules stored.
class Reviver {
 public:
  Reviver(std::string store, DataLoss loss) : store_(std::move(store)), loss_(loss) {}

  static bool needs_migration(const Game& stored, const Game& game);
  Revived revive(const std::string& name, const Snapshot& state, ByteView waiting, const Game& game);
  /// One that cannot be converted stays as it is.
  Message revive(const Message& message, const Game& stored, const Game& game);
  /// What the migrations have met since the last call, each thing once.
  std::vector<MigrationChange> new_changes();

 private:
  detail::Mover& mover_to(const Game& game);

  std::string store_;
  DataLoss loss_;
  std::list<std::pair<Game, detail::Mover>> movers_;
  std::vector<MigrationChange> told_;
};

}  // namespace orrery::store
