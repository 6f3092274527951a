/// Counting what a world holds.

#include <unordered_set>

#include "core/storage/cells.hpp"
#include "core/world/internals.hpp"
#include "core/world/unshared.hpp"

namespace orrery {

using namespace detail;

namespace {

/// What values hold outside themselves.
std::size_t outside_bytes(const Type& type, const void* values, std::size_t count) {
  if (type.trivial || type.kind == Kind::opaque) return 0;
  std::size_t bytes = 0;
  for (std::size_t at = 0; at < count; ++at) {
    const std::byte* value = static_cast<const std::byte*>(values) + at * type.size;
    if (type.kind == Kind::text) {
      const std::size_t length = reinterpret_cast<const std::string*>(value)->size();
      if (length > std::string{}.capacity()) bytes += length;
    } else if (type.kind == Kind::array) {
      bytes += outside_bytes(*type.element, value, type.length);
    } else if (type.kind == Kind::record) {
      for (const Field& field : type.fields) bytes += outside_bytes(*field.type, value + field.offset, 1);
    } else {
      const std::size_t length = type.sequence.size(value);
      if (type.kind == Kind::list) bytes += length * type.element->size;
      bytes += outside_bytes(*type.element, type.sequence.data(value), length);
    }
  }
  return bytes;
}

/// A thing is the world's own if each reference on the way to it is the only one.
class Tally {
 public:
  explicit Tally(const State& state) : state_(state), own_(is_unique(state.references)) {}

  void add_everything() {
    add(own_, round_to_line(sizeof(State) + state_.table_count * sizeof(TableLink)));
    for (std::uint32_t id = 0; id < state_.table_count; ++id) {
      const Table* table = state_.table(id);
      if (!table) continue;
      add(owns(*table), round_to_line(table_size(table->width, table->block_room)));
      for (std::uint32_t column = 0; column < table->width; ++column) add_column(*table, column);
    }
    for (const Cell& cell : cells_of(state_)) add_cell(cell);
  }

  void add_column(const Table& table, std::uint32_t column) {
    const Type& type = column_type(table, column);
    for (std::uint32_t block = 0; block < blocks_for(table.capacity); ++block) {
      const std::byte* values = table.links(block)[column].get();
      const BlockHeader& header = header_of(values);
      add(owns(table) && is_unique(header.references),
          bytes_of_block(values, type) + outside_bytes(type, values, rows_in_block(table, block)));
    }
  }

  void add_cell(const Cell& cell) {
    if (!cell.values) return;
    const ValueList& list = cell.values->list;
    add(own_ && is_unique(state_.cells->references) && is_unique(cell.values->references),
        list.size() * cell.type->size + outside_bytes(*cell.type, list.at(0), list.size()));
  }

  MemoryUsage use() const { return use_; }

 private:
  bool owns(const Table& table) const { return own_ && is_unique(table.references); }
  void add(bool own, std::size_t bytes) { (own ? use_.own : use_.shared) += bytes; }

  const State& state_;
  bool own_;
  MemoryUsage use_;
};

SystemUsage use_of(const System& system, const State& state) {
  Tally tally{state};
  for (const Term& term : system.extras) {
    if (term.use != Use::read_resource && term.use != Use::write_resource) continue;
    if (const Cell* cell = find_cell(state, {CellKind::resource, term.type})) tally.add_cell(*cell);
  }
  if (!system.plan) return {system.name, 0, tally.use()};
  for (const Match* match = system.plan->first(); match; match = match->next()) {
    const Table* table = state.table(match->table);
    for (std::size_t at = 0; table && at < system.plan->accesses.size(); ++at) {
      if (match->columns[at] >= 0) tally.add_column(*table, match->columns[at]);
    }
  }
  return {system.name, count_rows(*system.plan, state), tally.use()};
}

/// Calls `visit(address, bytes)` for each thing that states can share. `bytes()` counts it.
template <class F>
void each_part(const State& state, const F& visit) {
  for (std::uint32_t id = 0; id < state.table_count; ++id) {
    const Table* table = state.table(id);
    if (!table) continue;
    visit(table, [&] { return table_size(table->width, table->block_room); });
    for (std::uint32_t block = 0; block < blocks_for(table->capacity); ++block) {
      for (std::uint32_t column = 0; column < table->width; ++column) {
        const std::byte* values = table->links(block)[column].get();
        visit(values, [&] {
          const Type& type = column_type(*table, column);
          return bytes_of_block(values, type) + outside_bytes(type, values, rows_in_block(*table, block));
        });
      }
    }
  }
  for (const Cell& cell : cells_of(state)) {
    if (cell.baseline) each_part(*cell.baseline, visit);
    if (!cell.values) continue;
    const ValueList& list = cell.values->list;
    visit(&list,
          [&] { return list.size() * cell.type->size + outside_bytes(*cell.type, list.at(0), list.size()); });
  }
}

template <class F>
void each_part(const Snapshot& snapshot, const F& visit) {
  each_part(Internals::state(snapshot), visit);
  if (const SavedSideStates* sides = Internals::side_states(snapshot)) {
    for (const auto& side : sides->by_name) visit(side.second.get(), [&] { return side.second->size(); });
  }
}

}  // namespace

std::size_t detail::unshared_bytes(const Snapshot& snapshot, const Snapshot& kept) {
  std::unordered_set<const void*> counted{nullptr};
  each_part(kept, [&](const void* part, const auto&) { counted.insert(part); });
  std::size_t sum = sizeof(State) + Internals::state(snapshot).table_count * sizeof(TableLink);
  each_part(snapshot, [&](const void* part, const auto& bytes) {
    if (counted.insert(part).second) sum += bytes();
  });
  return sum;
}

MemoryUsage World::memory() const {
  Tally tally{*state_};
  tally.add_everything();
  return tally.use();
}

std::vector<SystemUsage> World::systems() const {
  std::vector<SystemUsage> uses;
  for (const System* system : rules_->schedule().order) uses.push_back(use_of(*system, *state_));
  return uses;
}

}  // namespace orrery
