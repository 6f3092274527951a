/// What a world has at most one of: resources, services, side states and the switch of each system.

#include "core/storage/cells.hpp"
#include "core/world/internals.hpp"

namespace orrery {

using namespace detail;

void World::set_resource(const Value& value) {
  State& state = *Internals::writable_state(*this);
  const CellKey key{CellKind::resource, &rules_->registry.resolve(value.type())};
  if (find_cell(state, key)) {  // In place, since a patch may hold it.
    Value copy{*key.type, value.data()};
    void* place = writable_values(state, key).at(0);
    destroy_values(*key.type, place);
    return move_value(*key.type, place, copy.data());
  }
  Ref<SharedValues> values = make_values(*key.type);
  values->list.append(value.data(), 1);
  writable_cell(state, key).values = std::move(values);
}

void* World::writable_resource(const Type& type) {
  State& state = *Internals::writable_state(*this);
  resource(type);
  return writable_values(state, {CellKind::resource, &rules_->registry.resolve(type)}).at(0);
}

void World::remove_resource(const Type& type) {
  if (scope_) throw_busy(*this, "remove_resource");
  erase_cell(*Internals::writable_state(*this), {CellKind::resource, &rules_->registry.resolve(type)});
}

void World::provide(std::string_view name, std::shared_ptr<void> service) {
  if (phase_ == Phase::shared) throw_shared_write();
  Internals::locals(*this).services.provide(name, std::move(service));
}

void World::drop_services() {
  Internals::require_idle(*this, "drop_services");
  if (!locals_) return;
  locals_->load(nullptr);
  ++life_;
  locals_->services = {};
}

std::shared_ptr<void> Internals::service(const World& world, std::string_view name) {
  std::shared_ptr<void> found = world.locals_ ? world.locals_->services.find(name) : nullptr;
  if (!found) found = world.rules_->service(name);
  if (found) return found;
  throw Error{Code::not_found,
              "there is no service " + std::string{name} + "; give one to World::provide or Game::provide"};
}

void* World::service(std::string_view name) const { return Internals::service(*this, name).get(); }

SideState& World::side_state(std::string_view name,
                             FunctionRef<std::unique_ptr<SideState>(const Bytes*)> make) {
  if (phase_ == Phase::shared) throw_shared_write();
  return Internals::locals(*this).side_states.use(name, make, phase_ != Phase::idle);
}

void* World::side_cache(std::string_view name, std::shared_ptr<void> (*make)()) const {
  Locals& locals = Internals::locals(const_cast<World&>(*this));
  const std::scoped_lock lock{locals.side_caches_mutex};
  std::shared_ptr<void> cache = locals.side_caches.find(name);
  if (!cache) locals.side_caches.provide(name, cache = make());
  return cache.get();
}

Snapshot World::settled() const {
  if (phase_ == Phase::idle && scope_) {
    throw Error{Code::misuse,
                "a world cannot be read as a whole, as for a Space, inside a loop or a patch; do it before"};
  }
  if (!settled_ || !settled_->state) return light_snapshot();
  return Internals::make_snapshot(game(), StateRef::share(settled_->state), lineage_, {tick_, seed_},
                                  nullptr);
}

void World::settle() {
  if (phase_ == Phase::shared) throw_shared_write();
  if (settled_) settled_->wanted = true;
}

void World::enable(std::string_view system, bool on) {
  const CellKey key{CellKind::switched_off, nullptr, rules_->system_named(system).name};
  State& state = *Internals::writable_state(*this);
  on ? erase_cell(state, key) : static_cast<void>(writable_cell(state, key));
}

std::vector<DroppedCommands> World::dropped_commands() const {
  std::vector<DroppedCommands> counts;
  if (!locals_) return counts;
  for (const auto& [system, count] : locals_->dropped) counts.push_back({system, count});
  return counts;
}

}  // namespace orrery
