#pragma once

#include "agents/office.hpp"

namespace orrery::agents {

/// Does to the world what a round's agents asked for: spawns, writes, events, watches and stops, each kind in
/// the order of the agents. Appends what they held back and then what they sent to `next`.
void apply_results(World& world, Office& office, std::span<const std::unique_ptr<Results>> shares,
                   std::vector<Delivery>& next);

}  // namespace orrery::agents
