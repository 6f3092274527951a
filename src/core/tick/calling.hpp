#pragma once

/// What both kinds of tick do to call a system.

#include "core/storage/cells.hpp"
#include "core/world/tick_rate.hpp"

namespace orrery::detail {

/// Below this many entities, a tick stays on one thread.
inline constexpr std::uint32_t least_entities_for_threads = 2048;

inline bool has_turn(const World& world, const System& system) {
  return system.every == 1 || world.tick() % system.every == 0;
}

/// Whether a system whose turn it is runs. The world must be in `Phase::shared`.
inline bool may_run(const World& world, const System& system) {
  if (find_cell(Internals::state(world), {CellKind::switched_off, nullptr, system.name})) return false;
  return !system.condition || system.condition(world);
}

/// Binds the tick and the parameters that only read, for a call that concerns no entity.
inline void bind_readers(World& world, const System& system, Batch& batch) {
  static constexpr Entity none;
  batch.size = 1;
  batch.entities = &none;
  batch.tick = {world.tick(), world.seed(), seconds_of(world, system.every, system.dt)};
  for (const Term& term : system.extras) {
    if (term.use == Use::random)
      batch.random = Random{world.seed()}.keyed(world.tick()).keyed(system.name_hash);
    if (term.use == Use::read_resource)
      batch.slots[term.slot] = const_cast<void*>(world.resource(*term.type));
    if (term.use == Use::read_world) batch.slots[term.slot] = &world;
  }
}

inline void call(const System& system, const Batch& batch) {
  system.function.call(system.function.callable.get(), batch);
}

/// Throws a `TickError` with the exception that is being handled nested in it.
[[noreturn]] void throw_tick_error(const System* system, std::uint64_t tick);

}  // namespace orrery::detail
