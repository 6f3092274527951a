#pragma once

#include <orrery/net/protocol.hpp>

namespace orrery::protocol {

/// Visits the events of a world's last tick that clients get, each as an update holds it. Without a list of
/// players, it is for everyone.
void each_event(const WorldView& world, std::span<const Type* const> sent,
                FunctionRef<void(ByteView event, const std::vector<Entity>* players)> visit);

}  // namespace orrery::protocol
