#include "cli/watcher.hpp"

#include <orrery/script/script.hpp>

#include "cli/warnings.hpp"

namespace orrery::cli {

Watcher::Watcher(Session& session, const LoadedGame& game, const Arguments& arguments, const Console& console)
    : session_(session), console_(console) {
  if (!arguments.watch) return;
  if (scripts_of(game.game).empty())
    throw UsageError{"--watch needs a Lua script, and " + game.description + " has none"};
  if (!game.make)
    throw UsageError{"--watch must make the game again. Give orrery::main a function that does"};
  watch_.emplace(game.game, game.make);
}

bool Watcher::look() {
  const auto adopt = [&](const Game& game) {
    show_warnings(game, console_);
    session_.reload(game, console_);
    console_.warn("reloaded the game");
  };
  const auto refuse = [&](const std::exception& error) {
    console_.warn(std::string{"the old rules go on, since the new ones fail:\n"} + error.what());
  };
  return watch_ && watch_->look(session_.game(), adopt, refuse);
}

}  // namespace orrery::cli
