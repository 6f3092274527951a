#include "core/delta/row_set.hpp"

#include <cstring>

#include <immintrin.h>

#include <orrery/core/value.hpp>

namespace orrery::detail {
namespace {

constexpr std::uint64_t first_bits(std::uint32_t count) { return count >= 64 ? ~0ULL : (1ULL << count) - 1; }

__m256i load(const std::byte* bytes) { return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes)); }

/// A bit for each of 64 rows whose bytes differ. A row is `Lanes` words of four bytes, so eight rows are
/// `Lanes` vectors.
template <std::uint32_t Lanes>
std::uint64_t differing_narrow_rows(const std::byte* left, const std::byte* right, std::size_t) {
  constexpr std::uint64_t all = first_bits(8 * Lanes);
  constexpr std::uint64_t top_of_each_row = all / first_bits(Lanes) << (Lanes - 1);
  constexpr std::uint64_t rest = all & ~top_of_each_row;
  std::uint64_t rows = 0;
  for (std::uint32_t eighth = 0; eighth < 8; ++eighth) {
    std::uint64_t equal = 0;
    for (std::uint32_t vector = 0; vector < Lanes; ++vector, left += 32, right += 32) {
      const __m256i lanes = _mm256_cmpeq_epi32(load(left), load(right));
      equal |= static_cast<std::uint64_t>(_mm256_movemask_ps(_mm256_castsi256_ps(lanes))) << (8 * vector);
    }
    // The addition carries any of a row's lower bits into its top one.
    rows |= _pext_u64(((~equal & rest) + rest) | ~equal, top_of_each_row) << (8 * eighth);
  }
  return rows;
}

/// The same for rows of more than one vector.
std::uint64_t differing_wide_rows(const std::byte* left, const std::byte* right, std::size_t size) {
  std::uint64_t rows = 0;
  for (std::uint32_t row = 0; row < 64; ++row, left += size, right += size) {
    __m256i difference = _mm256_xor_si256(load(left + size - 32), load(right + size - 32));
    for (std::size_t at = 0; at + 32 < size; at += 32) {
      difference = _mm256_or_si256(difference, _mm256_xor_si256(load(left + at), load(right + at)));
    }
    rows |= static_cast<std::uint64_t>(!_mm256_testz_si256(difference, difference)) << row;
  }
  return rows;
}

using CompareRows = std::uint64_t (*)(const std::byte*, const std::byte*, std::size_t);

/// Null if the bytes say nothing of the values, or vectors do not suit the size.
CompareRows vector_comparison(const Type& type) {
  constexpr CompareRows narrow[] = {
      differing_narrow_rows<1>, differing_narrow_rows<2>, differing_narrow_rows<3>, differing_narrow_rows<4>,
      differing_narrow_rows<5>, differing_narrow_rows<6>, differing_narrow_rows<7>, differing_narrow_rows<8>};
  if (!type.trivial) return nullptr;
  if (type.size > 32) return differing_wide_rows;
  return type.size % 4 == 0 ? narrow[type.size / 4 - 1] : nullptr;
}

/// The rows outside which two blocks are known to agree, if one was copied from the other.
const RowMask* written_between(const std::byte* left, const std::byte* right) {
  const auto copied = [](const std::byte* copy, const std::byte* source) {
    return header_of(copy).copy_of != 0 && header_of(copy).copy_of == header_of(source).version;
  };
  if (copied(left, right)) return &written_rows(left);
  return copied(right, left) ? &written_rows(right) : nullptr;
}

std::uint64_t confirm(const Type& type, const std::byte* left, const std::byte* right,
                      std::uint64_t suspects) {
  std::uint64_t rows = 0;
  for (; suspects != 0; suspects &= suspects - 1) {
    const std::size_t row = std::countr_zero(suspects);
    rows |= static_cast<std::uint64_t>(!equal_values(type, left + row * type.size, right + row * type.size))
            << row;
  }
  return rows;
}

/// Each row is a cache miss. No branch waits for one, so they overlap, and most edits show in the first word.
void add_written(RowMask& words, const RowMask& written, const Type& type, const std::byte* left,
                 const std::byte* right) {
  RowList list{written};
  const std::span rows = list.rows();
  const std::size_t size = type.size;
  std::size_t unsure = 0;
  for (const std::size_t row : rows) {
    const bool differs = size >= 4 && std::memcmp(left + row * size, right + row * size, 4) != 0;
    words[row / 64] |= std::uint64_t{differs} << (row % 64);
    rows[unsure] = static_cast<std::uint16_t>(row);
    unsure += !differs;
  }
  for (const std::size_t row : rows.first(unsure))
    words[row / 64] |= std::uint64_t{std::memcmp(left + row * size, right + row * size, size) != 0}
                       << (row % 64);
}

void add_differing(RowMask& words, const Type& type, const std::byte* left, const std::byte* right,
                   std::uint32_t rows) {
  const RowMask* written = written_between(left, right);
  if (written && type.packed && count_rows(*written) <= few_rows)
    return add_written(words, *written, type, left, right);
  const CompareRows compare = vector_comparison(type);
  const std::size_t stride = std::size_t{64} * type.size;
  for (std::uint32_t word = 0; word * 64 < rows; ++word, left += stride, right += stride) {
    const std::uint32_t count = std::min(rows - word * 64, 64U);
    std::uint64_t suspects = first_bits(count) & (written ? (*written)[word] : ~0ULL);
    if (compare && count == 64 && std::popcount(suspects) > 8) {
      suspects = compare(left, right, type.size);
      if (type.packed) words[word] |= std::exchange(suspects, 0);
    } else if (!written && type.trivial && std::memcmp(left, right, std::size_t{count} * type.size) == 0) {
      continue;
    }
    words[word] |= confirm(type, left, right, suspects);
  }
}

}  // namespace

void RowSet::add_differences(const Table& table, const Table* other, std::uint32_t column,
                             std::uint32_t block) {
  if (share_block(table, other, column, block)) return;
  const std::uint32_t common = other ? std::min(rows_, rows_in_block(*other, block)) : 0;
  if (common > 0) {
    add_differing(words_, column_type(table, column), table.links(block)[column].get(),
                  other->links(block)[column].get(), common);
  }
  for (std::uint32_t word = common / 64; word < word_count(); ++word) {
    words_[word] |= first_bits(rows_ - word * 64) & ~first_bits(common - std::min(common, word * 64));
  }
}

}  // namespace orrery::detail
