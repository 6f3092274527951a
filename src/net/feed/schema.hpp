#pragma once

#include <orrery/net/protocol.hpp>

namespace orrery::protocol {

/// What clients are told of a world's game. The components that all see come first.
Schema schema_of(const WorldView& world);

bool is_for_owner(const Game& game, const Type& type);

}  // namespace orrery::protocol
