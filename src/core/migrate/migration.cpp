/// Moves a whole state to another game: its tables, its index and its cells.

#include <orrery/core/migrate.hpp>

#include <algorithm>

#include "core/delta/index_repair.hpp"
#include "core/migrate/converter.hpp"
#include "core/migrate/steps.hpp"
#include "core/schema/names.hpp"
#include "core/schema/type_list.hpp"
#include "core/storage/cells.hpp"
#include "core/world/internals.hpp"

namespace orrery {

using namespace detail;
using Change = MigrationChange::Kind;

namespace {

[[noreturn]] void throw_merged(const Type& type) {
  throw Error{Code::type_conflict,
              "a " + type.name + " is there under both its name and its former one; take the `was` away"};
}

/// Calls `work`, and says in its errors which entity it was about.
template <class Work>
void about(Entity entity, Work work) try {
  work();
} catch (const Error& error) {
  throw Error{error.code(), "entity " + to_string(entity) + ": " + error.what()};
}

}  // namespace

class Migration::Parts {
 public:
  Parts(const Game& to, DataLoss loss) : game(to), converter(to, loss), rules_(*Internals::rules(to)) {}

  const Type* successor(const Type& old) {
    const auto [known, is_new] = successors_.try_emplace(&old);
    if (is_new) known->second = find_successor(old);
    return known->second;
  }

  /// Overwrites a default value.
  void fill(const Type& old, const void* from, const Type& type, void* to) {
    converter.assign(old, from, type, to);
    if (converter.has_ranges(type)) require_in_range(game, {type, to});
  }

  Snapshot convert(const Snapshot& old) {
    rules_.freeze();
    const std::vector<MigrationStep> steps =
        Internals::rules(old) ? steps_between(old.game(), game) : std::vector<MigrationStep>{};
    std::set<std::string> drops;
    for (const MigrationStep& step : steps) drops.insert(step.drops.begin(), step.drops.end());
    if (converter.set_drops(std::move(drops))) successors_.clear();

    Snapshot moved = move_state(old);
    require_tick_rate(moved.tick_rate());
    if (steps.empty()) return moved;
    World world = moved.fork();
    bool ran = false;
    for (const MigrationStep& step : steps) {
      if (!run_step(step, old, world)) continue;
      converter.note({Change::converted, step.from, step.name});
      ran = true;
    }
    return ran ? world.light_snapshot() : moved;
  }

  Game game;
  Converter converter;

 private:
  Snapshot move_state(const Snapshot& old) {
    altered_ = false;
    const State& before = Internals::state(old);
    StateRef state{make_state(1)};
    state->tables()[0].set(Ref<Table>::share(&before.index()).detach(), 0);
    state->live = before.live;
    state->first_free = before.first_free;
    for (const Table* table : tables_in_order(before)) move_table(*table, state, nullptr);
    point_index_at_rows(*state);

    for (const Cell& cell : cells_of(before)) move_cell(cell, state, before.index().rows);
    if (Internals::rules(old)) add_new_resources(old.game(), *state);
    const SavedSideStates* sides = altered_ ? nullptr : Internals::side_states(old);
    return Internals::make_snapshot(game, std::move(state), Internals::lineage(old), {old.tick(), old.seed()},
                                    sides ? std::make_shared<SavedSideStates>(*sides) : nullptr);
  }

  void lose(const Type& old) {
    converter.drops(old.name) ? converter.note({Change::dropped, old.name}) : converter.lose(old.name);
  }

  const Type* find_successor(const Type& old) {
    if (converter.drops(old.name)) return nullptr;
    const std::vector<const Type*> types = game.types();
    if (const Type* same = type_named(types, old.name)) return same;
    for (const Type* type : types) {
      const TypeNotes* notes = notes_of(game, *type);
      if (!notes || notes->was != old.name) continue;
      converter.note({Change::renamed, type->name, old.name});
      return type;
    }
    return old.cpp_name.empty() ? nullptr : &game.declare(old);
  }

  /// The successor of a type that the state holds.
  const Type* follow(const Type& old) {
    const Type* type = successor(old);
    altered_ |= !type || type->name != old.name || !converter.alike(old, *type);
    return type;
  }

  const Archetype& archetype_for(const Archetype& old, bool is_baseline) {
    std::vector<const Type*> types;
    for (const Type* old_type : old.types) {
      const Type* type = follow(*old_type);
      if (!type && !is_baseline) lose(*old_type);
      if (type && std::ranges::count(types, type) > 0) throw_merged(*type);
      if (type) types.push_back(type);
    }
    return *rules_.registry.bundle(std::move(types)).archetype;
  }

  /// `only` is the component of a baseline, or null for the world itself.
  void move_table(const Table& old, StateRef& state, const Type* only) {
    const Archetype& whole = archetype_for(*old.archetype->whole, only != nullptr);
    const Archetype& archetype = only ? rules_.registry.projection(whole, *only) : whole;
    // Tables merge where all that told them apart has been dropped.
    const std::uint32_t first = rows_of(state->table(archetype.id));
    const auto stays = [&](const Type* type) { return converter.alike(*type, *type); };
    if (first == 0 && archetype.types == old.archetype->types &&
        std::ranges::all_of(archetype.types, stays)) {
      replace_table(state.pointer(), archetype, share_columns(old, archetype));
    } else {
      append_converted(old, writable_link(state.pointer(), archetype));
    }
    if (!only) require_rows_in_range(*state->table(archetype.id), first);
  }

