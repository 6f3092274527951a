#include "core/world/internals.hpp"

#include "core/world/deferred.hpp"

namespace orrery::detail {

void throw_foreign(Handle entity) {
  throw Error{Code::foreign_handle,
              "the handle " + to_string(entity) +
                  " is from another world, or from before a reset; orrery::copy brings an"
                  " entity over"};
}

void throw_dead(Entity entity) {
  throw Error{Code::dead_entity, entity
                                     ? "entity " + to_string(entity) +
                                           " is not alive: it was despawned, or its spawn is still waiting."
                                           " Check with alive()"
                                     : "the entity is null. Check with alive()"};
}

void throw_missing(Entity entity, const Type& type) {
  throw Error{Code::not_found,
              "entity " + to_string(entity) + " has no " + type.name + "; check with has(), or set() one"};
}

void throw_shared_write() {
  throw Error{Code::misuse, "a system changed the world behind its parameters; take Commands& or World&"};
}

void throw_read_by_loop(const Type& type) {
  throw Error{Code::misuse, "a running loop takes " + type.name +
                                " as const, so it cannot be edited in place; take it as " + type.name +
                                "& in that loop, or use set()"};
}

void throw_busy(const World& world, std::string_view call) {
  throw Error{Code::misuse, std::string{call} + "() cannot be called inside a " +
                                (Internals::scope(world) ? "loop or a patch" : "tick") +
                                "; call it afterwards"};
}

Snapshot Internals::make_snapshot(const Game& game, StateRef state, std::uint64_t lineage, Tick tick,
                                  std::shared_ptr<const SavedSideStates> side_states) {
  Snapshot snapshot;
  std::swap(snapshot.state_, state.pointer());
  snapshot.rules_ = game.rules_;
  snapshot.lineage_ = lineage;
  snapshot.tick_ = tick.number;
  snapshot.seed_ = tick.seed;
  snapshot.side_states_ = std::move(side_states);
  return snapshot;
}

Locals& Internals::locals(World& world) {
  if (!world.locals_) world.locals_ = std::make_unique<Locals>();
  return *world.locals_;
}

Deferred& Internals::deferred(World& world) {
  if (!world.deferred_) world.deferred_ = std::make_unique<Deferred>(registry(world), world.lineage_);
  return *world.deferred_;
}

}  // namespace orrery::detail
