#include "core/tick/mail.hpp"

#include <orrery/core/emit.hpp>

#include "core/world/internals.hpp"

namespace orrery::detail {
namespace {

void append(State& state, const CellKey& key, const Ref<SharedValues>& events) {
  if (find_cell(state, key)) {
    writable_values(state, key).append(events->list.at(0), events->list.size());
  } else {
    writable_cell(state, key).values = events;
  }
}

}  // namespace

void Mail::deliver(State& state, const Ref<SharedValues>& events) const {
  const Type* type = &events->list.type();
  for (const System* system : schedule_.order) {
    if (!system->takes(Use::read_events)) continue;
    for (const Term& term : system->extras) {
      if (term.use == Use::read_events && term.type == type)
        append(state, {CellKind::inbox, type, system->name}, events);
    }
  }
}

void Mail::emit(State& state, Ref<SharedValues> events) {
  deliver(state, events);
  emitted_.push_back(std::move(events));
}

void Mail::publish(State& state) {
  const auto is_old = [](const Cell& cell) { return cell.kind == CellKind::events; };
  if (std::ranges::any_of(cells_of(state), is_old)) std::erase_if(writable_cells(state), is_old);
  for (const Ref<SharedValues>& events : emitted_)
    append(state, {CellKind::events, &events->list.type()}, events);
}

Ref<SharedValues> take_inbox(State& state, const System& system, const Type& type) {
  const CellKey key{CellKind::inbox, &type, system.name};
  const Cell* cell = find_cell(state, key);
  if (!cell) return {};
  Ref<SharedValues> events = cell->values;
  erase_cell(state, key);
  return events;
}

}  // namespace orrery::detail

void orrery::emit(World& world, ValueView event) {
  using namespace detail;
  State& state = *Internals::writable_state(world);
  Ref<SharedValues> events = make_values(Internals::registry(world).resolve(*event.type));
  events->list.append(event.data, 1);
  if (const Settled* tick = Internals::settled(world)) return tick->mail->emit(state, std::move(events));
  Mail{Internals::rules(world)->schedule()}.deliver(state, events);
}
