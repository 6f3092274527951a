#include "core/delta/index_repair.hpp"

#include <algorithm>

#include "core/delta/codec.hpp"

namespace orrery::detail {
namespace {

void require(bool holds) {
  if (!holds) throw_damaged_state("its ids and its tables disagree");
}

void place(State& state, Entity entity, std::uint32_t table, std::uint32_t row) {
  require(entity.index < state.index().rows && entity.generation != 0 &&
          entity.generation <= max_generation_limit);
  writable_location(writable_table(state, 0), entity.index) = {entity.generation, table, row};
}

void check_row(const State& state, std::uint32_t table, std::uint32_t row) {
  if (row >= rows_of(state.table(table))) return;
  const Location* location = state.locate(*state.table(table)->at<Entity>(0, row));
  require(location && location->archetype == table && location->row == row);
}

}  // namespace

template <class Visit>
void IndexRepair::each_row(const State& state, Visit visit) const {
  for (const Stretch& stretch : stretches_) {
    const Table* table = state.table(stretch.table);
    for (std::uint32_t row = stretch.first; row < std::min(stretch.end, rows_of(table)); ++row) {
      visit(*table->at<Entity>(0, row), stretch.table, row);
    }
  }
}

/// Checks the row that an id has now, and the one that it had.
void IndexRepair::check_id(const State& state, std::uint32_t id) const {
  if (id < state.index().rows) {
    const Location& location = *state.index().at<Location>(0, id);
    require(location.generation != 0);
    if (location.archetype != 0) {
      const Table* table = state.table(location.archetype);
      require(location.row < rows_of(table) &&
              *table->at<Entity>(0, location.row) == Entity{id, location.generation});
    } else {
      require(location.row == no_free_id || location.row < state.index().rows);
    }
  }
  if (id < before_.index().rows) {
    const Location& old = *before_.index().at<Location>(0, id);
    if (old.archetype != 0) check_row(state, old.archetype, old.row);
  }
}

/// The id from which the old list of free ids goes on unchanged, or `no_free_id`. Spawns take ids from its
/// head, so the tail of a long list is usually not followed.
std::uint32_t IndexRepair::unchanged_free_tail(const State& state) const {
  const Table& old_ids = before_.index();
  if (state.index().rows < old_ids.rows) return no_free_id;
  const auto was_free_and_changed = [&](std::uint32_t id) {
    if (id >= old_ids.rows) return false;
    const Location& old = *old_ids.at<Location>(0, id);
    const Location& now = *state.index().at<Location>(0, id);
    return old.archetype == 0 &&
           (now.archetype != 0 || now.generation != old.generation || now.row != old.row);
  };
  auto changed = std::ranges::count_if(freed_, was_free_and_changed);
  each_row(state, [&](Entity entity, std::uint32_t, std::uint32_t) {
    changed += was_free_and_changed(entity.index);
  });
  std::uint32_t id = before_.first_free;
  for (; was_free_and_changed(id); id = old_ids.at<Location>(0, id)->row) --changed;
  return changed == 0 ? id : no_free_id;
}

void IndexRepair::check_free_list(const State& state) const {
  const std::uint32_t free_ids = state.index().rows - state.live;
  const std::uint32_t tail = unchanged_free_tail(state);
  std::uint32_t id = state.first_free;
  for (std::size_t passed = 0; id != no_free_id && id != tail; ++passed) {
    const Location& location = *state.index().at<Location>(0, id);
    if (passed == free_ids || location.archetype != 0 || location.generation > max_generation_limit)
      throw_damaged_state("its list of free ids holds one that is not free");
    id = location.row;
  }
}

void IndexRepair::finish(State& state) const {
  each_row(state,
           [&](Entity entity, std::uint32_t table, std::uint32_t row) { place(state, entity, table, row); });

  each_row(state, [&](Entity entity, std::uint32_t table, std::uint32_t row) {
    check_row(state, table, row);
    check_id(state, entity.index);
  });
  each_row(before_, [&](Entity entity, std::uint32_t, std::uint32_t) { check_id(state, entity.index); });
  for (const std::uint32_t id : freed_) check_id(state, id);
  // Where the index shrank, a free id that was left alone may point past its end.
  const std::uint32_t old_ids = before_.index().rows;
  const std::uint32_t ids = state.index().rows;
  for (std::uint32_t id = ids < old_ids ? 0 : old_ids; id < std::max(ids, old_ids); ++id) check_id(state, id);

  state.live = 0;
  for (std::uint32_t table = 1; table < state.table_count; ++table) state.live += rows_of(state.table(table));
  check_free_list(state);
}

void rebuild_index(State*& baseline, std::uint32_t ids) {
  replace_table(baseline, index_archetype(), {});
  append_rows(writable_link(baseline, index_archetype()), ids,
              [](std::uint32_t, std::byte* to, std::uint32_t, std::uint32_t count) {
                std::memset(to, 0, count * sizeof(Location));
              });
  for (const Table* table : tables_in_order(*baseline)) {
    for (std::uint32_t row = 0; row < table->rows; ++row)
      place(*baseline, *table->at<Entity>(0, row), table->archetype->id, row);
  }
}

}  // namespace orrery::detail
