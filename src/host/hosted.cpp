/// One world's tick inside its error boundary.

#include "host/hosted.hpp"

#include <algorithm>
#include <exception>
#include <ranges>

#include <orrery/host/messages.hpp>
#include <orrery/host/rooms.hpp>

#include "host/budget.hpp"
#include "host/delivery.hpp"
#include "host/player_hooks.hpp"

namespace orrery {

std::string to_string(const Failure& failure) {
  const char* outcome = "";
  if (failure.outcome == Failure::Outcome::dropped_input) outcome = " (an input was dropped)";
  if (failure.outcome == Failure::Outcome::restarted) outcome = " (it was restarted)";
  return "world '" + failure.world + "' failed at tick " + std::to_string(failure.tick) +
         (failure.system.empty() ? "" : " in system '" + failure.system + "'") + ": " + failure.message +
         outcome;
}

namespace detail {
namespace {

using Clock = std::chrono::steady_clock;

/// Fills in the system and the message from the exception that is being handled.
void explain(Failure& failure) {
  try {
    throw;
  } catch (const TickError& error) {
    failure.system = error.system();
    failure.message = error.what();
    try {
      std::rethrow_if_nested(error);
    } catch (const OverBudget& cause) {
      if (failure.system.empty()) failure.system = cause.system();
      failure.message = cause.what();
    } catch (const std::exception& cause) {
      failure.message = cause.what();
    } catch (...) {
      failure.message = "it threw something that is not a std::exception";
    }
  } catch (const std::exception& error) {
    failure.message = error.what();
  }
}

bool needs_check(const WorldSettings& settings) {
  return settings.budget.entities || settings.budget.bytes || settings.budget.tick_time ||
         !settings.system_budgets.empty() || settings.sleeps_when;
}

}  // namespace

void Timings::add(Seconds tick, std::span<const double> system_seconds, std::uint32_t weight) {
  ticks += weight;
  seconds += tick.count() * weight;
  longest = std::max(longest, tick);
  systems.resize(system_seconds.size());
  for (std::size_t at = 0; at < systems.size(); ++at) systems[at] += system_seconds[at] * weight;
}

void Hosted::configure(WorldSettings changed) {
  settings = std::move(changed);
  plain = !member && !needs_check(settings);
}

void Hosted::go_to_template() {
  if (start) return world.reset(*start);
  room_of(world) ? restart_room(world) : world.reset();
}

WorldUsage Hosted::usage() const {
  WorldUsage usage{world.size(), world.memory(), timings.mean(timings.seconds), timings.longest};
  for (SystemUsage& system : world.systems()) {
    const std::size_t at = usage.systems.size();
    usage.systems.push_back(
        {std::move(system), timings.mean(at < timings.systems.size() ? timings.systems[at] : 0)});
  }
  return usage;
}

bool Hosted::careful_tick() {
  while (true) {
    try {
      step(inputs, nullptr);
      break;
    } catch (const std::exception&) {
      note_failure();
    }
    const auto offender =
        settings.on_failure == OnFailure::drop_input ? find_offender(failures.back()) : std::nullopt;
    if (!offender) return true;
    failures.back().outcome = Failure::Outcome::dropped_input;
    rejected.push_back(std::move(inputs[*offender]));
    inputs.erase(inputs.begin() + static_cast<std::ptrdiff_t>(*offender));
    ++dropped_inputs;
    waiting = std::min(waiting, inputs.size());
  }
  if (track) taken.swap(inputs);
  inputs.clear();
  waiting = 0;
  const Outbox* outbox = member ? world.try_resource<Outbox>() : nullptr;
  return drowsy || !failures.empty() ||
         (outbox && (!outbox->messages.empty() || outbox->topics != member->topics));
}

void Hosted::step(std::span<const Value> given, bool* rehearsal) {
  const bool sampled = until_timed == 1 && !rehearsal;
  const bool timed = sampled || settings.budget.tick_time || !settings.system_budgets.empty();
  const Clock::time_point begun = timed ? Clock::now() : Clock::time_point{};
  thread_local std::vector<double> spare;
  std::vector<double> system_seconds = std::move(spare);  // Taken, since a system may step a host of its own.

  const auto look = [&](const World& ticked) {
    require_within(settings.budget, ticked, timed ? Seconds{Clock::now() - begun} : Seconds{});
    require_systems_within(settings.system_budgets, ticked, system_seconds);
    const bool sleeps = settings.sleeps_when && settings.sleeps_when(ticked);
    if (rehearsal) {
      *rehearsal = true;
      throw std::runtime_error{"it was a rehearsal"};
    }
    drowsy = sleeps;
  };
  const FunctionRef<void(const World&)> check{look};
  world.step(given,
             {timed ? &system_seconds : nullptr, rehearsal || needs_check(settings) ? &check : nullptr});

  if (sampled) {
    const bool first = timings.ticks == 0;
    timings.add(Clock::now() - begun, system_seconds, timing_gap);
    // The first gap differs between worlds, so that they are not all timed in one round.
    until_timed = timing_gap = first ? static_cast<std::uint32_t>(serial % time_every) + 1 : time_every;
  } else {
    --until_timed;
  }
  spare = std::move(system_seconds);
}

std::optional<std::size_t> Hosted::find_offender(Failure& how) {
  Failure latest = how;
  // Notices are in every rehearsal, so none is blamed: without them the outbox would still be full.
  const auto passes_with = [&](std::size_t count) {
    std::vector<Value> tried;
    for (std::size_t at = 0; at < inputs.size(); ++at) {
      if (at < count || is_notice(inputs[at])) tried.push_back(inputs[at]);
    }
    bool passed = false;
    try {
      step(tried, &passed);
    } catch (const std::exception&) {
      if (!passed) explain(latest);
    }
    return passed;
  };
  if (inputs.empty() || !passes_with(0)) return std::nullopt;
  const auto counts = std::views::iota(std::size_t{1}, inputs.size() + 1);
  const auto failing = std::ranges::partition_point(counts, passes_with);
  if (failing == counts.end()) return std::nullopt;
  how = std::move(latest);  // The search's last failure is its shortest.
  return *failing - 1;
}

void Hosted::note_failure() { explain(failures.emplace_back(Failure{name, world.tick() + 1, {}, {}})); }

}  // namespace detail
}  // namespace orrery
