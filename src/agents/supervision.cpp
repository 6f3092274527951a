/// What follows a handler that threw.

#include <cmath>
#include <format>

#include "agents/planner.hpp"
#include "core/schema/names.hpp"
#include "core/thrown.hpp"

namespace orrery {

std::string to_string(const AgentFailed& failure) {
  static constexpr const char* outcomes[] = {"goes on", "will restart", "has stopped", "has escalated"};
  return std::format("agent {} ({}) failed on {}, and {}: {}", detail::quote(failure.behaviour),
                     to_string(failure.agent), failure.during,
                     outcomes[static_cast<int>(failure.outcome) % 4], failure.error);
}

namespace agents {

std::string Activation::undo(const Mark& mark) {
  out.ledger.undo_handler();
  out.sent.resize(mark.sent);
  out.orders.erase(out.orders.begin() + static_cast<std::ptrdiff_t>(mark.orders), out.orders.end());
  standing = mark.standing;
  try {
    throw;
  } catch (const UnsupervisedError&) {
    throw;
  } catch (...) {
    return detail::thrown_message();
  }
}

void Activation::report(const std::string& during, const std::string& error) {
  out.emit(AgentFailed{entity, behaviour.name(), during, error, Policy::resume});
}

void Activation::fail(const std::string& during, const std::string& error) {
  const Supervision& supervision = behaviour.supervision;
  const AgentParts own = parts();
  AgentFaults faults = own.faults && round.tick.number < own.faults->calm_at ? *own.faults : AgentFaults{};
  AgentFailed failure{entity, behaviour.name(), during, error, supervision.policy};
  if (failure.outcome == Policy::restart && faults.restarts >= supervision.max_restarts)
    failure.outcome = Policy::stop;
  const bool escalates = failure.outcome == Policy::escalate;
  if (escalates && !round.cast.of_entity(round.world, own.record->parent))
    throw UnsupervisedError{Code::tick_failed, to_string(failure)};
  out.emit(failure);
  if (failure.outcome == Policy::resume) return;

  Planner{*this}.abandon_workflow();
  if (!is_active()) return;
  if (failure.outcome == Policy::restart) return restart(faults);
  out.orders.emplace_back(Stopping{.agent = entity, .error = error, .escalates = escalates});
  standing = Standing::leaving;
}

void Activation::restart(AgentFaults faults) {
  const Supervision& supervision = behaviour.supervision;
  const Cast::Types& types = round.cast.types;
  const double pause =
      std::ldexp(supervision.back_off_seconds, static_cast<int>(std::min(faults.restarts++, 40U)));
  faults.resume_at = tick_after(std::min(pause, 1e12));
  faults.calm_at = faults.resume_at + ticks_in(supervision.calm_seconds, round.tick_rate);
  edit_own<AgentFaults>(*types.faults) = faults;
  edit_own<AgentRecord>(*types.record).started = false;
  set(entity, *behaviour.state, Value{*behaviour.state}.data());
  set(entity, *types.plan, nullptr);
  set(entity, *types.timers, nullptr);
  if (agenda()) edit_agenda() = {agenda()->issued, {}, {}, {}};
  out.orders.emplace_back(Stopping{entity, Stopping::Extent::children});
  standing = Standing::backing_off;
}

}  // namespace agents
}  // namespace orrery
