#include "core/storage/state.hpp"

#include <memory>

#include "core/storage/cells.hpp"

namespace orrery::detail {
namespace {

std::size_t state_size(std::uint32_t table_count) { return sizeof(State) + table_count * sizeof(TableLink); }

/// The same counts and links, with no reference added.
State* shallow_copy(const State& source, std::uint32_t table_count) {
  State* state = make_state(table_count);
  state->live = source.live;
  state->first_free = source.first_free;
  state->cells = source.cells;
  std::copy_n(source.tables(), source.table_count, state->tables());
  return state;
}

TableLink& link_for(State*& state, const Archetype& archetype) {
  if (archetype.id >= state->table_count) {
    State* old = std::exchange(state, shallow_copy(*state, archetype.id + 1));
    give_memory(old, state_size(old->table_count));
  }
  return state->tables()[archetype.id];
}

}  // namespace

const State& empty_state() {
  static const State* const empty = [] {
    State* state = make_state(1);
    state->tables()[0].set(make_table(index_archetype(), 1), 0);
    return state;
  }();
  return *empty;
}

State* make_state(std::uint32_t table_count) {
  const std::size_t size = round_to_line(state_size(table_count));
  table_count = static_cast<std::uint32_t>((size - sizeof(State)) / sizeof(TableLink));
  auto* state = new (take_memory(size)) State{{1}, table_count, 0, no_free_id, nullptr};
  std::uninitialized_value_construct_n(state->tables(), table_count);
  return state;
}

void release(State* state) noexcept {
  if (!drop_reference(state->references)) return;
  for (const TableLink link : std::span{state->tables(), state->table_count}) {
    if (link.get()) release(link.get());
  }
  if (state->cells) release(state->cells);
  give_memory(state, state_size(state->table_count));
}

void own_state(State*& state) {
  if (!is_unique(state->references)) {
    State* copy = shallow_copy(*state, state->table_count);
    for (const TableLink link : std::span{copy->tables(), copy->table_count}) {
      if (link.get()) add_reference(link.get()->references);
    }
    if (copy->cells) add_reference(copy->cells->references);
    release(std::exchange(state, copy));
  }
  for (TableLink& link : std::span{state->tables(), state->table_count}) link.disown();
}

void open_table(State*& state, const Archetype& archetype) {
  TableLink& link = link_for(state, archetype);
  if (link.get()) {
    own_table(link);
  } else {
    link.set(make_table(archetype, 1), TableLink::owned);
  }
}

void replace_table(State*& state, const Archetype& archetype, Ref<Table> table) {
  TableLink& link = link_for(state, archetype);
  const Ref<Table> old{link.get()};
  link.set(table.detach(), 0);
}

std::vector<const Table*> tables_in_order(const State& state) {
  std::vector<const Table*> tables;
  for (std::uint32_t id = 1; id < state.table_count; ++id) {
    if (rows_of(state.table(id)) > 0) tables.push_back(state.table(id));
  }
  std::ranges::sort(tables, {}, [](const Table* table) { return table->archetype->key; });
  return tables;
}

}  // namespace orrery::detail
