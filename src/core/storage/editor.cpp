#include "core/storage/editor.hpp"

#include <orrery/core/error.hpp>

namespace orrery::detail {
namespace {

[[noreturn]] void throw_too_many() {
  throw Error{Code::limit,
              "a world holds at most " + std::to_string(max_ids) + " entities; use several worlds"};
}

/// Calls `visit(entity, row)` for the rows from `first` on.
template <class Visit>
void each_entity(const Table& table, std::uint32_t first, Visit visit) {
  for (std::uint32_t row = first; row < table.rows;) {
    const Entity* entity = table.at<Entity>(0, row);
    for (const std::uint32_t end = std::min(table.rows, (row | row_mask) + 1); row < end; ++row)
      visit(*entity++, row);
  }
}

/// Copies rows that may lie across two blocks.
void copy_rows(const Table& source, std::uint32_t column, std::uint32_t first, std::uint32_t count,
               std::byte* to) {
  const Type& type = column_type(source, column);
  const std::uint32_t head = std::min(count, block_rows - (first & row_mask));
  copy_values(type, to, value_at(source, column, first), head);
  if (head == count) return;
  try {
    copy_values(type, to + std::size_t{head} * type.size, value_at(source, column, first + head),
                count - head);
  } catch (...) {
    destroy_values(type, to, head);
    throw;
  }
}

void fill_new_column(Table& table, std::uint32_t column, const void* value) {
  const Type& type = column_type(table, column);
  for (std::uint32_t block = 0; block < blocks_for(table.rows); ++block) {
    const std::uint32_t capacity = std::min(table.capacity, block_rows);
    table.links(block)[column].set(filled_block(type, capacity, value, rows_in_block(table, block)), 0);
  }
}

}  // namespace

void require_room(const State& state, std::size_t more) {
  if (more > max_ids - state.live) throw_too_many();
}

Table& Editor::grow_index(std::size_t more) const {
  if (more > max_ids - index().rows) throw_too_many();
  reserve_rows(state_->tables()[0], static_cast<std::uint32_t>(index().rows + more));
  return index();
}

Table& Editor::make_room(TableLink& link) {
  reserve_rows(link, link.get()->rows + 1);
  Table& table = *link.get();
  own_columns(table, table.rows >> block_shift);
  return table;
}

void Editor::own_for_removal(Table& table, std::uint32_t row) {
  own_columns(table, (table.rows - 1) >> block_shift);
  for (std::uint32_t column = 0; column < table.width; ++column) writable_value(table, column, row);
}

void Editor::destroy_row(Table& table, std::uint32_t row) noexcept {
  for (std::uint32_t column = 1; column < table.width; ++column) {
    destroy_values(column_type(table, column), value_at(table, column, row));
  }
}

void Editor::spawn_reserved(Entity entity, const Bundle& bundle, void** places) const {
  Table& table = table_with_room(*bundle.archetype);
  writable_location(index(), entity.index) = {entity.generation, bundle.archetype->id, table.rows};
  append(table, entity, bundle, places);
}

void* Editor::move_any(Entity entity, const Edge& edge) const {
  Table& to = table_with_room(*edge.to);
  Location& location = writable_location(index(), entity.index);
  Table& from = writable_table(*state_, location.archetype);
  const std::uint32_t old_row = location.row;
  Location& last = prepare_removal(from, old_row);

  const std::uint32_t new_row = to.rows++;
  const BlockLink* sources = from.links(old_row >> block_shift);
  const BlockLink* targets = to.links(new_row >> block_shift);
  void* place = edge.adds_column ? value_at(to, edge.column, new_row) : tag_storage();
  id_at(targets++, new_row) = id_at(sources++, old_row);
  std::uint32_t at = 1;
  for (const Column& column : component_columns(from)) {
    std::byte* source = (sources++)->get() + std::size_t{old_row & row_mask} * column.size;
    if (at++ == edge.column) {
      if (!edge.adds_column) {
        destroy_values(*column.type, source);
        continue;
      }
      ++targets;
    }
    relocate(column, (targets++)->get() + std::size_t{new_row & row_mask} * column.size, source);
  }
  fill_gap(from, old_row, last);
  location.archetype = edge.to_id;
  location.row = new_row;
  return place;
}

void Editor::take_ids(std::span<Entity> entities, std::uint32_t archetype, std::uint32_t first_row) const {
  std::uint32_t done = 0;
  for (; done < entities.size() && state_->first_free != no_free_id; ++done) {
    entities[done] = take_id(archetype, first_row + done);
  }
  if (done == entities.size()) return;
  const std::uint32_t first_id = grow_index(entities.size() - done).rows;
  const std::span<Entity> fresh = entities.subspan(done);
  append_rows(state_->tables()[0], static_cast<std::uint32_t>(fresh.size()),
              [&](std::uint32_t, std::byte* to, std::uint32_t first, std::uint32_t count) {
                auto* locations = reinterpret_cast<Location*>(to);
                Entity* ids = fresh.data() + first;
                const std::uint32_t id = first_id + first;
                const std::uint32_t row = first_row + done + first;
                const std::uint32_t table = archetype;
                for (std::uint32_t at = 0; at < count; ++at) locations[at] = {1, table, row + at};
                for (std::uint32_t at = 0; at < count; ++at) ids[at] = {id + at, 1};
              });
}

void Editor::spawn_rows(const Archetype& archetype, std::span<Entity> entities, FillColumn fill) const {
  TableLink& link = writable_link(state_, archetype);
  const std::uint32_t first_row = link.get()->rows;
  append_rows(link, static_cast<std::uint32_t>(entities.size()),
              [&](std::uint32_t column, std::byte* to, std::uint32_t first, std::uint32_t count) {
                if (column > 0) return fill(column, to, first, count);
                take_ids(entities.subspan(first, count), archetype.id, first_row + first);
                std::memcpy(to, &entities[first], count * sizeof(Entity));
                state_->live += count;
              });
}

void Editor::despawn_table(const Archetype& archetype) const {
  const Table& table = *state_->table(archetype.id);
  Table& ids = index();
  each_entity(table, 0, [&](Entity entity, std::uint32_t) {
    free_id(writable_location(ids, entity.index), entity.index);
  });
  state_->live -= table.rows;
  replace_table(state_, archetype, {});
}

void Editor::move_table(const Archetype& archetype, const Edge& edge, const void* added) const {
  const Table& source = *state_->table(archetype.id);
  const std::uint32_t first_row = rows_of(state_->table(edge.to->id));
  if (first_row == 0) {
    Ref<Table> table = share_columns(source, *edge.to);
    if (edge.adds_column) fill_new_column(*table, edge.column, added);
    replace_table(state_, *edge.to, std::move(table));
  } else {
    append_rows(writable_link(state_, *edge.to), source.rows,
                [&](std::uint32_t column, std::byte* to, std::uint32_t first, std::uint32_t count) {
                  const Type& type = *edge.to->columns[column].type;
                  if (edge.adds_column && column == edge.column) return fill_values(type, to, added, count);
                  copy_rows(source, column == 0 ? 0 : source.column(type.id), first, count, to);
                });
  }
  replace_table(state_, archetype, {});
  Table& ids = index();
  each_entity(*state_->table(edge.to->id), first_row,
              [&ids, to = edge.to_id](Entity entity, std::uint32_t row) {
                Location& location = writable_location(ids, entity.index);
                location.archetype = to;
                location.row = row;
              });
}

}  // namespace orrery::detail
