#include "core/storage/table.hpp"

#include <bit>
#include <memory>

#include "core/schema/lifecycle.hpp"

namespace orrery::detail {
namespace {

constexpr std::uint32_t first_capacity = 4;

void release_blocks(Table& table, std::uint32_t first, std::uint32_t end) noexcept {
  for (std::uint32_t block = first; block < end; ++block) {
    BlockLink* links = table.links(block);
    const std::uint32_t rows = rows_in_block(table, block);
    for (std::uint32_t column = 0; column < table.width; ++column) {
      if (links[column].get()) release_block(links[column].get(), column_type(table, column), rows);
      links[column] = {};
    }
  }
}

void grow_links(TableLink& link, std::uint32_t blocks) {
  Table& old = *link.get();
  Table* table = make_table(*old.archetype, std::max(blocks, old.block_room * 2));
  table->rows = old.rows;
  table->capacity = old.capacity;
  std::copy(old.links(0), old.links(old.block_room), table->links(0));
  give_memory(&old, table_size(old.width, old.block_room));
  link.set(table, TableLink::owned);
}

void grow_columns(Table& table, std::uint32_t block, std::uint32_t capacity) {
  for (std::uint32_t column = 0; column < table.width; ++column) {
    grow_block(table.links(block)[column], column_type(table, column), rows_in_block(table, block), capacity);
  }
  table.capacity = (block << block_shift) + capacity;
}

}  // namespace

Table* make_table(const Archetype& archetype, std::uint32_t block_room) {
  const auto width = static_cast<std::uint32_t>(archetype.columns.size());
  auto* table = new (take_memory(table_size(width, block_room)))
      Table{{1},
            0,
            0,
            width,
            block_room,
            static_cast<std::uint32_t>(archetype.column_of.size()),
            archetype.column_of.data(),
            &archetype};
  std::uninitialized_value_construct(table->links(0), table->links(block_room));
  return table;
}

void release(Table* table) noexcept {
  if (!drop_reference(table->references)) return;
  release_blocks(*table, 0, table->block_room);
  give_memory(table, table_size(table->width, table->block_room));
}

Ref<Table> share_columns(const Table& source, const Archetype& archetype) {
  const std::uint32_t blocks = blocks_for(source.rows);
  Ref<Table> table{make_table(archetype, std::max(blocks, 1U))};
  table->rows = source.rows;
  table->capacity = std::min(source.capacity, blocks << block_shift);
  for (std::uint32_t column = 0; column < table->width; ++column) {
    const bool same_place = column == 0 || source.archetype == &archetype;
    const int from =
        same_place ? static_cast<int>(column) : source.column(archetype.columns[column].type->id);
    if (from < 0) continue;
    for (std::uint32_t block = 0; block < blocks; ++block) {
      std::byte* shared = source.links(block)[from].get();
      add_reference(header_of(shared).references);
      table->links(block)[column].set(shared, 0);
    }
  }
  return table;
}

void own_table(TableLink& link) {
  Table* table = link.get();
  if (is_unique(table->references)) {
    std::for_each(table->links(0), table->links(table->block_room), [](BlockLink& block) { block.disown(); });
  } else {
    table = share_columns(*table, *table->archetype).detach();
    release(link.get());
  }
  link.set(table, TableLink::owned);
}

void reserve_rows(TableLink& link, std::uint32_t rows) {
  if (rows <= link.get()->capacity) return;
  if (blocks_for(rows) > link.get()->block_room) grow_links(link, blocks_for(rows));
  Table& table = *link.get();
  if (table.capacity < block_rows)
    grow_columns(table, 0, std::bit_ceil(std::clamp(rows, first_capacity, block_rows)));
  while (table.capacity < rows) grow_columns(table, table.capacity >> block_shift, block_rows);
}

void append_rows(TableLink& link, std::uint32_t count, FillColumn fill) {
  reserve_rows(link, link.get()->rows + count);
  Table& table = *link.get();
  for (std::uint32_t done = 0; done < count;) {
    const std::uint32_t part = std::min(count - done, block_rows - (table.rows & row_mask));
    own_columns(table, table.rows >> block_shift);
    all_or_none(
        table.width,
        [&](std::uint32_t column) { fill(column, value_at(table, column, table.rows), done, part); },
        [&](std::uint32_t column) {
          destroy_values(column_type(table, column), value_at(table, column, table.rows), part);
        });
    table.rows += part;
    done += part;
  }
}

void truncate_rows(Table& table, std::uint32_t rows) {
  const std::uint32_t last = rows >> block_shift;
  const std::uint32_t kept = rows & row_mask;
  if (kept > 0) {
    own_columns(table, last);
    for (std::uint32_t column = 0; column < table.width; ++column) {
      destroy_values(column_type(table, column), value_at(table, column, rows),
                     rows_in_block(table, last) - kept);
    }
  }
  release_blocks(table, blocks_for(rows), table.block_room);
  table.rows = rows;
  table.capacity = std::min(table.capacity, blocks_for(rows) << block_shift);
}

void own_end(Table& table, std::size_t removals) {
  const auto first = static_cast<std::uint32_t>(table.rows - std::min<std::size_t>(table.rows, removals));
  for (std::uint32_t block = first >> block_shift; block < blocks_for(table.rows); ++block)
    own_columns(table, block);
}

void drop_spare_blocks(Table& table) noexcept {
  const std::uint32_t kept = blocks_for(table.rows) + 1;
  release_blocks(table, kept, blocks_for(table.capacity));
  table.capacity = std::min(table.capacity, kept << block_shift);
}

}  // namespace orrery::detail
