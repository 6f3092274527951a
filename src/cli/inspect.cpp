#include <orrery/core/world.hpp>
#include <orrery/scene/inspect.hpp>

#include "cli/commands.hpp"

namespace orrery::cli {

void inspect(const Arguments& arguments, const Console& console, Report& report) {
  if (names_scene(*arguments.game)) {
    Game game;
    const Scene scene = load_scene(game, *arguments.game);
    for (const std::string& warning : scene.warnings()) console.warn(warning);
    World world{game};
    scene.spawn(world);
    report.inspection = orrery::inspect(world, world.service<Assets>());
  } else {
    Assets assets;
    report.inspection = orrery::inspect(*assets.model(assets.load(*arguments.game)));
  }
}

}  // namespace orrery::cli
