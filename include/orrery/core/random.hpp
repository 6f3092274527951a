#pragma once

#include <cstdint>

namespace orrery {

/// A stream of random numbers (SplitMix64) that depends on its key alone. As a system's parameter, it is
/// keyed by the world's seed, the tick, the system's name and the entity.
class Random {
 public:
  explicit constexpr Random(std::uint64_t key) : state_(key) {}

  /// An independent stream. This one does not advance.
  constexpr Random keyed(std::uint64_t key) const { return Random{mix(state_ ^ mix(key + step))}; }

  constexpr std::uint64_t bits() { return mix(state_ += step); }
  /// In [0, 1).
  constexpr float uniform() { return static_cast<float>(bits() >> 40) * 0x1p-24F; }
  constexpr float uniform(float low, float high) { return low + (high - low) * uniform(); }
  /// In [0, bound), or 0 if `bound` is 0.
  constexpr std::uint32_t below(std::uint32_t bound) {
    const std::uint64_t draw = bits();
    return static_cast<std::uint32_t>(((draw >> 32) * bound + ((draw & 0xffffffff) * bound >> 32)) >> 32);
  }
  constexpr bool chance(float probability) { return uniform() < probability; }

 private:
  static constexpr std::uint64_t step = 0x9e3779b97f4a7c15;

  static constexpr std::uint64_t mix(std::uint64_t value) {
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
    value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
    return value ^ (value >> 31);
  }

  std::uint64_t state_;
};

}  // namespace orrery
