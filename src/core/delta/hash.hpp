#pragma once

#include "core/storage/state.hpp"

namespace orrery::detail {

/// Nobody may own the state, since this leaves each block's hash in its header.
std::uint64_t hash_world(const State& state, std::uint64_t tick, std::uint64_t seed);

}  // namespace orrery::detail
