#pragma once

/// Memory for the blocks of large tables. It comes from the system in slabs of one huge page, each cut into
/// pieces of one size and kind. A column's blocks so lie side by side, and a loop over them seldom waits for
/// the page table.

#include <cstddef>
#include <utility>

namespace orrery::detail {

/// Above this, too much of a slab would be left over.
inline constexpr std::size_t largest_slab_piece = 257 << 10;

/// Free pieces of one size, linked through their first word.
struct Spares {
  void* first;

  void push(void* memory) { *static_cast<void**>(memory) = std::exchange(first, memory); }
  void* pop() { return std::exchange(first, *static_cast<void**>(first)); }
};

/// `bytes` is a whole number of cache lines.
void* take_from_slab(std::size_t bytes, const void* kind);
/// Empty slabs are kept: as many as are in use, or 64 MiB if that is more.
void give_to_slab(void* piece) noexcept;
void release_empty_slabs() noexcept;

}  // namespace orrery::detail
