#pragma once

/// A game in which each player's entity halves its distance to the player's aim at every tick.

#include "motion.hpp"

namespace bench::network {

struct Aim {
  float x, y, z;
};

inline constexpr int ticks_a_second = 20;
inline constexpr std::uint32_t room_capacity = 10;

}  // namespace bench::network
