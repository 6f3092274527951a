#pragma once

/// The part of a world's state that belongs to no entity.

#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "core/schema/value_list.hpp"
#include "core/storage/state.hpp"

namespace orrery::detail {

enum class CellKind : std::uint8_t {
  resource,      ///< One value.
  events,        ///< What the last tick emitted.
  inbox,         ///< The events that a system has yet to read.
  baseline,      ///< One component, as a system last saw it.
  switched_off,  ///< A system, with no type and no values.
};

struct CellKey {
  CellKind kind;
  const Type* type;  ///< The game's own.
  std::string_view system = {};

  friend bool operator==(const CellKey&, const CellKey&) = default;
  /// The order of cells, which depends on names alone.
  auto order() const { return std::tuple{kind, type ? std::string_view{type->name} : "", system}; }
};

struct SharedValues {
  ReferenceCount references{1};
  ValueList list;
};
void release(SharedValues* values) noexcept;

inline Ref<SharedValues> make_values(const Type& type) { return Ref{new SharedValues{{1}, ValueList{type}}}; }

struct Cell {
  CellKind kind;
  const Type* type;
  std::string system;
  Ref<SharedValues> values = {};
  StateRef baseline = {};

  CellKey key() const { return {kind, type, system}; }
};

struct Cells {
  ReferenceCount references{1};
  std::vector<Cell> list;
};
void release(Cells* cells) noexcept;

inline std::span<const Cell> cells_of(const State& state) {
  return state.cells ? std::span<const Cell>{state.cells->list} : std::span<const Cell>{};
}

inline const Cell* find_cell(const State& state, const CellKey& key) {
  for (const Cell& cell : cells_of(state)) {
    if (cell.key() == key) return &cell;
  }
  return nullptr;
}

bool same_values(const Cell& left, const Cell& right);

// These need a state that its world owns.

std::vector<Cell>& writable_cells(State& state);
/// The cell is made if there is none.
Cell& writable_cell(State& state, const CellKey& key);
ValueList& writable_values(State& state, const CellKey& key);
void erase_cell(State& state, const CellKey& key);

}  // namespace orrery::detail
