#pragma once

#include <array>
#include <chrono>
#include <filesystem>
#include <map>

#include "cli/session.hpp"

namespace orrery::cli {

/// `--watch`: reloads a session's game when its files have changed, and have then been left alone for a
/// moment. It goes by their names, so an editor may save by renaming.
class Watcher {
 public:
  /// It does nothing without `--watch`. Throws `UsageError` for a game that cannot be read again.
  Watcher(Session& session, const LoadedGame& game, const Arguments& arguments, const Console& console);

  /// Call it often, between ticks. True if the game was reloaded.
  bool look();

 private:
  using Clock = std::chrono::steady_clock;
  /// The file's size, its inode and the time of its last change. All are 0 if it is missing.
  using Stamp = std::array<std::int64_t, 4>;

  static Stamp stamp_of(const std::filesystem::path& file);
  /// These two are true if there is something new, and then put the next load off.
  bool note_changes();
  bool note_files_of(const Game& game);
  bool load();
  void refuse(const std::string& error);

  Session& session_;
  const Console& console_;
  std::function<Game()> make_;
  std::map<std::filesystem::path, Stamp> stamps_;
  Clock::time_point next_look_;
  std::optional<Clock::time_point> next_load_;
  bool has_new_data_ = false;  ///< A scene or a model has changed, which no fingerprint shows.
  bool is_behind_ = false;     ///< An edit was refused.
  std::string shown_error_;    ///< Since the last change.
};

}  // namespace orrery::cli
