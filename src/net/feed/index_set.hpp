#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace orrery::protocol {

/// Entities by their indices, a bit each. Sets that meet must have been given the same room.
struct IndexSet {
  /// New indices are absent.
  void make_room(std::size_t indices) { words.resize(std::max(words.size(), (indices + 63) / 64)); }
  void fill(bool present) { std::ranges::fill(words, present ? ~std::uint64_t{0} : 0); }

  bool has(std::uint32_t index) const { return (words[index / 64] >> index % 64 & 1U) != 0; }
  void add(std::uint32_t index, bool really = true) {
    words[index / 64] |= std::uint64_t{really} << index % 64;
  }
  void remove(std::uint32_t index) { words[index / 64] &= ~(std::uint64_t{1} << index % 64); }

  std::vector<std::uint64_t> words;
};

/// Visits, in order, the indices of the bits that `word_at(n)` gives for each of a set's words.
template <class WordAt, class Visit>
void each_index(std::size_t words, WordAt word_at, Visit visit) {
  for (std::size_t at = 0; at < words; ++at) {
    for (std::uint64_t word = word_at(at); word != 0; word &= word - 1)
      visit(static_cast<std::uint32_t>(at * 64 + static_cast<std::size_t>(std::countr_zero(word))));
  }
}

}  // namespace orrery::protocol
