#pragma once

/// Which rows differ between two tables of one archetype.

#include <bit>

#include "core/storage/table.hpp"

namespace orrery::detail {

/// A set of rows of one block.
class RowSet {
 public:
  /// No row yet, in a block of which only the first `rows` count.
  explicit RowSet(std::uint32_t rows) : rows_(rows) { std::fill_n(words_.begin(), word_count(), 0); }

  /// Adds the rows of `table` in which `other` holds another value or none. `other` may be null.
  void add_differences(const Table& table, const Table* other, std::uint32_t column, std::uint32_t block);
  bool has(std::uint32_t row) const { return (words_[row / 64] >> (row % 64) & 1) != 0; }
  bool empty() const { return next(0, true) == rows_; }

  /// Calls `visit(first, count)` for each stretch of neighbours, in order.
  template <class Visit>
  void each_run(Visit visit) const {
    for (std::uint32_t first = next(0, true); first < rows_;) {
      const std::uint32_t end = next(first, false);
      visit(first, end - first);
      first = next(end, true);
    }
  }

  template <class Visit>
  void each(Visit visit) const {
    for (std::uint32_t word = 0; word < word_count(); ++word) {
      for (std::uint64_t bits = words_[word]; bits != 0; bits &= bits - 1)
        visit(word * 64 + std::countr_zero(bits));
    }
  }

 private:
  std::uint32_t word_count() const { return (rows_ + 63) / 64; }

  /// The first row from `row` on that is in the set, or that is not. Otherwise the end.
  std::uint32_t next(std::uint32_t row, bool member) const {
    for (; row < rows_; row = (row | 63) + 1) {
      const std::uint64_t bits = (member ? words_[row / 64] : ~words_[row / 64]) >> (row % 64);
      if (bits != 0) return std::min(rows_, row + std::countr_zero(bits));
    }
    return rows_;
  }

  std::uint32_t rows_;
  RowMask words_;
};

/// Whether two tables share a block, and so agree on its rows.
inline bool share_block(const Table& table, const Table* other, std::uint32_t column, std::uint32_t block) {
  return block < blocks_for(rows_of(other)) &&
         table.links(block)[column].get() == other->links(block)[column].get();
}

}  // namespace orrery::detail
