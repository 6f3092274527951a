#include "core/delta/baseline.hpp"

namespace orrery::detail {

StateRef project(const State& state, Registry& registry, const Type& type) {
  StateRef baseline{make_state(state.table_count)};
  baseline->tables()[0].set(Ref<Table>::share(&state.index()).detach(), 0);
  for (const Match* match = registry.holders(type).first(); match; match = match->next()) {
    const Table* table = state.table(match->table);
    if (rows_of(table) == 0) continue;
    const Archetype& projection = registry.projection(*match->archetype, type);
    baseline->tables()[match->table].set(share_columns(*table, projection).detach(), 0);
  }
  return baseline;
}

StateRef take_baseline(State& state, Registry& registry, const Type& type) {
  state.tables()[0].disown();
  for (const Match* match = registry.holders(type).first(); match; match = match->next()) {
    if (!state.table(match->table) || !state.tables()[match->table].is(TableLink::owned)) continue;
    Table& table = *state.tables()[match->table].get();
    for (std::uint32_t block = 0; block < blocks_for(table.rows); ++block) {
      table.links(block)[0].disown();
      if (match->columns[0] >= 0) table.links(block)[match->columns[0]].disown();
    }
  }
  return project(state, registry, type);
}

}  // namespace orrery::detail
