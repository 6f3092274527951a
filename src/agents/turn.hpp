#pragma once

#include "agents/cast.hpp"
#include "agents/state.hpp"

namespace orrery::agents {

/// The system "agents". In each round, the agents that have letters run side by side on an unchanging world,
/// and then one thread applies what they did.
void run_turn(World& world, const Cast& cast, const Tick& tick, std::span<const Signal> signals,
              const Changes<AgentRecord>& records);

}  // namespace orrery::agents
