#include "cli/watcher.hpp"

#include <sys/stat.h>

#include <algorithm>

#include <orrery/script/script.hpp>

#include "cli/warnings.hpp"

namespace orrery::cli {
namespace {

using namespace std::chrono_literals;

constexpr auto look_period = 50ms;
constexpr auto quiet_time = 250ms;
/// A file that is missing or empty is most likely in the middle of being saved.
constexpr auto quiet_time_without_file = 1500ms;
/// What mends a game that does not load may be a file that it has never read.
constexpr auto retry_period = 2s;

}  // namespace

Watcher::Watcher(Session& session, const LoadedGame& game, const Arguments& arguments, const Console& console)
    : session_(session), console_(console) {
  if (!arguments.watch) return;
  if (scripts_of(game.game).empty())
    throw UsageError{"--watch needs a Lua script, and " + game.description + " has none"};
  if (!game.make)
    throw UsageError{"--watch must make the game again. Give orrery::main a function that does"};
  make_ = game.make;
  note_files_of(game.game);
}

Watcher::Stamp Watcher::stamp_of(const std::filesystem::path& file) {
  struct stat facts{};
  if (stat(file.c_str(), &facts) != 0) return {};
  return {facts.st_size, static_cast<std::int64_t>(facts.st_ino), facts.st_ctim.tv_sec,
          facts.st_ctim.tv_nsec};
}

bool Watcher::note_changes() {
  std::optional<Clock::duration> wait;
  for (auto& [file, stamp] : stamps_) {
    const Stamp now = stamp_of(file);
    if (std::exchange(stamp, now) == now) continue;
    has_new_data_ |= file.extension() != ".lua";
    wait = std::max<Clock::duration>(wait.value_or(0s), now[0] == 0 ? quiet_time_without_file : quiet_time);
  }
  if (!wait) return false;
  next_load_ = Clock::now() + *wait;
  shown_error_.clear();
  return true;
}

bool Watcher::note_files_of(const Game& game) {
  const std::size_t known = stamps_.size();
  for (const Script& script : scripts_of(game)) {
    for (const std::filesystem::path& file : script.files) stamps_.try_emplace(file, stamp_of(file));
  }
  // A file may have been edited between being read and being stamped, so it is read once more.
  if (stamps_.size() > known) next_load_ = Clock::now() + quiet_time;
  return stamps_.size() > known;
}

bool Watcher::look() {
  if (!make_ || Clock::now() < next_look_) return false;
  next_look_ = Clock::now() + look_period;
  if (note_changes() || !next_load_ || Clock::now() < *next_load_) return false;
  next_load_.reset();
  return load();
}

bool Watcher::load() {
  std::optional<Game> game;
  try {
    game = make_();
  } catch (const std::exception& error) {
    if (note_changes()) return false;
    next_load_ = Clock::now() + retry_period;
    refuse(error.what());
    return false;
  }
  if (note_changes() || note_files_of(*game)) return false;
  if (!has_new_data_ && !is_behind_ && rules_of(*game) == rules_of(session_.game())) return false;
  try {
    show_warnings(*game, console_);
    session_.reload(*game, console_);
  } catch (const std::exception& error) {
    refuse(error.what());
    return false;
  }
  has_new_data_ = is_behind_ = false;
  console_.warn("reloaded the game");
  return true;
}

void Watcher::refuse(const std::string& error) {
  is_behind_ = true;
  if (std::exchange(shown_error_, error) != error)
    console_.warn("the old rules go on, since the new ones fail:\n" + error);
}

}  // namespace orrery::cli
