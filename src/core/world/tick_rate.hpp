#pragma once

#include "core/world/internals.hpp"

namespace orrery::detail {

/// The resource of a world whose rate is not its game's.
struct OwnTickRate {
  double ticks_a_second = 0;
};

/// The length of `ticks` ticks. `usual` is that length at the game's rate.
inline float seconds_of(const WorldView& view, std::uint32_t ticks, float usual) {
  return Internals::state(view).cells ? static_cast<float>(ticks / view.tick_rate()) : usual;
}

}  // namespace orrery::detail
