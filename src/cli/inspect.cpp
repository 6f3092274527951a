#include <orrery/core/world.hpp>
#include <orrery/scene/inspect.hpp>

#include "cli/commands.hpp"

namespace orrery::cli {

void inspect(const Arguments& arguments, const Console& console, Report& report) {
  if (names_scene(*arguments.game)) {
    const Game game = scene_game(*arguments.game, console).game;
    report.inspection = orrery::inspect(World{game}, *game.service<Assets>());
  } else {
    Assets assets;
    report.inspection = orrery::inspect(*assets.model(assets.load(*arguments.game)));
  }
}

}  // namespace orrery::cli
