#pragma once

#include <orrery/net/protocol.hpp>

namespace orrery::protocol {

/// What clients are told of a game. The components that all see come first.
Schema schema_of(const Game& game, double tick_rate);

bool is_for_owner(const Game& game, const Type& type);

}  // namespace orrery::protocol
