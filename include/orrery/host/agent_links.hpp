#pragma once

#include <orrery/core/game.hpp>

namespace orrery {

/// Lets a game's agents reach beyond their world, when a host has it: their signals to other worlds go over
/// the bus, and their slow work runs on threads of the host. It adds messages and agents too. A second call
/// does nothing.
void link_agents(Game& game);

}  // namespace orrery
