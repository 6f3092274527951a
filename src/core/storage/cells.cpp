#include "core/storage/cells.hpp"

#include <orrery/core/value.hpp>

namespace orrery::detail {

/// Room for the inboxes and events that come and go in a tick.
constexpr std::size_t spare_cells = 8;

void release(SharedValues* values) noexcept {
  if (drop_reference(values->references)) delete values;
}

void release(Cells* cells) noexcept {
  if (drop_reference(cells->references)) delete cells;
}

bool same_values(const Cell& left, const Cell& right) {
  if (left.values.get() == right.values.get()) return true;
  const ValueList& ours = left.values->list;
  const ValueList& theirs = right.values->list;
  if (ours.size() != theirs.size()) return false;
  for (std::size_t at = 0; at < ours.size(); ++at) {
    if (!equal_values(*left.type, ours.at(at), theirs.at(at))) return false;
  }
  return true;
}

std::vector<Cell>& writable_cells(State& state) {
  if (!state.cells) {
    state.cells = new Cells;
  } else if (!is_unique(state.cells->references)) {
    std::vector<Cell> copy;
    copy.reserve(state.cells->list.size() + spare_cells);
    copy = state.cells->list;
    release(std::exchange(state.cells, new Cells{{1}, std::move(copy)}));
  }
  return state.cells->list;
}

Cell& writable_cell(State& state, const CellKey& key) {
  std::vector<Cell>& cells = writable_cells(state);
  if (const Cell* found = find_cell(state, key)) return const_cast<Cell&>(*found);
  const auto place =
      std::ranges::find_if(cells, [&](const Cell& cell) { return key.order() < cell.key().order(); });
  return *cells.insert(place, Cell{key.kind, key.type, std::string{key.system}});
}

ValueList& writable_values(State& state, const CellKey& key) {
  Ref<SharedValues>& values = writable_cell(state, key).values;
  if (!values) {
    values = make_values(*key.type);
  } else if (!is_unique(values->references)) {
    values = Ref{new SharedValues{{1}, values->list}};
  }
  return values->list;
}

void erase_cell(State& state, const CellKey& key) {
  if (!find_cell(state, key)) return;
  std::erase_if(writable_cells(state), [&](const Cell& cell) { return cell.key() == key; });
}

}  // namespace orrery::detail
