#pragma once

#include <cstddef>

namespace orrery::detail {

inline constexpr std::size_t cache_line = 64;

constexpr std::size_t round_to_line(std::size_t bytes) {
  return (bytes + cache_line - 1) & ~(cache_line - 1);
}

/// Memory aligned to a cache line. Freed pieces are kept, within a bound, for the next request of that size:
/// a followed world frees and copies the same sizes every tick, and fresh pages cost more than the copy.
/// Large pieces of one `kind` lie side by side.
void* take_memory(std::size_t bytes, const void* kind = nullptr);
void give_memory(void* memory, std::size_t bytes) noexcept;

}  // namespace orrery::detail
