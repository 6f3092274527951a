#pragma once

#include <immintrin.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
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

inline constexpr std::size_t list_step = 4;

/// Lists the indices that both have, in order, and counts them. To spare a branch for each, it writes up to
/// `list_step` more.
inline std::size_t list_common(const IndexSet& one, const IndexSet& other, std::uint32_t* list) {
  std::uint32_t* end = list;
  for (std::size_t at = 0; at < one.words.size(); ++at) {
    std::uint64_t word = one.words[at] & other.words[at];
    std::uint32_t* next = std::exchange(end, end + std::popcount(word));
    do {
      for (std::size_t step = 0; step < list_step; ++step, word &= word - 1)
        *next++ = static_cast<std::uint32_t>(at * 64 + static_cast<std::size_t>(std::countr_zero(word)));
    } while (word != 0);
  }
  return static_cast<std::size_t>(end - list);
}

/// Gives `chosen` the nth index of `all`, or takes it away, as bit n of `ranks` says. It may read a word
/// more.
inline void from_ranks(const std::uint64_t* ranks, const IndexSet& all, IndexSet& chosen) {
  std::size_t used = 0;
  std::uint64_t* next = chosen.words.data();
  for (const std::uint64_t word : all.words) {
    const std::uint64_t* pair = ranks + used / 64;
    const std::uint64_t bits = pair[0] >> used % 64 | pair[1] << 1U << (63 - used % 64);
    *next = (*next & ~word) | _pdep_u64(bits, word);
    ++next;
    used += static_cast<std::size_t>(std::popcount(word));
  }
}

}  // namespace orrery::protocol
