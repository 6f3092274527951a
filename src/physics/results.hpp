#pragma once

#include "physics/simulation.hpp"

namespace orrery::physics {

/// Writes into a world what a tick of its simulation changed, and nothing else.
void write_results(World& world, const Edits& edits, const Simulation& simulation, const Outcome& outcome);

}  // namespace orrery::physics
