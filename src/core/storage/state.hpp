#pragma once

/// The root of a world's storage. Whatever writes needs a state that its world owns.

#include "core/storage/table.hpp"

namespace orrery::detail {

using StateRef = Ref<State>;

/// The state of every empty world. It is never unique, so it is never written.
const State& empty_state();

State* make_state(std::uint32_t table_count);
void release(State* state) noexcept;

/// Makes the state the caller's alone, by copying it if it is shared.
void own_state(State*& state);

void open_table(State*& state, const Archetype& archetype);

/// The owned link to an archetype's table, which is made if there is none. The state may move, and with it
/// every link that an earlier call returned.
inline TableLink& writable_link(State*& state, const Archetype& archetype) {
  if (archetype.id >= state->table_count || !state->tables()[archetype.id].is(TableLink::owned))
      [[unlikely]] {
    open_table(state, archetype);
  }
  return state->tables()[archetype.id];
}

/// A table that is known to exist.
inline Table& writable_table(State& state, std::uint32_t archetype) {
  TableLink& link = state.tables()[archetype];
  if (!link.is(TableLink::owned)) [[unlikely]] {
    own_table(link);
  }
  return *link.get();
}

/// Puts `table`, which may be null, in the place of an archetype's.
void replace_table(State*& state, const Archetype& archetype, Ref<Table> table);

/// The tables that have rows, in the order of their keys.
std::vector<const Table*> tables_in_order(const State& state);

}  // namespace orrery::detail
