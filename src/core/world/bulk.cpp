/// Changes to many entities. Inside a loop they wait, and so go one by one.

#include "core/world/internals.hpp"
#include "core/world/values.hpp"

namespace orrery {

using namespace detail;

namespace {

/// Throws for a dead entity. Returns whether copying any of their components can throw.
bool check_entities(World& world, std::span<const Entity> entities) {
  const Editor editor = Internals::editor(world);
  const State& state = *editor.state();
  bool can_throw = false;
  for (const Entity entity : entities) {
    if (const Location* location = state.locate(entity)) {
      can_throw |= !state.table(location->archetype)->archetype->trivial;
    } else if (!Internals::scope(world) || !editor.is_reserved(entity)) {
      throw_dead(entity);
    }
  }
  return can_throw;
}

/// Calls `change` for each entity, or for none.
template <class Change>
void change_each(World& world, std::span<const Entity> entities, bool can_throw, Change change) {
  can_throw |= check_entities(world, entities);
  Checkpoint checkpoint{world, can_throw && !Internals::scope(world)};
  for (const Entity entity : entities) change(entity);
  checkpoint.keep();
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
  Internals::writable_state(*this);
  Checkpoint checkpoint{*this, !resolved.archetype->trivial};
  Internals::editor(*this).spawn_rows(
      *resolved.archetype, entities,
      [&](std::uint32_t column, std::byte* to, std::uint32_t first, std::uint32_t rows) {
        const Type& type = *resolved.archetype->columns[column].type;
        const Column& source = sources[column];
        if (source.size == repeated) return fill_values(type, to, source.data, rows);
        copy_values(type, to, offset_by(source.data, std::size_t{first} * type.size), rows);
      });
  checkpoint.keep();
  return entities;
}

void World::despawn_many(std::span<const Entity> entities) {
  change_each(*this, entities, false, [&](Entity entity) {
    if (scope_ || alive(entity)) despawn(entity);  // It may be listed twice.
  });
}

void World::set_many(std::span<const Entity> entities, const Value& component) {
  const Type& type = rules_->registry.resolve(component.type());
  change_each(*this, entities, !type.trivial, [&](Entity entity) {
    if (!type.trivial) return set(entity, component);
    fill_place(type, place_component(entity, type), const_cast<void*>(component.data()));
  });
}

void World::remove_many(std::span<const Entity> entities, const Type& type) {
  const Type& own = rules_->registry.resolve(type);
  change_each(*this, entities, false, [&](Entity entity) { remove(entity, own); });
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
