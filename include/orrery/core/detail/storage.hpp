#pragma once

/// The part of the storage that inline reads need. A `State` points to tables and a table to blocks. All
/// three are reference-counted and copied on the first write, so a snapshot is one more reference to the
/// `State`.

#include <atomic>
#include <cstddef>
#include <cstdint>

#include <orrery/core/entity.hpp>

namespace orrery::detail {

struct Archetype;
struct Cells;

inline constexpr std::uint32_t block_shift = 12;
inline constexpr std::uint32_t block_rows = 1U << block_shift;
inline constexpr std::uint32_t row_mask = block_rows - 1;

/// A pointer to 64-byte-aligned memory, and what its holder may do without looking at the reference count.
/// The flags mean something only while the holder is itself owned.
template <class T>
struct Link {
  static constexpr std::uintptr_t owned = 1;
  static constexpr std::uintptr_t untracked = 2;  ///< Of a block: writes need not be noted row by row.

  std::uintptr_t bits = 0;

  T* get() const { return reinterpret_cast<T*>(bits & ~std::uintptr_t{3}); }
  bool is(std::uintptr_t flag) const { return (bits & flag) != 0; }
  void set(T* target, std::uintptr_t flags) { bits = reinterpret_cast<std::uintptr_t>(target) | flags; }
  void disown() { set(get(), 0); }
};

using BlockLink = Link<std::byte>;

/// What `Table::column_of` holds where there is no column.
inline constexpr std::int16_t no_column = -1;
inline constexpr std::int16_t tag_column = -2;

/// The entities of one archetype. Column 0 holds their ids. Its links follow it in memory, block by block.
struct Table {
  std::atomic<std::uint32_t> references;
  std::uint32_t rows;
  std::uint32_t capacity;    ///< Rows that its blocks can hold.
  std::uint32_t width;       ///< Columns.
  std::uint32_t block_room;  ///< Blocks that it has links for.
  std::uint32_t type_limit;  ///< The length of `column_of`.
  const std::int16_t* column_of;
  const Archetype* archetype;

  BlockLink* links(std::uint32_t block) {
    return reinterpret_cast<BlockLink*>(this + 1) + std::size_t{block} * width;
  }
  const BlockLink* links(std::uint32_t block) const { return const_cast<Table*>(this)->links(block); }
  std::int16_t column(std::uint32_t type_id) const {
    return type_id < type_limit ? column_of[type_id] : no_column;
  }
  template <class T>
  const T* at(std::uint32_t column_index, std::uint32_t row) const {
    return reinterpret_cast<const T*>(links(row >> block_shift)[column_index].get()) + (row & row_mask);
  }
};

/// Where an entity lives. For a free id, `archetype` is 0 and `row` is the next free id.
struct Location {
  std::uint32_t generation;
  std::uint32_t archetype;
  std::uint32_t row;
};

inline constexpr std::uint32_t no_free_id = 0xffffffff;

/// Everything in a world but its tick and seed. Links to its tables follow it in memory, by archetype id.
/// Table 0 is the entity index: one column of `Location`.
struct State {
  std::atomic<std::uint32_t> references;
  std::uint32_t table_count;
  std::uint32_t live;
  std::uint32_t first_free;
  Cells* cells;

  Link<Table>* tables() { return reinterpret_cast<Link<Table>*>(this + 1); }
  const Link<Table>* tables() const { return const_cast<State*>(this)->tables(); }
  const Table* table(std::uint32_t archetype) const {
    return archetype < table_count ? tables()[archetype].get() : nullptr;
  }
  const Table& index() const { return *tables()[0].get(); }

  /// Null if the id is unknown or of another generation. A free id gives archetype 0, which has no types.
  const Location* find(Entity entity) const {
    const Table& ids = index();
    if (entity.index >= ids.rows) return nullptr;
    const auto* page = reinterpret_cast<const Location*>(ids.links(0)[entity.index >> block_shift].get());
    const Location* location = page + (entity.index & row_mask);
    return location->generation == entity.generation ? location : nullptr;
  }

  /// Null unless the entity is alive.
  const Location* locate(Entity entity) const {
    const Location* location = find(entity);
    return location && location->archetype != 0 ? location : nullptr;
  }
};

}  // namespace orrery::detail
