#pragma once

/// Making a game from its files, and again when they change.

#include <array>
#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>

#include <orrery/core/function_ref.hpp>
#include <orrery/core/game.hpp>

namespace orrery::script {

/// A folder with a game.lua, or a Lua file.
bool names_game(const std::filesystem::path& path);
/// Each game that it makes has the same `Assets`, since a renderer keeps to one.
std::function<Game()> maker_of(const std::filesystem::path& path);

/// Makes a game again when its scripts' files have changed, and have then been left alone for a moment. It
/// goes by their names, so an editor may save by renaming.
class Watch {
 public:
  using Adopt = FunctionRef<void(const Game&)>;
  using Refuse = FunctionRef<void(const std::exception&)>;

  Watch(const Game& game, std::function<Game()> make);

  /// Call it often. True if `adopt` took a game in place of `current`. What that or the making throws goes to
  /// `refuse`, once for each change of the files.
  bool look(const Game& current, Adopt adopt, Refuse refuse);
  /// Offers a refused game again in a while, though no file has changed.
  void retry();

 private:
  using Clock = std::chrono::steady_clock;
  /// The file's size, its inode and the time of its last change. All are 0 if it is missing.
  using Stamp = std::array<std::int64_t, 4>;

  static Stamp stamp_of(const std::filesystem::path& file);
  /// These two are true if there is something new, and then put the next load off.
  bool note_changes();
  bool note_files_of(const Game& game);
  bool load(const Game& current, Adopt adopt, Refuse refuse);
  void report(const std::exception& error, Refuse refuse);

  std::function<Game()> make_;
  std::map<std::filesystem::path, Stamp> stamps_;
  Clock::time_point next_look_;
  std::optional<Clock::time_point> next_load_;
  bool has_new_data_ = false;  ///< A scene or a model has changed, which no fingerprint shows.
  bool is_behind_ = false;     ///< An edit was refused.
  std::string shown_error_;    ///< Since the last change.
};

}  // namespace orrery::script
