#pragma once

/// Constructing, copying and destroying arrays of values. `to` is uninitialised and never overlaps `from`.
/// A function that throws leaves nothing constructed.

#include <cstddef>
#include <cstring>

#include <orrery/core/type.hpp>

namespace orrery::detail {

inline std::byte* offset_by(void* base, std::size_t bytes) { return static_cast<std::byte*>(base) + bytes; }
inline const std::byte* offset_by(const void* base, std::size_t bytes) {
  return static_cast<const std::byte*>(base) + bytes;
}

template <std::size_t Part>
void copy_both_ends(std::byte* to, const std::byte* from, std::size_t size) {
  std::memcpy(to, from, Part);
  std::memcpy(to + size - Part, from + size - Part, Part);
}

/// memcpy without the call, for the sizes that most components have.
inline void copy_small(std::byte* to, const std::byte* from, std::size_t size) {
  if (size - 8 <= 8) {
    copy_both_ends<8>(to, from, size);
  } else if (size - 4 <= 4) {
    copy_both_ends<4>(to, from, size);
  } else if (size - 16 <= 16) {
    copy_both_ends<16>(to, from, size);
  } else {
    std::memcpy(to, from, size);
  }
}

void construct_values(const Type& type, void* to, std::size_t count = 1);
void copy_values(const Type& type, void* to, const void* from, std::size_t count = 1);
/// `count` copies of one value.
void fill_values(const Type& type, void* to, const void* value, std::size_t count);
/// Leaves `from` to be destroyed.
void move_value(const Type& type, void* to, void* from) noexcept;
/// Moves, and destroys `from`.
void relocate_values(const Type& type, void* to, void* from, std::size_t count = 1) noexcept;

inline void destroy_values(const Type& type, void* values, std::size_t count = 1) noexcept {
  if (type.trivial) return;
  for (std::size_t at = 0; at < count; ++at) type.lifecycle.destroy(type, offset_by(values, at * type.size));
}

/// Calls `make(index)` for each index; if one throws, calls `undo` for those before it.
template <class Make, class Undo>
void all_or_none(std::size_t count, Make make, Undo undo) {
  std::size_t done = 0;
  try {
    for (; done < count; ++done) make(done);
  } catch (...) {
    while (done > 0) undo(--done);
    throw;
  }
}

}  // namespace orrery::detail
