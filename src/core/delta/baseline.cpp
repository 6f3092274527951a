#include "core/delta/baseline.hpp"

namespace orrery::detail {
namespace {

/// Whether `cut` is all that a baseline would take of `table`. Either may be null.
bool is_cut_from(const Table* cut, const Table* table, std::int16_t column) {
  if (rows_of(cut) != rows_of(table)) return false;
  for (std::uint32_t block = 0; block < blocks_for(rows_of(table)); ++block) {
    const BlockLink* ours = cut->links(block);
    const BlockLink* theirs = table->links(block);
    if (ours[0].get() != theirs[0].get() || (column >= 0 && ours[1].get() != theirs[column].get()))
      return false;
  }
  return true;
}

bool is_current(const State& baseline, const State& state, const Match* holders) {
  // An older index finds the same rows, but a large one is not worth its memory.
  if (&baseline.index() != &state.index() && baseline.index().rows > block_rows) return false;
  for (const Match* match = holders; match; match = match->next()) {
    if (!is_cut_from(baseline.table(match->table), state.table(match->table), match->columns[0]))
      return false;
  }
  return true;
}

StateRef cut_out(const State& state, Registry& registry, const Type& type, const State* earlier) {
  StateRef baseline{make_state(state.table_count)};
  baseline->tables()[0].set(Ref<Table>::share(&state.index()).detach(), 0);
  for (const Match* match = registry.holders(type).first(); match; match = match->next()) {
    const Table* table = state.table(match->table);
    if (rows_of(table) == 0) continue;
    const Table* old = earlier ? earlier->table(match->table) : nullptr;
    Ref<Table> cut = is_cut_from(old, table, match->columns[0])
                         ? Ref<Table>::share(old)
                         : share_columns(*table, registry.projection(*match->archetype, type));
    baseline->tables()[match->table].set(cut.detach(), 0);
  }
  return baseline;
}

}  // namespace

StateRef project(const State& state, Registry& registry, const Type& type, const State* earlier) {
  if (earlier && is_current(*earlier, state, registry.holders(type).first())) return StateRef::share(earlier);
  return cut_out(state, registry, type, earlier);
}

StateRef take_baseline(State& state, Registry& registry, const Type& type, const State* earlier) {
  // A world owns no block that it shares with `earlier`.
  if (earlier && is_current(*earlier, state, registry.holders(type).first())) return StateRef::share(earlier);
  state.tables()[0].disown();
  for (const Match* match = registry.holders(type).first(); match; match = match->next()) {
    if (!state.table(match->table) || !state.tables()[match->table].is(TableLink::owned)) continue;
    Table& table = *state.tables()[match->table].get();
    for (std::uint32_t block = 0; block < blocks_for(table.rows); ++block) {
      table.links(block)[0].disown();
      if (match->columns[0] >= 0) table.links(block)[match->columns[0]].disown();
    }
  }
  return cut_out(state, registry, type, earlier);
}

}  // namespace orrery::detail
