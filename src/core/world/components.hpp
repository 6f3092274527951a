#pragma once

/// Setting and removing a live entity's component at once. The type is the game's own.

#include "core/rules/registry.hpp"
#include "core/storage/editor.hpp"

namespace orrery::detail {

/// Returns the component's uninitialised place, which the caller must fill at once.
inline void* place_now(const Editor& editor, Registry& registry, Entity entity, Location location,
                       const Type& type) {
  const Table& table = *editor.state()->tables()[location.archetype].get();
  const std::int16_t column = table.column(type.id);
  if (column == no_column) return editor.move(entity, registry.edge(*table.archetype, type));
  if (column == tag_column) return tag_storage();
  void* value = writable_value(writable_table(*editor.state(), location.archetype), column, location.row);
  destroy_values(type, value);
  return value;
}

inline void remove_now(const Editor& editor, Registry& registry, Entity entity, Location location,
                       const Type& type) {
  const Table& table = *editor.state()->tables()[location.archetype].get();
  if (table.column(type.id) != no_column) editor.move(entity, registry.edge(*table.archetype, type));
}

/// After this, moving rows into the archetype's table copies nothing, and so cannot throw.
inline void prepare_arrivals(State& state, const Archetype& archetype) {
  if (!archetype.trivial && rows_of(state.table(archetype.id)) > 0)
    own_end(writable_table(state, archetype.id), 1);
}

/// Fills such a place, and leaves `from` to be destroyed.
inline void fill_place(const Type& type, void* place, void* from) noexcept {
  if (!type.is_tag()) move_value(type, place, from);
}

}  // namespace orrery::detail
