#pragma once

#include <orrery/core/game.hpp>

#include "cli/console.hpp"

namespace orrery::cli {

/// Shows its scripts' warnings now, and the first failures of its agents as they come, unless the game has a
/// log of its own for those.
void show_warnings(Game game, const Console& console);

}  // namespace orrery::cli
