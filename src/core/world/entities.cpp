/// Changes to one entity.

#include "core/world/deferred.hpp"
#include "core/world/internals.hpp"
#include "core/world/values.hpp"

namespace orrery {

using namespace detail;

namespace {

/// Inside a loop an entity may also be one whose spawn is waiting, which gives null.
const Location* locate_in_loop(const World& world, const Editor& editor, Handle entity) {
  const Location* location = Internals::find(world, entity);
  if (!location && !editor.is_reserved(entity)) throw_dead(entity);
  return location;
}

[[gnu::noinline]] Entity spawn_later(World& world, const Bundle& bundle, void** places) {
  const Editor editor = Internals::editor(world);
  Deferred& deferred = Internals::deferred(world);
  const Entity entity = deferred.reserve(editor);
  deferred.commands.spawn(entity, bundle, places);
  return entity;
}

}  // namespace

Entity World::place_entity(const Signature& bundle, void** places) {
  const Bundle& resolved = rules_->registry.bundle(bundle);
  if (scope_) [[unlikely]] {
    return spawn_later(*this, resolved, places);
  }
  return Internals::editor(*this).spawn(resolved, places);
}

Handle World::spawn_values(std::span<const Value> components) {
  std::vector<Value> copies{components.begin(), components.end()};
  const Bundle& bundle = bundle_of(rules_->registry, copies);
  std::vector<void*> places(copies.size());
  const Entity entity = scope_ ? spawn_later(*this, bundle, places.data())
                               : Internals::editor(*this).spawn(bundle, places.data());
  fill_places(places, copies);
  return {entity, lineage_};
}

void World::despawn(Handle entity) {
  const Editor editor = Internals::editor(*this);
  if (scope_) [[unlikely]] {
    locate_in_loop(*this, editor, entity);
    return Internals::deferred(*this).commands.despawn(entity);
  }
  Internals::locate(*this, entity);
  editor.despawn(entity);
}

void* World::place_component(Handle entity, const Type& type) {
  const Editor editor = Internals::editor(*this);
  const Type& own = rules_->registry.resolve(type);
  if (scope_) [[unlikely]] {
    const Location* location = locate_in_loop(*this, editor, entity);
    const bool overwrites = location && state_->table(location->archetype)->column(own.id) != no_column;
    if (!overwrites || scope_->reads(own) || (deferred_ && deferred_->touches(entity, own))) {
      return Internals::deferred(*this).commands.set(entity, own);
    }
  }
  return place_now(editor, rules_->registry, entity, Internals::locate(*this, entity), own);
}

void World::set(Handle entity, Value component) {
  fill_place(component.type(), place_component(entity, component.type()), component.data());
}

void* World::writable(Handle entity, const Type& type) {
  State& state = *Internals::writable_state(*this);
  const Type& own = rules_->registry.resolve(type);
  const Location location = Internals::locate(*this, entity);
  const std::int16_t column = state.tables()[location.archetype].get()->column(own.id);
  if (column == no_column) throw_missing(entity, own);
  if (column == tag_column) return tag_storage();
  if (scope_ && scope_->reads(own)) throw_read_by_loop(own);
  return writable_value(writable_table(state, location.archetype), column, location.row);
}

void World::remove(Handle entity, const Type& type) {
  const Editor editor = Internals::editor(*this);
  const Type& own = rules_->registry.resolve(type);
  if (scope_) [[unlikely]] {
    locate_in_loop(*this, editor, entity);
    return Internals::deferred(*this).commands.remove(entity, own);
  }
  remove_now(editor, rules_->registry, entity, Internals::locate(*this, entity), own);
}

void World::each(const Query& query, FunctionRef<void(const Rows&)> visit) {
  const Plan& selected = plan(query);
  for (Loop rows{*this, selected}; rows.next();) visit({selected, rows.batch});
}

}  // namespace orrery
