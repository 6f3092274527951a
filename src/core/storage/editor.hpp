#pragma once

#include "core/schema/lifecycle.hpp"
#include "core/storage/state.hpp"

namespace orrery::detail {

/// In the `row` of an id that is taken but not yet alive.
inline constexpr std::uint32_t reserved_id = 0xfffffffe;
/// Generations from this on mark the provisional ids of a system's spawns.
inline constexpr std::uint32_t provisional_generation = 0x80000000;
inline constexpr std::uint32_t max_generation_limit = provisional_generation - 2;
inline constexpr std::uint32_t max_ids = 1U << 30;

inline Location& writable_location(Table& index, std::uint32_t id) {
  const BlockLink& page = index.links(0)[id >> block_shift];  // The index has one column.
  if (!page.is(BlockLink::untracked)) [[unlikely]] {
    own_columns(index, id >> block_shift);
  }
  return reinterpret_cast<Location*>(page.get())[id & row_mask];
}

/// Spawns, despawns and moves entities in a state that its world owns. It checks no argument. Whatever can
/// throw is done before anything changes.
class Editor {
 public:
  Editor(State*& state, std::uint32_t generation_limit)
      : state_(state), generation_limit_(generation_limit) {}

  State*& state() const { return state_; }

  /// Gives the uninitialised place of each part of the bundle, which the caller must fill at once.
  Entity spawn(const Bundle& bundle, void** places) const {
    Table& table = table_with_room(*bundle.archetype);
    const Entity entity = take_id(bundle.archetype->id, table.rows);
    append(table, entity, bundle, places);
    return entity;
  }

  Entity reserve() const { return take_id(0, reserved_id); }
  bool is_reserved(Entity entity) const {
    const Location* location = state_->find(entity);
    return location && location->archetype == 0 && location->row == reserved_id;
  }
  void spawn_reserved(Entity entity, const Bundle& bundle, void** places) const;
  /// Frees an id that is in no table.
  void free_id(std::uint32_t id) const { free_id(writable_location(index(), id), id); }

  void despawn(Entity entity) const {
    Location& location = writable_location(index(), entity.index);
    Table& table = writable_table(*state_, location.archetype);
    Location& last = prepare_removal(table, location.row);
    if (!table.archetype->trivial) destroy_row(table, location.row);
    fill_gap(table, location.row, last);
    free_id(location, entity.index);
    --state_->live;
  }

  /// Moves an entity along an edge. If that adds a column, returns its uninitialised place.
  void* move(Entity entity, const Edge& edge) const {
    return edge.is_plain ? move_plain(entity, edge) : move_any(entity, edge);
  }
  /// The same, by the way that suits every edge and state.
  void* move_any(Entity entity, const Edge& edge) const;

  // A table at a time. If a component's copy constructor throws, the caller must restore the state.

  /// Writes the new ids to `entities`. `fill` is as for `append_rows`, but never gets column 0.
  void spawn_rows(const Archetype& archetype, std::span<Entity> entities, FillColumn fill) const;
  void despawn_table(const Archetype& archetype) const;
  /// `added` is the value for a column that the edge adds.
  void move_table(const Archetype& archetype, const Edge& edge, const void* added) const;

 private:
  Table& index() const { return writable_table(*state_, 0); }

  /// Its next row can be written without a check.
  Table& table_with_room(const Archetype& archetype) const {
    TableLink& link = writable_link(state_, archetype);
    Table& table = *link.get();
    if (table.rows < table.capacity && all_untracked(table, table.rows, table.rows)) [[likely]] {
      return table;
    }
    return make_room(link);
  }

  /// Whether both rows can be written without a check.
  static bool all_untracked(const Table& table, std::uint32_t row, std::uint32_t other_row) {
    const BlockLink* links = table.links(row >> block_shift);
    const BlockLink* others = table.links(other_row >> block_shift);
    std::size_t column = table.width;
    do {
      --column;
      if ((links[column].bits & others[column].bits & BlockLink::untracked) == 0) return false;
    } while (column > 0);
    return true;
  }

  /// `links` are those of the row's block.
  static Entity& id_at(const BlockLink* links, std::uint32_t row) {
    return reinterpret_cast<Entity*>(links->get())[row & row_mask];
  }
  /// The columns after that of the ids, whose fixed size makes it quicker to copy apart.
  static std::span<const Column> component_columns(const Table& table) {
    return std::span{table.archetype->columns}.subspan(1);
  }

  Entity take_id(std::uint32_t archetype, std::uint32_t row) const {
    Table* ids = &index();
    std::uint32_t id = state_->first_free;
    if (id == no_free_id) {
      if (ids->rows == ids->capacity) [[unlikely]] {
        ids = &grow_index(1);
      }
      id = ids->rows;
      writable_location(*ids, id) = {1, archetype, row};
      ids->rows = id + 1;
      return {id, 1};
    }
    Location& location = writable_location(*ids, id);
    state_->first_free = location.row;
    location.archetype = archetype;
    location.row = row;
    return {id, location.generation};
  }

  void free_id(Location& location, std::uint32_t id) const {
    const bool retired = location.generation >= generation_limit_;
    location = {location.generation + 1, 0, retired ? no_free_id : state_->first_free};
    if (!retired) state_->first_free = id;
  }

  void append(Table& table, Entity entity, const Bundle& bundle, void** places) const {
    const BlockLink* links = table.links(table.rows >> block_shift);
    const std::size_t row = table.rows & row_mask;
    id_at(links, table.rows++) = entity;
    ++state_->live;
    for (const Bundle::Part& part : bundle.parts) {
      *places++ = part.column < 0 ? tag_storage() : links[part.column].get() + row * part.type->size;
    }
  }

  /// Makes the row and the last row writable, and returns the last one's location.
  Location& prepare_removal(Table& table, std::uint32_t row) const {
    const std::uint32_t last = table.rows - 1;
    if (!all_untracked(table, row, last)) [[unlikely]] {
      own_for_removal(table, row);
    }
    return writable_location(index(), table.at<Entity>(0, last)->index);
  }

  static void relocate(const Column& column, std::byte* to, std::byte* from) {
    if (column.trivial) [[likely]] {
      copy_small(to, from, column.size);
    } else {
      relocate_values(*column.type, to, from);
    }
  }

  /// Moves the last row into one whose values are gone.
  static void fill_gap(Table& table, std::uint32_t row, Location& last_location) {
    const std::uint32_t last = --table.rows;
    if (row != last) {
      last_location.row = row;
      const BlockLink* to = table.links(row >> block_shift);
      const BlockLink* from = table.links(last >> block_shift);
      id_at(to++, row) = id_at(from++, last);
      for (const Column& column : component_columns(table)) {
        relocate(column, (to++)->get() + std::size_t{row & row_mask} * column.size,
                 (from++)->get() + std::size_t{last & row_mask} * column.size);
      }
    }
    if ((last & row_mask) == 0) [[unlikely]] {
      drop_spare_blocks(table);
    }
  }

  void* move_plain(Entity entity, const Edge& edge) const;
  static Table& make_room(TableLink& link);
  static void own_for_removal(Table& table, std::uint32_t row);
  static void destroy_row(Table& table, std::uint32_t row) noexcept;
  Table& grow_index(std::size_t more) const;
  void take_ids(std::span<Entity> entities, std::uint32_t archetype, std::uint32_t first_row) const;

  State*& state_;
  std::uint32_t generation_limit_;
};

/// Throws `Code::limit` if a world with this state cannot hold that many more entities.
void require_room(const State& state, std::size_t more);

}  // namespace orrery::detail
