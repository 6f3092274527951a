#pragma once

/// A block holds up to 4,096 values of one column, and is known by the address of the first. It does not know
/// how many are constructed: a table owns a block before changing that, so all who share it agree.

#include <array>
#include <bit>
#include <span>

#include <orrery/core/detail/storage.hpp>
#include <orrery/core/type.hpp>

#include "core/storage/memory.hpp"
#include "core/storage/shared.hpp"

namespace orrery::detail {

/// A bit for each row of a block.
using RowMask = std::array<std::uint64_t, block_rows / 64>;

/// Up to this many rows of a block are quicker to visit one by one than the whole block is.
inline constexpr int few_rows = block_rows / 8;

inline int count_rows(const RowMask& mask) {
  int count = 0;
  for (const std::uint64_t word : mask) count += std::popcount(word);
  return count;
}

/// The rows of a mask that has `few_rows` or fewer. A loop over this has no branch to mispredict, so its
/// cache misses overlap.
class RowList {
 public:
  explicit RowList(const RowMask& mask) {
    for (std::uint32_t word = 0; word < mask.size(); ++word) {
      std::uint64_t bits = mask[word];
      std::uint16_t* next = &rows_[size_];
      size_ += std::popcount(bits);
      // Three at a time, wanted or not, since most words have fewer.
      do {
        for (int turn = 0; turn < 3; ++turn, bits &= bits - 1)
          *next++ = static_cast<std::uint16_t>(word * 64 + std::countr_zero(bits));
      } while (bits != 0);
    }
  }

  std::span<std::uint16_t> rows() { return {rows_.data(), size_}; }

 private:
  std::array<std::uint16_t, few_rows + 3> rows_;
  std::size_t size_ = 0;
};

/// Lies just before the values. It must stay one cache line: a wider gap between a column's blocks stops the
/// processor's prefetching, which costs a loop over a large table a sixth of its speed.
struct alignas(cache_line) BlockHeader {
  ReferenceCount references{1};
  std::uint32_t capacity = 0;
  std::atomic<std::uint64_t> hash{0};  ///< 0 until asked for. Only a block that nobody owns has one.
  std::uint64_t version = 0;           ///< Names the contents of a full-sized block.
  std::uint64_t copy_of = 0;           ///< The version from which only the written rows differ, or 0.
  RowMask* written = nullptr;          ///< The block's own. It has one if `copy_of` is not 0.
  std::atomic<bool> is_source{false};  ///< It may be worth keeping once it is free: see sources.hpp.
};
static_assert(sizeof(BlockHeader) == cache_line);

inline BlockHeader& header_of(const std::byte* block) {
  return reinterpret_cast<BlockHeader*>(const_cast<std::byte*>(block))[-1];
}

inline RowMask& written_rows(const std::byte* block) { return *header_of(block).written; }

inline constexpr std::uintptr_t freely_writable = BlockLink::owned | BlockLink::untracked;

/// With its header and its written rows.
std::size_t bytes_of_block(const std::byte* block, const Type& type);
std::byte* make_block(const Type& type, std::uint32_t capacity);
/// A new block with `rows` copies of one value.
std::byte* filled_block(const Type& type, std::uint32_t capacity, const void* value, std::uint32_t rows);
/// Its memory alone.
void free_block(std::byte* block, std::size_t bytes) noexcept;
void release_block(std::byte* block, const Type& type, std::uint32_t rows) noexcept;

/// Makes the link's block its holder's alone, by copying it if it is shared. With `row_by_row`, the caller
/// promises to note each row that it writes unless the link comes back `untracked`.
void own_block(BlockLink& link, const Type& type, std::uint32_t rows, bool row_by_row);

/// Replaces the link's block with an owned one that has more room.
void grow_block(BlockLink& link, const Type& type, std::uint32_t rows, std::uint32_t capacity);

}  // namespace orrery::detail
