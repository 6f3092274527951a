/// What changed between two states, by entity.

#include <orrery/core/delta.hpp>

#include "core/delta/row_set.hpp"
#include "core/storage/cells.hpp"
#include "core/world/internals.hpp"

namespace orrery {
namespace detail {
namespace {

using Visitor = FunctionRef<void(const ChangedRows&)>;

const void* find_component(const State& state, Entity entity, const Type& type) {
  const Location* location = state.locate(entity);
  const Table* table = location ? state.table(location->archetype) : nullptr;
  return table ? component_at(*table, type, location->row) : nullptr;
}

/// Joins changes that are neighbours on both sides.
class Runs {
 public:
  Runs(const Type& type, Visitor visitor) : size_(type.size), visitor_(visitor) {}

  void add(const Entity* entity, const void* before, const void* after) {
    if (run_.size > 0 && entity == run_.entities + run_.size && follows(run_.before, before) &&
        follows(run_.after, after)) {
      ++run_.size;
      return;
    }
    flush();
    run_ = {entity, before, after, 1};
  }

  void flush() {
    if (run_.size > 0) visitor_(run_);
    run_.size = 0;
  }

 private:
  bool follows(const void* start, const void* value) const {
    return value == (start ? offset_by(start, run_.size * size_) : nullptr);
  }

