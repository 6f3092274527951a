#pragma once

#include <orrery/core/snapshot.hpp>

namespace orrery::detail {

/// About how many bytes it costs to keep `snapshot` as well as `kept`, with baselines and side states. It
/// looks into no block that they share.
std::size_t unshared_bytes(const Snapshot& snapshot, const Snapshot& kept);

}  // namespace orrery::detail
