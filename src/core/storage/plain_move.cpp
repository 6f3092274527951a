/// Moving a row where nothing has to be allocated, copied on write, noted or constructed, as is usual. This
/// makes no call and follows each pointer once, which saves a fifth of the general way's time.

#include <array>
#include <utility>

#include "core/storage/editor.hpp"

namespace orrery::detail {
namespace {

/// A row of a table.
struct Place {
  Place(const Table& table, std::size_t width, std::uint32_t row)
      : links(table.links(0) + (row >> block_shift) * width), at(row & row_mask) {}

  Entity& id() const { return reinterpret_cast<Entity*>(links->get())[at]; }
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

/// The loops are unrolled for tables of up to this many columns.
constexpr std::size_t widest_unrolled = 5;
constexpr std::size_t any_width = 0;

template <bool AddsColumn, std::size_t Width>
void* move_row(const Editor& editor, Entity entity, const Edge& edge) {
  const State& state = *editor.state();
  const TableLink* tables = state.tables();
  if (edge.to_id >= state.table_count ||
      (tables[0].bits & tables[edge.from_id].bits & tables[edge.to_id].bits & TableLink::owned) == 0)
    return editor.move_any(entity, edge);
  Table& from = *tables[edge.from_id].get();
  Table& to = *tables[edge.to_id].get();
  const std::uint32_t last_row = from.rows - 1;
  const std::uint32_t new_row = to.rows;
  if (new_row == to.capacity || (last_row & row_mask) == 0) return editor.move_any(entity, edge);

  const BlockLink* pages = tables[0].get()->links(0);
  const BlockLink page = pages[entity.index >> block_shift];
  Location& location = location_in(page, entity);
  const std::uint32_t old_row = location.row;
  const std::size_t width = Width == any_width ? from.width : Width;
  const std::size_t to_width = AddsColumn ? width + 1 : to.width;
  const Place gap{from, width, old_row};
  const Place last{from, width, last_row};
  Place target{to, to_width, new_row};
  const Entity filler = last.id();
  const BlockLink filler_page = pages[filler.index >> block_shift];
  std::uintptr_t flags = page.bits & filler_page.bits & target.links[to_width - 1].bits;
  for (std::size_t column = 0; column < width; ++column) {
    flags &= gap.links[column].bits & last.links[column].bits;
    if (AddsColumn || column + 1 < width) flags &= target.links[column].bits;
  }
  if ((flags & BlockLink::untracked) == 0) return editor.move_any(entity, edge);

  location_in(filler_page, filler).row = old_row;
  location.archetype = edge.to_id;
  location.row = new_row;
  from.rows = last_row;
  to.rows = new_row + 1;
  target.id() = entity;
  gap.id() = filler;
  const Column* columns = edge.from_columns;
  const std::size_t changed = edge.column;
  void* place = AddsColumn ? target.value(changed, edge.size) : edge.tag_place;
#pragma GCC unroll 4
  for (std::size_t column = 1; column < width; ++column) {
    const std::size_t size = columns[column].size;
    std::byte* value = gap.value(column, size);
    if (column == changed) target.links += AddsColumn ? 1 : -1;
    const bool is_dropped = !AddsColumn && column == changed;
    shift(is_dropped ? value : target.value(column, size), value, last.value(column, size), size);
  }
  return place;
}

template <std::size_t... Widths>
constexpr auto moves_by_width(std::index_sequence<Widths...> /*widths*/) {
  return std::array{std::array{&move_row<false, Widths>, &move_row<true, Widths>}...};
}

}  // namespace

void* Editor::move_plain(Entity entity, const Edge& edge) const {
  static constexpr auto moves = moves_by_width(std::make_index_sequence<widest_unrolled + 1>{});
  return moves[edge.from_width <= widest_unrolled ? edge.from_width : any_width][edge.adds_column ? 1 : 0](
      *this, entity, edge);
}

}  // namespace orrery::detail
