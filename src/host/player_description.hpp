#pragma once

#include <string>

#include <orrery/core/game.hpp>

namespace orrery {

/// The game's kinds of room and its controls, as the JSON that the server's page reads.
std::string describe_for_players(const Game& game);

}  // namespace orrery
