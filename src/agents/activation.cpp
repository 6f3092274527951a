/// An agent works through its letters and timers.

#include "agents/activation.hpp"

#include "agents/packing.hpp"
#include "agents/planner.hpp"

namespace orrery::agents {

using namespace detail;

void run_agents(const Round& round, std::span<const Delivery> deliveries, Results& out) {
  constexpr std::size_t prefetch_distance = 12;
  std::array<std::pair<std::uint32_t, const Behaviour*>, 16> known{};  // By archetype.
  for (std::size_t first = 0, end = 0; first < deliveries.size(); first = end) {
    const Location* location = nullptr;
    Entity agent;
    for (; end < deliveries.size() && deliveries[end].to.index == deliveries[first].to.index; ++end) {
      const Letter* later = deliveries[std::min(end + prefetch_distance, deliveries.size() - 1)].letter;
      __builtin_prefetch(later);
      __builtin_prefetch(later + 1);
      if (!location) location = round.state.locate(agent = deliveries[end].to);
    }
    const std::span<const Delivery> group = deliveries.subspan(first, end - first);
    if (location) {
      const Table& table = *round.state.table(location->archetype);
      auto& [archetype, behaviour] = known[location->archetype % known.size()];
      if (std::exchange(archetype, location->archetype) != location->archetype) {
        const bool has_record = table.column(round.cast.types.record->id) != no_column;
        behaviour = has_record ? round.cast.in_table(table) : nullptr;
      }
      if (behaviour) {
        Activation{round, out, *behaviour, agent, table, location->row}.run(group);
        continue;
      }
    }
    for (const Delivery& delivery : group) out.bounce(round.cast, delivery, SignalBounced::Reason::dead);
  }
}

void Activation::run(std::span<const Delivery> deliveries) {
  out.ledger.begin_agent();
  const bool was_started = static_cast<const AgentRecord*>(stored(entity, *round.cast.types.record))->started;
  if (!was_started) [[unlikely]] {
    start();
  }
  Planner::Cause cause{.signal = !was_started};
  std::uint32_t waiting = 0;
  for (const Delivery& delivery : deliveries) {
    const Letter& next = *delivery.letter;
    if (delivery.to != entity) {
      out.bounce(round.cast, delivery, SignalBounced::Reason::dead);
    } else if (next.purpose >= Purpose::alarm) {
      cause.alarm |= next.purpose == Purpose::alarm;
    } else if (next.fills_mailbox() && ++waiting > behaviour.mailbox) {
      out.bounce(round.cast, delivery, SignalBounced::Reason::full);
    } else if (!is_active()) {
      hold(delivery);
    } else {
      receive(delivery);
      cause.signal = true;
    }
  }
  if (cause.alarm && fire_due()) cause.signal = true;
  if (revised_ || cause.alarm || !behaviour.goals.empty()) Planner{*this}.advance(cause);
  if (revised_ || cause.alarm) set_alarm(cause.alarm || !was_started);
}

void Activation::start() {
  if (parts().next_due(round.tick.number, round.tick_rate) > round.tick.number) {
    standing = Standing::backing_off;
    return;
  }
  edit_own<AgentRecord>(*round.cast.types.record).started = true;
  if (behaviour.start) supervise("start", behaviour.start);
}

bool Activation::take_in(const Letter& received) {
  const AgentAgenda* known = agenda();
  if (received.purpose == Purpose::answer) {
    const auto is_answered = [&](const AgentAgenda::Awaited& one) { return one.number == received.number; };
    return known && std::ranges::any_of(known->awaited, is_answered) &&
           std::erase_if(edit_agenda().awaited, is_answered) > 0;
  }
  if (received.type->layout != type_of<AgentStopped>().layout) return true;
  const auto& stopped = *static_cast<const AgentStopped*>(received.content());
  if (known && std::ranges::count(known->watched, stopped.agent) > 0)
    std::erase(edit_agenda().watched, stopped.agent);
  if (received.purpose == Purpose::escalation) fail("its child " + to_string(stopped.agent), stopped.error);
  return is_active();
}

void Activation::receive(const Delivery& delivery) {
  const Letter& received = *delivery.letter;
  if (!received.fills_mailbox() && !take_in(received)) return;
  const Behaviour::Handler* handler = behaviour.handler_for(received.type);
  if (!handler) return out.bounce(round.cast, delivery, SignalBounced::Reason::unhandled);
  letter = &received;
  const std::optional<std::string> error =
      attempt([&](Self& self) { handler->run(self, received.content()); });
  letter = nullptr;
  if (!error) [[likely]] {
    return;
  }
  if (received.purpose == Purpose::request) out.bounce(round.cast, delivery, SignalBounced::Reason::failed);
  fail(received.type->name, *error);
}

void Activation::hold(const Delivery& delivery) {
  const Letter& held = *delivery.letter;
  const bool backs_off = standing == Standing::backing_off;
  if (backs_off && !held.fills_mailbox()) return;
  out.held.push_back({entity, write_letter(out.arena, held, held.content())});
  out.held_for_back_off += backs_off;
}

void Activation::time_out(std::uint64_t number) {
  const Letter head{.type = &round.registry.resolve(type_of<RequestTimedOut>()),
                    .number = number,
                    .purpose = Purpose::answer};
  receive({entity, write_letter(out.arena, head, Value{*head.type}.data())});
}

void Activation::fire_timer(std::uint64_t number) {
  const std::vector<Timer>& all = timers()->timers;
  const auto timer = std::ranges::find(all, number, &Timer::number);
  if (timer == all.end()) return;  // An earlier handler has cancelled it.
  const Packed signal = timer->signal;
  if (timer->period == 0)
    std::erase_if(edit_timers().timers, [&](const Timer& one) { return one.number == number; });
  const Behaviour::Handler* handler = behaviour.handler_for(round.cast.signal_named(signal.type));
  if (!handler) return;  // The game has changed.
  supervise(signal.type,
            [&](Self& self) { handler->run(self, unpack(round.world, signal, *handler->signal).data()); });
}

bool Activation::fire_due() {
  const std::uint64_t now = round.tick.number;
  std::vector<std::pair<std::uint64_t, bool>> due;  // The number, and whether it is a timer's.
  if (const AgentTimers* known = timers()) {
    for (const Timer& timer : known->timers) {
      if (timer.next(now) == now) due.emplace_back(timer.number, true);
    }
  }
  if (const AgentAgenda* known = agenda()) {
    for (const AgentAgenda::Awaited& awaited : known->awaited) {
      if (awaited.due <= now) due.emplace_back(awaited.number, false);
    }
  }
  std::ranges::sort(due);
  for (const auto& [number, is_timer] : due) {
    if (is_active()) is_timer ? fire_timer(number) : time_out(number);
  }
  return !due.empty();
}

void Activation::set_alarm(bool has_none) {
  out.revised |= revised_;
  const std::uint64_t from = round.tick.number + 1;
  const std::uint64_t due = parts().next_due(from, round.tick_rate);
  if (due == never) return;
  const AgentParts before{round.cast, entity, behaviour,
                          [&](const Type& type) { return stored(entity, type); }};
  if (has_none || due < before.next_due(from, round.tick_rate)) out.alarms.push_back({due, entity});
}

void Activation::set(Entity other, const Type& type, const void* value) {
  if (Write* write = out.ledger.find(other, &type)) return Ledger::assign(out.ledger.reopen(*write), value);
  out.ledger.add(other, type, value);
}

AgentParts Activation::parts() const {
  return {round.cast, entity, behaviour, [&](const Type& type) { return find(entity, type); }};
}

Packed Activation::keep(ValueView value) {
  if (std::ranges::count(out.packed_types, value.type) == 0) out.packed_types.push_back(value.type);
  return pack(value);
}

std::uint64_t Activation::tick_after(double seconds) const {
  require_amount(seconds, "a time in seconds");
  return round.tick.number + std::max<std::uint64_t>(ticks_in(seconds, round.tick_rate), 1);
}

}  // namespace orrery::agents
