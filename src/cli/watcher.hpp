#pragma once

#include <optional>

#include "cli/session.hpp"
#include "script/game_files.hpp"

namespace orrery::cli {

/// `--watch`: reloads a session's game when its files have changed.
class Watcher {
 public:
  /// It does nothing without `--watch`. Throws `UsageError` for a game that cannot be read again.
  Watcher(Session& session, const LoadedGame& game, const Arguments& arguments, const Console& console);

  /// Call it often, between ticks. True if the game was reloaded.
  bool look();

 private:
  Session& session_;
  const Console& console_;
  std::optional<script::Watch> watch_;
};

}  // namespace orrery::cli
