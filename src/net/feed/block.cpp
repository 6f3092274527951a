#include "net/feed/block.hpp"

#include <immintrin.h>

#include <array>
#include <cstring>

#include "core/schema/binary.hpp"
#include "net/messages.hpp"

namespace orrery::protocol {
namespace {

/// A row of up to this many bytes is copied in one move.
constexpr std::size_t short_row = 16;
/// So many neighbours are encoded a slot at a time.
constexpr std::uint32_t run_rows = 32;

std::uint32_t hash_of(const Layout& layout, Entity entity, const std::byte* value) {
  std::uint32_t hash = row_seed(layout.place, entity);
  for (const Slot& slot : layout.slots)
    hash = slot.form == Slot::Form::whole ? mix_whole(hash, slot, value) : mix(hash, slot.word(value));
  return hash;
}

void write_whole(Buffer& out, const Slot& slot, const std::byte* value) {
  if (slot.is_rounded()) return out.varint(zigzag(slot.word(value)));
  if (slot.type->packed) return out.append({value + slot.offset, slot.type->size});
  thread_local Bytes scratch;
  scratch.clear();
  ByteWriter writer{scratch};
  write_value(writer, *slot.type, value + slot.offset);
  out.append(scratch);
}

std::uint32_t mask_of(const Layout& layout, const std::byte* before, const std::byte* after) {
  std::uint32_t mask = 0;
  for (std::size_t at = 0; at < layout.slots.size(); ++at) {
    const Slot& slot = layout.slots[at];
    if (slot.form == Slot::Form::whole ? !equal_values(*slot.type, before + slot.offset, after + slot.offset)
                                       : slot.word(before) != slot.word(after))
      mask |= slot_bit(at);
  }
  return mask;
}

using Words = std::array<std::uint32_t, run_rows>;

std::uint32_t all_if(bool condition) { return 0 - std::uint32_t{condition}; }

/// The varints of a run, in a form that vector instructions can make. A zero takes no bytes.
struct Varints {
  void set(std::size_t row, std::uint32_t number) {
    const auto more = [number](unsigned groups) { return std::uint32_t{number >> 7U * groups != 0}; };
    first_four[row] = (number & 0x7fU) | (number << 1U & 0x7f00U) | (number << 2U & 0x7f0000U) |
                      (number << 3U & 0x7f000000U) | more(1) << 7U | more(2) << 15U | more(3) << 23U |
                      more(4) << 31U;
    fifth[row] = number >> 28U;
    sizes[row] = more(0) + more(1) + more(2) + more(3) + more(4);
  }
  std::byte* put(std::byte* out, std::size_t row) const {
    std::memcpy(out, &first_four[row], 4);
    out[4] = static_cast<std::byte>(fifth[row]);
    return out + sizes[row];
  }