  std::size_t size_;
  Visitor visitor_;
  ChangedRows run_{};
};

const std::byte* block_values(const Table& table, std::int16_t column, std::uint32_t block) {
  return column >= 0 ? table.links(block)[column].get() : tag_storage();
}

/// Calls `visit(block, row)` for the rows of `table` at which `other` has another entity or none.
template <class Visit>
void each_moved_row(const Table* table, const Table* other, Visit visit) {
  if (table == other) return;
  for (std::uint32_t block = 0; block < blocks_for(rows_of(table)); ++block) {
    if (share_block(*table, other, 0, block)) continue;
    RowSet moved{rows_in_block(*table, block)};
    moved.add_differences(*table, other, 0, block);
    moved.each([&](std::uint32_t row) { visit(block, row); });
  }
}

void visit_removals(const Comparison& states, const Match& match, const Type& type, Visitor visitor) {
  const Table* table = states.before->table(match.table);
  Runs runs{type, visitor};
  each_moved_row(table, states.after->table(match.table), [&](std::uint32_t block, std::uint32_t row) {
    const Entity* entity = table->at<Entity>(0, block << block_shift) + row;
    if (find_component(*states.after, *entity, type)) return;
    runs.add(entity, block_values(*table, table->column(type.id), block) + std::size_t{row} * type.size,
             nullptr);
  });
  runs.flush();
}

void visit_block(const State& before, const Table& table, const Table* old, std::uint32_t block,
                 const Type& type, ChangeKinds kinds, Visitor visitor) {
  const std::int16_t column = table.column(type.id);
  const bool compares = column >= 0 && (kinds & edits) != 0;
  if (share_block(table, old, 0, block) && (!compares || share_block(table, old, column, block))) return;

  RowSet moved{rows_in_block(table, block)};
  moved.add_differences(table, old, 0, block);
  RowSet suspects = moved;
  if (compares) suspects.add_differences(table, old, column, block);

  const std::size_t size = type.size;
  const Entity* entities = table.at<Entity>(0, block << block_shift);
  const std::byte* values = block_values(table, column, block);
  if (moved.empty()) {
    const std::byte* old_values = block_values(*old, column, block);
    return suspects.each_run([&](std::uint32_t first, std::uint32_t count) {
      visitor({entities + first, old_values + first * size, values + first * size, count});
    });
  }
  Runs runs{type, visitor};
  suspects.each([&](std::uint32_t row) {
    const std::byte* value = values + row * size;
    if (!moved.has(row))
      return runs.add(entities + row, block_values(*old, column, block) + row * size, value);
    const void* old_value = find_component(before, entities[row], type);
    if (old_value ? compares && !equal_values(type, old_value, value) : (kinds & additions) != 0) {
      runs.add(entities + row, old_value, value);
    }
  });
  runs.flush();
}

/// The entities of `state` that are not alive in `other`.
std::vector<Entity> only_in(const State& state, const State& other) {
  std::vector<Entity> entities;
  for (const Table* table : tables_in_order(state)) {
    each_moved_row(table, other.table(table->archetype->id), [&](std::uint32_t block, std::uint32_t row) {
      const Entity entity = table->at<Entity>(0, block << block_shift)[row];
      if (!other.locate(entity)) entities.push_back(entity);
    });
  }
  return entities;
}

void sort_by_name(std::vector<const Type*>& types) {
  std::ranges::sort(types, {}, &Type::name);
  types.erase(std::unique(types.begin(), types.end()), types.end());
}

}  // namespace

void Comparison::visit(const Type& type, ChangeKinds kinds, Visitor visitor) const {
  kinds = static_cast<ChangeKinds>(kinds & reported);
  if (!rules || before == after) return;
  const Type& own = rules->registry.resolve(type);
  const Match* first = rules->registry.holders(own).first();
  if ((kinds & removals) != 0) {
    for (const Match* match = first; match; match = match->next())
      visit_removals(*this, *match, own, visitor);
  }
  if (kinds == removals) return;
  for (const Match* match = first; match; match = match->next()) {
    const Table* table = after->table(match->table);
    const Table* old = before->table(match->table);
    if (table == old) continue;
    for (std::uint32_t block = 0; block < blocks_for(rows_of(table)); ++block) {
      visit_block(*before, *table, old, block, own, kinds, visitor);
    }
  }
}

}  // namespace detail

using namespace detail;

Delta diff(Snapshot before, Snapshot after) {
  const Rules* ours = Internals::rules(before);
  const Rules* theirs = Internals::rules(after);
  if (ours && theirs && ours != theirs) {
    throw Error{Code::foreign_handle,
                "the snapshots are of two games; encode one, and decode it for the other's"};
  }
  return {std::move(before), std::move(after)};
}

Comparison Delta::states() const {
  Rules* rules = Internals::rules(after_);
  return {rules ? rules : Internals::rules(before_), &Internals::state(before_), &Internals::state(after_)};
}

std::vector<Entity> Delta::spawned() const {
  return only_in(Internals::state(after_), Internals::state(before_));
}
std::vector<Entity> Delta::despawned() const {
  return only_in(Internals::state(before_), Internals::state(after_));
}

void Delta::each(const Type& type, FunctionRef<void(const ChangedRows&)> visit) const {
  states().visit(type, all_changes, visit);
}

std::vector<const Type*> Delta::changed_components() const {
  const Comparison both = states();
  std::vector<const Type*> types;
  for (std::uint32_t id = 1; id < std::max(both.before->table_count, both.after->table_count); ++id) {
    const Table* table = both.after->table(id);
    const Table* old = both.before->table(id);
    if (table == old) continue;
    const std::vector<const Type*>& held = (table ? table : old)->archetype->types;
    types.insert(types.end(), held.begin(), held.end());
  }
  sort_by_name(types);
  std::erase_if(types, [&](const Type* type) {
    bool changed = false;
    each(*type, [&](const ChangedRows&) { changed = true; });
    return !changed;
  });
  return types;
}

std::vector<const Type*> Delta::changed_resources() const {
  const Comparison both = states();
  std::vector<const Type*> types;
  for (const auto& [state, other] :
       {std::pair{both.before, both.after}, std::pair{both.after, both.before}}) {
    for (const Cell& cell : cells_of(*state)) {
      if (cell.kind != CellKind::resource) continue;
      const Cell* counterpart = find_cell(*other, cell.key());
      if (!counterpart || !same_values(cell, *counterpart)) types.push_back(cell.type);
    }
  }
  sort_by_name(types);
  return types;
}

}  // namespace orrery
