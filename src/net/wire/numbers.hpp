#pragma once

/// The numbers of an update, on which its two ends agree.

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <orrery/core/entity.hpp>

namespace orrery::protocol {

/// What a block does to its rows.
enum class Change : std::uint8_t { remove, add, edit, resource };
inline constexpr std::uint64_t change_kinds = 4;

/// Later slots share the bit of this one, so that a mask fits JavaScript's integers.
inline constexpr std::size_t last_masked_slot = 30;
inline std::uint32_t slot_bit(std::size_t slot) { return 1U << std::min(slot, last_masked_slot); }

/// Small differences in either direction become small numbers.
inline std::uint32_t zigzag(std::uint32_t difference) {
  return difference << 1U ^ (0U - (difference >> 31U));
}
inline std::uint32_t unzigzag(std::uint64_t coded) {
  const auto bits = static_cast<std::uint32_t>(coded);
  return bits >> 1U ^ (0U - (bits & 1U));
}

inline std::uint32_t mix(std::uint32_t hash, std::uint32_t word) {
  const std::uint32_t product = (hash ^ word) * 0x9e3779b1U;
  return product ^ product >> 15U;
}

/// What the hash of a row starts as. A resource has the null entity.
inline std::uint32_t row_seed(std::size_t type, Entity entity) {
  return mix(mix(static_cast<std::uint32_t>(type + 1), entity.index), entity.generation);
}

}  // namespace orrery::protocol