  void append_converted(const Table& old, TableLink& link) {
    const Archetype& archetype = *link.get()->archetype;
    const std::uint32_t first = link.get()->rows;
    append_rows(link, old.rows, [&](std::uint32_t column, std::byte* to, std::uint32_t, std::uint32_t count) {
      construct_values(*archetype.columns[column].type, to, count);
    });
    Table& table = *link.get();
    for (std::uint32_t row = 0; row < old.rows; ++row)
      std::memcpy(value_at(table, 0, first + row), value_at(old, 0, row), sizeof(Entity));
    for (const Type* old_type : old.archetype->types) {
      const Type* type = successor(*old_type);
      for (std::uint32_t row = 0; type && row < old.rows; ++row) {
        about(*old.at<Entity>(0, row), [&] {
          // A tag's place is shared, and has no bytes to write.
          if (type->is_tag() && old_type->is_tag()) return;
          converter.assign(*old_type, component_at(old, *old_type, row), *type,
                           const_cast<void*>(component_at(table, *type, first + row)));
        });
      }
    }
  }

  void require_rows_in_range(const Table& table, std::uint32_t first) {
    for (const Type* type : table.archetype->types) {
      if (!converter.has_ranges(*type)) continue;
      for (std::uint32_t row = first; row < table.rows; ++row) {
        about(*table.at<Entity>(0, row),
              [&] { require_in_range(game, {*type, component_at(table, *type, row)}); });
      }
    }
  }

  /// Each game numbers its archetypes in its own way.
  static void point_index_at_rows(State& state) {
    for (const Table* table : tables_in_order(state)) {
      for (std::uint32_t row = 0; row < table->rows; ++row) {
        const Entity entity = *table->at<Entity>(0, row);
        writable_location(writable_table(state, 0), entity.index) = {entity.generation, table->archetype->id,
                                                                     row};
      }
    }
  }

  /// Whether the new game has a use for a cell, which then holds `type`.
  bool has_use(const Cell& cell, const Type* type) const {
    if (cell.kind == CellKind::resource || cell.kind == CellKind::events) return type != nullptr;
    const auto system = std::ranges::find(rules_.systems, cell.system, &System::name);
    if (system == rules_.systems.end()) return false;
    const Use use = cell.kind == CellKind::inbox ? Use::read_events : Use::changes;
    return cell.kind == CellKind::switched_off || std::ranges::any_of(system->extras, [&](const Term& term) {
             return term.use == use && term.type == type;
           });
  }

  void drop_cell(const Cell& cell) {
    altered_ = true;
    if (cell.kind == CellKind::resource) lose(*cell.type);
    if (cell.kind == CellKind::inbox)
      converter.note(
          {Change::dropped, "each " + cell.type->name + " that waited for system " + quote(cell.system)});
    if (cell.kind == CellKind::switched_off)
      converter.note({Change::dropped, "the switch of system " + quote(cell.system)});
  }

  void move_cell(const Cell& old, StateRef& state, std::uint32_t ids) {
    const Type* type = old.type ? follow(*old.type) : nullptr;
    if (!has_use(old, type)) return drop_cell(old);
    const CellKey key{old.kind, type, old.system};
    if (type && find_cell(*state, key)) throw_merged(*type);
    Cell& cell = writable_cell(*state, key);
    if (old.baseline) {
      cell.baseline = StateRef{make_state(1)};
      for (const Table* table : tables_in_order(*old.baseline)) move_table(*table, cell.baseline, type);
      rebuild_index(cell.baseline.pointer(), ids);
    } else if (old.values) {
      cell.values = make_values(*type);
      cell.values->list.resize(old.values->list.size());
      for (std::size_t at = 0; at < old.values->list.size(); ++at)
        fill(*old.type, old.values->list.at(at), *type, cell.values->list.at(at));
    }
  }

  /// Start hooks would have set them, and do not run again.
  void add_new_resources(const Game& old_game, State& state) {
    const std::vector<const Type*> old_types = old_game.types();
    for (const Type* type : game.types()) {
      const TypeNotes* notes = notes_of(game, *type);
      const bool is_new = notes && notes->role == Role::resource && !type_named(old_types, type->name);
      if ((!is_new && type != rules_.parameters) || find_cell(state, {CellKind::resource, type})) continue;
      writable_values(state, {CellKind::resource, type}).resize(1);
      converter.note({Change::added, type->name});
    }
  }

  Rules& rules_;
  std::map<const Type*, const Type*> successors_;
  bool altered_ = false;  ///< In the snapshot that is being converted.
};

std::string to_string(const MigrationChange& change) {
  if (change.kind == Change::added) return change.subject + " was added";
  if (change.kind == Change::renamed) return change.subject + " was renamed from " + change.detail;
  if (change.kind == Change::retyped) return change.subject + " went from " + change.detail;
  if (change.kind == Change::converted) return change.subject + " was converted by " + quote(change.detail);
  return change.subject + " was dropped";
}

Migration::Migration(const Game& to, DataLoss loss) : parts_(std::make_unique<Parts>(to, loss)) {}
Migration::~Migration() = default;

const Type* Migration::successor(const Type& old) { return parts_->successor(old); }
const std::vector<MigrationChange>& Migration::changes() const { return parts_->converter.changes(); }

Value Migration::convert(ValueView old, const Type& wanted) {
  Value value{wanted};
  parts_->fill(*old.type, old.data, wanted, value.data());
  return value;
}

Snapshot Migration::convert(const Snapshot& old) { return parts_->convert(old); }

World Migration::convert(const World& old) {
  World world = convert(old.snapshot()).fork();
  if (const Locals* locals = Internals::existing_locals(old)) {
    world.rename(locals->name);
    Internals::locals(world).services = locals->services;
  }
  return world;
}

}  // namespace orrery