  Words first_four;
  Words fifth;
  Words sizes;
};

/// As `Slot::word`, for each row of a run.
void read_words(const Slot& slot, const std::byte* values, std::size_t stride, Words& words) {
  if (slot.form != Slot::Form::four_bytes && slot.form != Slot::Form::rounded_f32) {
    for (std::size_t row = 0; row < run_rows; ++row) words[row] = slot.word(values + row * stride);
    return;
  }
  for (std::size_t row = 0; row < run_rows; ++row)
    words[row] = slot.load<std::uint32_t>(values + row * stride);
  if (slot.form == Slot::Form::four_bytes) return;
  for (std::size_t row = 0; row < run_rows; row += 4) {
    auto* four = reinterpret_cast<__m128i*>(&words[row]);
    const __m256d multiples = _mm256_cvtps_pd(_mm_castsi128_ps(_mm_loadu_si128(four))) * slot.per_unit;
    const __m256d numbers = _mm256_and_pd(multiples, _mm256_cmp_pd(multiples, multiples, _CMP_ORD_Q));
    // What is too low converts to the lowest by itself.
    _mm_storeu_si128(four, _mm256_cvtpd_epi32(_mm256_min_pd(numbers, _mm256_set1_pd(2147483647.0))));
  }
}

const std::byte* value_at(const void* column, std::size_t offset) {
  return static_cast<const std::byte*>(column) + offset;
}

}  // namespace

void write_resource(Body& out, const Layout& layout, const void* before, const void* after) {
  const auto* old = static_cast<const std::byte*>(before);
  const auto* now = static_cast<const std::byte*>(after);
  if (old == now || (old && now && mask_of(layout, old, now) == 0)) return;
  out.bytes.varint(layout.place * change_kinds + static_cast<std::uint64_t>(Change::resource));
  out.bytes.varint(now ? 1 : 0);
  if (old) out.hash -= hash_of(layout, {}, old);
  if (!now) return;
  out.hash += hash_of(layout, {}, now);
  for (const Slot& slot : layout.slots) write_whole(out.bytes, slot, now);
}

void Block::clear() {
  rows_.clear();
  bytes_.clear();
}

void Block::add_row(Entity entity, std::uint32_t mask, std::uint32_t hash) {
  if (bytes_.size() > max_server_message_bytes)
    throw Error{Code::limit, "an update is over 256 MiB. Limit what players see, or replicate less"};
  rows_.push_back({entity.index, mask, hash, static_cast<std::uint32_t>(bytes_.size())});
  bytes_.room(short_row);
}

void Block::take(const ChangedRows& rows) {
  if (change_ == Change::edit && layout_->is_plain) {
    std::uint32_t row = 0;
    const auto at = [&](const void* column) {
      return value_at(column, std::size_t{row} * layout_->type->size);
    };
    for (; row + run_rows <= rows.size; row += run_rows)
      take_run(rows.entities + row, at(rows.before), at(rows.after));
    return take_plain_edits({rows.entities + row, at(rows.before), at(rows.after), rows.size - row});
  }
  for (std::size_t row = 0; row < rows.size; ++row) {
    const Entity entity = rows.entities[row];
    const std::size_t offset = layout_->slots.empty() ? 0 : row * layout_->type->size;
    if (change_ == Change::edit) {
      take_edit(entity, value_at(rows.before, offset), value_at(rows.after, offset));
    } else if (change_ == Change::remove) {
      add_row(entity, 0, 0U - hash_of(*layout_, entity, value_at(rows.before, offset)));
    } else {
      bytes_.varint(entity.generation);
      for (const Slot& slot : layout_->slots) write_whole(bytes_, slot, value_at(rows.after, offset));
      add_row(entity, 0, hash_of(*layout_, entity, value_at(rows.after, offset)));
    }
  }
}

void Block::take_edit(Entity entity, const std::byte* before, const std::byte* after) {
  const std::uint32_t mask = mask_of(*layout_, before, after);
  if (mask == 0) return;
  for (std::size_t at = 0; at < layout_->slots.size(); ++at) {
    const Slot& slot = layout_->slots[at];
    if ((mask & slot_bit(at)) == 0) continue;
    slot.form == Slot::Form::whole ? write_whole(bytes_, slot, after)
                                   : bytes_.varint(zigzag(slot.word(after) - slot.word(before)));
  }
  add_row(entity, mask, hash_of(*layout_, entity, after) - hash_of(*layout_, entity, before));
}

/// As `take_plain_edits`, in loops that take eight rows at once.
void Block::take_run(const Entity* entities, const std::byte* before, const std::byte* after) {
  Words old_hashes;
  for (std::size_t row = 0; row < run_rows; ++row) old_hashes[row] = row_seed(layout_->place, entities[row]);
  Words new_hashes = old_hashes;
  Words masks{};
  std::array<Varints, last_masked_slot> changes;
  const std::size_t slots = layout_->slots.size();
  for (std::size_t at = 0; at < slots; ++at) {
    Words old;
    Words now;
    read_words(layout_->slots[at], before, layout_->type->size, old);
    read_words(layout_->slots[at], after, layout_->type->size, now);
    const std::uint32_t bit = 1U << at;
    for (std::size_t row = 0; row < run_rows; ++row) {
      old_hashes[row] = mix(old_hashes[row], old[row]);
      new_hashes[row] = mix(new_hashes[row], now[row]);
      changes[at].set(row, zigzag(now[row] - old[row]));
      masks[row] |= all_if(old[row] != now[row]) & bit;
    }
  }

  std::byte* out = bytes_.room(slots * run_rows * 5 + varint_room + short_row);
  const std::byte* const start = bytes_.data();
  std::array<Row, run_rows> rows;
  std::size_t count = 0;
  for (std::size_t row = 0; row < run_rows; ++row) {
    for (std::size_t at = 0; at < slots; ++at) out = changes[at].put(out, row);
    rows[count] = {entities[row].index, masks[row], new_hashes[row] - old_hashes[row],
                   static_cast<std::uint32_t>(out - start)};
    count += masks[row] != 0;
  }
  rows_.insert(rows_.end(), rows.data(), rows.data() + count);
  bytes_.end_at(out);
}

/// As `take_edit`, in one pass over each row.
void Block::take_plain_edits(const ChangedRows& rows) {
  const std::span<const Slot> slots = layout_->slots;
  const std::size_t stride = layout_->type->size;
  const std::size_t place = layout_->place;
  std::byte* out = bytes_.room(rows.size * slots.size() * 5 + varint_room + short_row);
  const std::byte* const start = bytes_.data();
  for (std::size_t row = 0; row < rows.size; ++row) {
    const std::byte* before = value_at(rows.before, row * stride);
    const std::byte* after = value_at(rows.after, row * stride);
    const Entity entity = rows.entities[row];
    std::uint32_t old_hash = row_seed(place, entity);
    std::uint32_t new_hash = old_hash;
    std::uint32_t mask = 0;
    std::uint32_t bit = 1;
    for (const Slot& slot : slots) {
      const std::uint32_t old = slot.word(before);
      const std::uint32_t now = slot.word(after);
      old_hash = mix(old_hash, old);
      new_hash = mix(new_hash, now);
      if (old != now) {
        mask |= bit;
        out = put_varint(out, zigzag(now - old));
      }
      bit <<= 1U;
    }
    if (mask != 0)
      rows_.push_back({entity.index, mask, new_hash - old_hash, static_cast<std::uint32_t>(out - start)});
  }
  bytes_.end_at(out);
}

template <class RowNumber>
void Block::write(Body& out, std::size_t count, RowNumber number_of) const {
  if (count == 0) return;
  out.bytes.varint(layout_->place * change_kinds + static_cast<std::uint64_t>(change_));
  out.bytes.varint(count);
  std::byte* end = out.bytes.room(bytes_.size() + count * 10 + varint_room + short_row);
  const std::byte* const source = bytes_.view().data();
  const Row* const rows = rows_.data();
  const unsigned is_edit = change_ == Change::edit;
  std::uint32_t index = 0;
  std::uint32_t mask = 0;
  std::uint32_t hash = 0;
  for (std::size_t at = 0; at < count; ++at) {
    const std::size_t number = number_of(at);
    const Row row = rows[number];
    const bool is_new_mask = row.mask != mask;
    const std::uint64_t step = std::uint64_t{zigzag(row.index - index)} << is_edit | unsigned{is_new_mask};
    end = put_small_varint(end, step);
    if (is_new_mask) end = put_varint(end, row.mask);
    const std::uint32_t start = number == 0 ? 0 : rows[number - 1].end;
    const std::size_t size = row.end - start;
    size <= short_row ? std::memcpy(end, source + start, short_row) : std::memcpy(end, source + start, size);
    end += size;
    index = row.index;
    mask = row.mask;
    hash += row.hash;
  }
  out.bytes.end_at(end);
  out.hash += hash;
}

void Block::write_all(Body& out) const {
  write(out, rows_.size(), [](std::size_t at) { return at; });
}

void Block::index_rows(std::size_t indices) {
  chosen_.resize(rows_.size() + list_step);
  if (rows_.size() * 32 < indices) return row_at_.clear();
  present_.make_room(indices);
  present_.fill(false);
  row_at_.resize(indices);
  for (std::uint32_t number = 0; number < rows_.size(); ++number) {
    present_.add(rows_[number].index);
    row_at_[rows_[number].index] = number;
  }
}

void Block::write_some(Body& out, const IndexSet& wanted) {
  std::uint32_t* const chosen = chosen_.data();
  if (!row_at_.empty()) {
    const std::size_t count = list_common(present_, wanted, chosen);
    return write(out, count,
                 [chosen, row_at = row_at_.data()](std::size_t at) { return row_at[chosen[at]]; });
  }
  std::size_t count = 0;
  for (std::uint32_t number = 0; number < rows_.size(); ++number) {
    chosen[count] = number;
    count += wanted.has(rows_[number].index);
  }
  write(out, count, [chosen](std::size_t at) { return chosen[at]; });
}

}  // namespace orrery::protocol
