#pragma once

#include <orrery/render/renderer.hpp>

#include "cli/console.hpp"

namespace orrery::cli {

/// A renderer for the game's assets. It warns of each fault once and goes on, and the command then fails.
Renderer make_renderer(const Game& game, const Console& console, Report& report);

}  // namespace orrery::cli
