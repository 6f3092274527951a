/// Moving a row where nothing has to be allocated, copied on write, noted or constructed, as is usual. This
/// makes no call and follows each pointer once, which saves a fifth of the general way's time.

#include "core/storage/editor.hpp"

namespace orrery::detail {
namespace {

/// A row of a table.
struct Place {
  Place(const Table& table, std::uint32_t row) : links(table.links(row >> block_shift)), at(row & row_mask) {}

  /// Needs a block that is freely writable.
  std::byte* value(std::size_t column, std::size_t size) const {
    return reinterpret_cast<std::byte*>(links[column].bits - freely_writable) + at * size;
  }

  const BlockLink* links;
  std::size_t at;
};

template <std::size_t Part>
void shift_both_ends(std::byte* to, std::byte* gap, const std::byte* last, std::size_t size) {
  std::memmove(to, gap, Part);
  std::memmove(to + size - Part, gap + size - Part, Part);
  std::memmove(gap, last, Part);
  std::memmove(gap + size - Part, last + size - Part, Part);
}

/// Copies `gap` to `to`, and then `last` to `gap`. Either may be `gap` itself.
[[gnu::always_inline]] inline void shift(std::byte* to, std::byte* gap, const std::byte* last,
                                         std::size_t size) {
  static_assert(largest_plain_value == 64);
  if (size - 8 <= 8) [[likely]] {
    shift_both_ends<8>(to, gap, last, size);
  } else if (size - 4 <= 4) {
    shift_both_ends<4>(to, gap, last, size);
  } else if (size - 16 <= 16) {
    shift_both_ends<16>(to, gap, last, size);
  } else if (size > 32) {
    shift_both_ends<32>(to, gap, last, size);
  } else if (size >= 2) {
    shift_both_ends<2>(to, gap, last, size);
  } else {
    shift_both_ends<1>(to, gap, last, size);
  }
}

Location& location_in(BlockLink page, Entity entity) {
  return reinterpret_cast<Location*>(page.get())[entity.index & row_mask];
}

}  // namespace

template <bool AddsColumn>
void* Editor::move_plain(Entity entity, const Edge& edge) const {
  const TableLink* tables = state_->tables();
  if (edge.to_id >= state_->table_count ||
      (tables[0].bits & tables[edge.from_id].bits & tables[edge.to_id].bits & TableLink::owned) == 0)
    return move_any(entity, edge);
  Table& from = *tables[edge.from_id].get();
  Table& to = *tables[edge.to_id].get();
  const std::uint32_t last_row = from.rows - 1;
  const std::uint32_t new_row = to.rows;
  if (new_row == to.capacity || (last_row & row_mask) == 0) return move_any(entity, edge);

  const BlockLink* pages = tables[0].get()->links(0);
  const BlockLink page = pages[entity.index >> block_shift];
  Location& location = location_in(page, entity);
  const std::uint32_t old_row = location.row;
  const Place gap{from, old_row};
  const Place last{from, last_row};
  Place target{to, new_row};
  const Entity filler = id_at(last.links, last_row);
  const BlockLink filler_page = pages[filler.index >> block_shift];
  const std::size_t width = from.width;
  std::uintptr_t flags = page.bits & filler_page.bits;
  for (std::size_t column = 0; column < width; ++column)
    flags &= gap.links[column].bits & last.links[column].bits;
  for (std::size_t column = 0; column < to.width; ++column) flags &= target.links[column].bits;
  if ((flags & BlockLink::untracked) == 0) return move_any(entity, edge);

  location_in(filler_page, filler).row = old_row;
  location.archetype = edge.to_id;
  location.row = new_row;
  from.rows = last_row;
  to.rows = new_row + 1;
  id_at(target.links, new_row) = entity;
  id_at(gap.links, old_row) = filler;
  const Column* columns = edge.from_columns;
  const std::size_t changed = edge.column;
  void* place = AddsColumn ? target.value(changed, edge.size) : edge.tag_place;
  for (std::size_t column = 1; column < width; ++column) {
    const std::size_t size = columns[column].size;
    std::byte* value = gap.value(column, size);
    if (column == changed) target.links += AddsColumn ? 1 : -1;
    const bool is_dropped = !AddsColumn && column == changed;
    shift(is_dropped ? value : target.value(column, size), value, last.value(column, size), size);
  }
  return place;
}

template void* Editor::move_plain<true>(Entity, const Edge&) const;
template void* Editor::move_plain<false>(Entity, const Edge&) const;

}  // namespace orrery::detail
