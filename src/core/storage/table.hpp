#pragma once

/// A table's rows. Whatever writes needs a table that its state owns.

#include <algorithm>

#include <orrery/core/function_ref.hpp>

#include "core/storage/archetype.hpp"
#include "core/storage/block.hpp"

namespace orrery::detail {

using TableLink = Link<Table>;

inline std::uint32_t blocks_for(std::uint32_t rows) { return (rows + row_mask) >> block_shift; }

inline std::uint32_t rows_in_block(const Table& table, std::uint32_t block) {
  const std::uint32_t first = block << block_shift;
  return first < table.rows ? std::min(table.rows - first, block_rows) : 0;
}

/// A missing table has no rows.
inline std::uint32_t rows_of(const Table* table) { return table ? table->rows : 0; }

inline const Type& column_type(const Table& table, std::uint32_t column) {
  return *table.archetype->columns[column].type;
}

inline std::byte* value_at(const Table& table, std::uint32_t column, std::uint32_t row) {
  return table.links(row >> block_shift)[column].get() +
         std::size_t{row & row_mask} * table.archetype->columns[column].size;
}

/// A component by the game's own type, or null if the table lacks it.
inline const void* component_at(const Table& table, const Type& type, std::uint32_t row) {
  const std::int16_t column = table.column(type.id);
  if (column >= 0) return value_at(table, column, row);
  return column == tag_column ? tag_storage() : nullptr;
}

inline std::size_t table_size(std::size_t width, std::uint32_t block_room) {
  return sizeof(Table) + width * block_room * sizeof(BlockLink);
}

Table* make_table(const Archetype& archetype, std::uint32_t block_room);
void release(Table* table) noexcept;

/// A table with the rows of `source`, which shares the columns that both archetypes have. The caller fills
/// the links of any other column.
Ref<Table> share_columns(const Table& source, const Archetype& archetype);

/// Makes the link's table its state's alone, by copying it if it is shared.
void own_table(TableLink& link);

/// Makes room for `rows` in all. The table may move.
void reserve_rows(TableLink& link, std::uint32_t rows);

/// Appends rows. `fill(column, to, first, count)` constructs values for `count` of them, from number `first`.
using FillColumn = FunctionRef<void(std::uint32_t, std::byte*, std::uint32_t, std::uint32_t)>;
void append_rows(TableLink& link, std::uint32_t count, FillColumn fill);

/// Destroys the rows from `rows` on.
void truncate_rows(Table& table, std::uint32_t rows);

/// Frees the empty blocks, but for one.
void drop_spare_blocks(Table& table) noexcept;

inline std::byte* writable_block(Table& table, std::uint32_t column, std::uint32_t block) {
  BlockLink& link = table.links(block)[column];
  if (!link.is(BlockLink::untracked)) [[unlikely]] {
    own_block(link, column_type(table, column), rows_in_block(table, block), false);
  }
  return link.get();
}

inline void own_columns(Table& table, std::uint32_t block) {
  for (std::uint32_t column = 0; column < table.width; ++column) writable_block(table, column, block);
}

/// Owns the blocks that adding a row or removing `removals` rows would write. Only copying a shared block can
/// throw in a structural change, so this lets a series of them be done whole or not at all.
void own_end(Table& table, std::size_t removals);

/// The block remembers the row, so that a comparison with the block that it was copied from looks nowhere
/// else.
inline std::byte* writable_value(Table& table, std::uint32_t column, std::uint32_t row) {
  BlockLink& link = table.links(row >> block_shift)[column];
  if (!link.is(BlockLink::owned)) [[unlikely]] {
    own_block(link, column_type(table, column), rows_in_block(table, row >> block_shift), true);
  }
  if (!link.is(BlockLink::untracked)) written_rows(link.get())[(row & row_mask) / 64] |= 1ULL << (row % 64);
  return value_at(table, column, row);
}

}  // namespace orrery::detail
