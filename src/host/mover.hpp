#pragma once

#include <set>

#include <orrery/core/migrate.hpp>

#include "host/hosted.hpp"

namespace orrery::detail {

/// A `Migration` that also takes along what a host has put into a world, or keeps for it.
class Mover {
 public:
  Mover(const Game& game, DataLoss loss) : game_(game), loss_(loss), migration_(game, loss) {}

  World convert(const World& old) { return finish(old.game(), migration_.convert(old)); }
  World convert(const Snapshot& old) { return finish(old.game(), migration_.convert(old).fork()); }
  /// After the world that it waits for.
  Waiting convert(const Game& old_game, Waiting waiting);
  Message convert(const Game& old_game, Message message);

  std::vector<MigrationChange> changes() const;

 private:
  World finish(const Game& old_game, World world);
  void hold_assets(const Game& old_game, World& world);
  template <class Carrier>
  void convert_body(const Game& old_game, Carrier& carrier);
  /// Nothing unless the input is a `T`, or has been read from a store as one.
  template <class T>
  std::optional<T> read_as(const Value& input);
  std::optional<Value> convert_input(const Game& old_game, const Value& input);

  Game game_;
  DataLoss loss_;
  Migration migration_;
  std::set<std::string> dropped_inputs_;
};

}  // namespace orrery::detail
