#pragma once

/// A followed world copies a block to write a few rows, and frees the source when the follower moves on. If
/// the source is kept, the next copy can be made in it, from just the rows in which the two differ.
///
/// A source is known by its version, and is kept only while a copy with that `copy_of` lives.

#include <cstddef>
#include <cstdint>

namespace orrery::detail {

/// For each copy, when it gains and loses that `copy_of`.
void want_source(std::uint64_t version);
void unwant_source(std::uint64_t version) noexcept;

/// Takes a block that nothing refers to, if it is wanted.
bool keep_source(std::uint64_t version, std::byte* block, std::size_t bytes) noexcept;
/// Null if it is not kept.
std::byte* take_source(std::uint64_t version) noexcept;
void release_sources() noexcept;

}  // namespace orrery::detail
