#include "script/game_files.hpp"

#include <sys/stat.h>

#include <algorithm>

#include <orrery/scene/assets.hpp>
#include <orrery/script/script.hpp>

#include "script/source/folder.hpp"

namespace orrery::script {
namespace {

using namespace std::chrono_literals;

constexpr auto look_period = 50ms;
constexpr auto quiet_time = 250ms;
/// A file that is missing or empty is most likely in the middle of being saved.
constexpr auto quiet_time_without_file = 1500ms;
/// What mends a game that does not load may be a file that it has never read.
constexpr auto retry_period = 2s;

bool have_same_scripts(const Game& left, const Game& right) {
  return std::ranges::equal(scripts_of(left), scripts_of(right), {}, &Script::fingerprint,
                            &Script::fingerprint);
}

}  // namespace

bool names_game(const std::filesystem::path& path) {
  std::error_code ignored;  // Whatever reads the path reports one that cannot be examined.
  return std::filesystem::is_directory(path, ignored) ? std::filesystem::exists(main_file_in(path), ignored)
                                                      : names_lua(path);
}

std::function<Game()> maker_of(const std::filesystem::path& path) {
  return [path, assets = std::make_shared<Assets>()] {
    Game game;
    game.provide(assets);
    add_script(game, path);
    return game;
  };
}

Watch::Watch(const Game& game, std::function<Game()> make) : make_(std::move(make)) { note_files_of(game); }

Watch::Stamp Watch::stamp_of(const std::filesystem::path& file) {
  struct stat facts{};
  if (stat(file.c_str(), &facts) != 0) return {};
  return {facts.st_size, static_cast<std::int64_t>(facts.st_ino), facts.st_ctim.tv_sec,
          facts.st_ctim.tv_nsec};
}

bool Watch::note_changes() {
  std::optional<Clock::duration> wait;
  for (auto& [file, stamp] : stamps_) {
    const Stamp now = stamp_of(file);
    if (std::exchange(stamp, now) == now) continue;
    has_new_data_ |= !names_lua(file);
    wait = std::max<Clock::duration>(wait.value_or(0s), now[0] == 0 ? quiet_time_without_file : quiet_time);
  }
  if (!wait) return false;
  next_load_ = Clock::now() + *wait;
  shown_error_.clear();
  return true;
}

bool Watch::note_files_of(const Game& game) {
  const std::size_t known = stamps_.size();
  for (const Script& script : scripts_of(game)) {
    for (const std::filesystem::path& file : script.files) stamps_.try_emplace(file, stamp_of(file));
  }
  // A file may have been edited between being read and being stamped, so it is read once more.
  if (stamps_.size() > known) next_load_ = Clock::now() + quiet_time;
  return stamps_.size() > known;
}

bool Watch::look(const Game& current, Adopt adopt, Refuse refuse) {
  if (Clock::now() < next_look_) return false;
  next_look_ = Clock::now() + look_period;
  if (note_changes() || !next_load_ || Clock::now() < *next_load_) return false;
  next_load_.reset();
  return load(current, adopt, refuse);
}

void Watch::retry() {
  if (is_behind_) next_load_ = Clock::now() + retry_period;
}

bool Watch::load(const Game& current, Adopt adopt, Refuse refuse) {
  std::optional<Game> game;
  try {
    game = make_();
  } catch (const std::exception& error) {
    if (note_changes()) return false;
    next_load_ = Clock::now() + retry_period;
    report(error, refuse);
    return false;
  }
  if (note_changes() || note_files_of(*game)) return false;
  if (!has_new_data_ && !is_behind_ && have_same_scripts(*game, current)) return false;
  try {
    adopt(*game);
  } catch (const std::exception& error) {
    report(error, refuse);
    return false;
  }
  has_new_data_ = is_behind_ = false;
  return true;
}

void Watch::report(const std::exception& error, Refuse refuse) {
  is_behind_ = true;
  if (std::exchange(shown_error_, error.what()) != error.what()) refuse(error);
}

}  // namespace orrery::script
