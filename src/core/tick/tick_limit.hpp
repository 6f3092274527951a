#pragma once

#include <cstdint>

namespace orrery::detail {

/// Far beyond any world, and far enough below 2^64 that adding a time to a tick cannot wrap.
inline constexpr std::uint64_t tick_limit = std::uint64_t{1} << 53U;

}  // namespace orrery::detail
