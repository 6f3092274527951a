/// Changes to many entities. Inside a loop they wait, and so go one by one.

#include "core/schema/value_list.hpp"
#include "core/world/internals.hpp"
#include "core/world/values.hpp"

namespace orrery {

using namespace detail;

namespace {

/// Does all that can throw before the entities change: checks them, and copies the shared blocks that are in
/// the way. `toggled` is a component that they may gain or lose.
void prepare(World& world, EntityList entities, const Type* toggled) {
  const Editor editor = Internals::editor(world);
  State& state = *editor.state();
  std::vector<const Archetype*> prepared;
  for (std::size_t at = 0; at < entities.size(); ++at) {
    const Location* location = Internals::find(world, entities[at]);
    if (!location && !(Internals::scope(world) && editor.is_reserved(entities[at]))) throw_dead(entities[at]);
    if (!location || Internals::scope(world)) continue;
    const Archetype& archetype = *state.table(location->archetype)->archetype;
    if (archetype.trivial && (!toggled || toggled->trivial)) continue;
    Table& table = writable_table(state, archetype.id);
    own_columns(table, location->row >> block_shift);
    if (std::ranges::count(prepared, &archetype) > 0) continue;
    prepared.push_back(&archetype);
    own_end(table, entities.size());
    if (toggled) prepare_arrivals(state, *Internals::registry(world).edge(archetype, *toggled).to);
  }
}

/// Copies of a value, or of an array of them, to be moved from.
ValueList stage(const Type& type, const void* values, bool repeated, std::size_t count) {
  ValueList staged{type};
  for (std::size_t at = 0; at < count; ++at)
    staged.append(offset_by(values, repeated ? 0 : at * type.size), 1);
  return staged;
}

/// Calls `change(editor, archetype)` for each table of a plan that has rows, or for none. Tables that have
/// `first` come before the others.
template <class Change>
void change_tables(World& world, const Plan& plan, const Type* first, Change change) {
  const State& state = *Internals::writable_state(world);
  std::vector<const Archetype*> archetypes;
  bool can_throw = first && !first->trivial;
  for (const Match* match = plan.first(); match; match = match->next()) {
    if (rows_of(state.table(match->table)) == 0) continue;
    archetypes.push_back(match->archetype);
    can_throw |= !match->archetype->trivial;
  }
  if (first) {
    std::ranges::stable_partition(archetypes,
                                  [&](const Archetype* one) { return one->column(*first) != no_column; });
  }
  Checkpoint checkpoint{world, can_throw};
  const Editor editor = Internals::editor(world);
  for (const Archetype* archetype : archetypes) change(editor, *archetype);
  checkpoint.keep();
}

void overwrite_column(Table& table, std::uint32_t column, const Value& value) {
  const Type& type = column_type(table, column);
  for (std::uint32_t block = 0; block < blocks_for(table.rows); ++block) {
    const std::uint32_t rows = rows_in_block(table, block);
    BlockLink& link = table.links(block)[column];
    std::byte* filled = filled_block(type, header_of(link.get()).capacity, value.data(), rows);
    release_block(link.get(), type, rows);
    link.set(filled, freely_writable);
  }
}

}  // namespace

std::vector<Entity> World::spawn_columns(const Signature& bundle, std::size_t count,
                                         std::initializer_list<Column> columns) {
  const Bundle& resolved = rules_->registry.bundle(bundle);
  require_room(*state_, count);
  std::vector<Value> copies;  // A repeated value may lie in this world, and move as the table grows.
  copies.reserve(columns.size());
  std::vector<Column> sources(resolved.archetype->columns.size());
  const Column* given = columns.begin();
  for (const Bundle::Part& part : resolved.parts) {
    Column source = *given++;
    if (source.size == repeated) {
      source.data = copies.emplace_back(*part.type, source.data).data();
    } else if (source.size != count) {
      throw Error{Code::invalid_argument, "spawn_from got " + std::to_string(source.size) + " of " +
                                              part.type->name + " for " + std::to_string(count) +
                                              " entities; give lists of one length"};
    }
    if (part.column >= 0) sources[part.column] = source;
  }

  std::vector<Entity> entities(count);
  if (scope_) {
    for (std::size_t at = 0; at < count; ++at) {
      std::vector<Value> values;
      for (const Bundle::Part& part : resolved.parts) {
        const Column source = part.column >= 0 ? sources[part.column] : Column{nullptr, repeated};
        values.emplace_back(
            *part.type, source.size == repeated ? source.data : offset_by(source.data, at * part.type->size));
      }
      entities[at] = spawn_values(values);
    }
    return entities;
  }
  std::vector<ValueList> staged;  // Copying these may throw, so it is done before anything changes.
  staged.reserve(sources.size());
  for (std::size_t column = 1; column < sources.size(); ++column) {
    const Type& type = *resolved.archetype->columns[column].type;
    if (type.trivial) continue;
    staged.push_back(stage(type, sources[column].data, sources[column].size == repeated, count));
    sources[column] = {staged.back().at(0), count};
  }
  const auto fill = [&](std::uint32_t column, std::byte* to, std::uint32_t first, std::uint32_t rows) {
    const Type& type = *resolved.archetype->columns[column].type;
    if (sources[column].size == repeated) return fill_values(type, to, sources[column].data, rows);
    std::byte* from = offset_by(const_cast<void*>(sources[column].data), std::size_t{first} * type.size);
    if (type.trivial) return copy_values(type, to, from, rows);
    for (std::size_t at = 0; at < rows; ++at) move_value(type, to + at * type.size, from + at * type.size);
  };
  Internals::editor(*this).spawn_rows(*resolved.archetype, entities, fill);
  return entities;
}

void World::despawn_many(EntityList entities) {
  prepare(*this, entities, nullptr);
  for (std::size_t at = 0; at < entities.size(); ++at) {
    if (scope_ || alive(entities[at])) despawn(entities[at]);  // It may be listed twice.
  }
}

void World::set_many(EntityList entities, const Value& component) {
  const Type& type = rules_->registry.resolve(component.type());
  prepare(*this, entities, &type);
  const ValueList staged = stage(type, component.data(), true, type.trivial ? 1 : entities.size());
  for (std::size_t at = 0; at < entities.size(); ++at) {
    fill_place(type, place_component(entities[at], type), staged.at(type.trivial ? 0 : at));
  }
}

void World::remove_many(EntityList entities, const Type& type) {
  const Type& own = rules_->registry.resolve(type);
  prepare(*this, entities, &own);
  for (std::size_t at = 0; at < entities.size(); ++at) remove(entities[at], own);
}

void World::despawn_all(const Query& query) {
  if (scope_) return despawn_many(entities(query));
  change_tables(*this, plan(query), nullptr,
                [](const Editor& editor, const Archetype& archetype) { editor.despawn_table(archetype); });
}

void World::set_all(const Query& query, const Value& component) {
  if (scope_) return set_many(entities(query), component);
  const Type& type = rules_->registry.resolve(component.type());
  change_tables(*this, plan(query), &type, [&](const Editor& editor, const Archetype& archetype) {
    const std::int16_t column = archetype.column(type);
    if (column >= 0) overwrite_column(writable_table(*state_, archetype.id), column, component);
    if (column == no_column)
      editor.move_table(archetype, rules_->registry.edge(archetype, type), component.data());
  });
}

void World::remove_all(const Query& query, const Type& type) {
  if (scope_) return remove_many(entities(query), type);
  const Type& own = rules_->registry.resolve(type);
  change_tables(*this, plan(query), nullptr, [&](const Editor& editor, const Archetype& archetype) {
    if (archetype.column(own) != no_column)
      editor.move_table(archetype, rules_->registry.edge(archetype, own), nullptr);
  });
}

}  // namespace orrery
