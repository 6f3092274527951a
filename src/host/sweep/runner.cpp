#include "host/sweep/runner.hpp"

#include <cmath>
#include <utility>

#include <orrery/core/workers.hpp>

#include "core/thrown.hpp"

namespace orrery::sweeps {
namespace {

constexpr std::chrono::milliseconds report_period{100};

/// Calls one of the game's functions, and names it in what it throws.
template <class Result>
Result ask(const char* kind, const std::string& name, const std::function<Result(const WorldView&)>& function,
           const World& world) {
  try {
    return function(world);
  } catch (...) {
    throw Error{Code::tick_failed, std::string{"the "} + kind + " '" + name + "' failed at tick " +
                                       std::to_string(world.tick()) + ": " + detail::thrown_message()};
  }
}

}  // namespace

Runner::Runner(const Plan& plan, const SweepProgress& start) : plan_(plan), progress_(start) {
  if (const auto driver = plan.game.service<detail::PassDriver>()) device_ = driver->open(plan.game);
}

void Runner::warm_up() {
  const SweepOptions& options = plan_.options;
  if (options.warm_up == 0) return;
  const Ending* ending = nullptr;
  try {
    LoneWorld lone{World{plan_.game, {options.seed, "warm-up", options.parameters}}};
    ending = advance(lone, options.warm_up, [&] {
      const std::scoped_lock lock{mutex_};
      report();
    });
    warm_ = lone.world().snapshot();
  } catch (...) {
    throw Error{Code::tick_failed, "the warm-up failed: " + detail::thrown_message()};
  }
  if (!ending) return;
  throw Error{Code::invalid_argument, "the warm-up reached the ending '" + ending->name + "' at tick " +
                                          std::to_string(warm_->tick()) +
                                          ". Shorten it, or give it other parameters or another seed"};
}

void Runner::play_all(std::span<const std::uint64_t> numbers, FunctionRef<void(SweepRun)> finished) {
  started_ = Clock::now();
  runs_to_play_ = static_cast<double>(numbers.size());
  // Threads take runs in order, so that those that are done at any moment cover the grid.
  std::atomic<std::size_t> next = 0;
  parallel_for(available_threads(), [&](std::size_t) {
    try {
      for (std::size_t at = next++; at < numbers.size() && !stopped_; at = next++) {
        std::optional<SweepRun> run = play(numbers[at], true);
        if (!run) return;
        const std::scoped_lock lock{mutex_};
        finished(*std::move(run));
        ++progress_.finished;
        report();
      }
    } catch (...) {
      stopped_ = true;
      throw;
    }
  });
  if (callback_error_) std::rethrow_exception(callback_error_);
}

std::optional<SweepRun> Runner::play(std::uint64_t number, bool counts) {
  const SweepOptions& options = plan_.options;
  SweepRun run = plan_.blank_run(number);
  std::optional<LoneWorld> lone;
  const World* world = nullptr;
  double reported = 0;
  const auto note = [&](double fraction) {
    if (counts) runs_played_ += fraction - std::exchange(reported, fraction);
  };
  const auto now_and_then = [&] {
    const std::scoped_lock lock{mutex_};
    note(static_cast<double>(world->tick() - options.warm_up) /
         static_cast<double>(options.ticks - options.warm_up));
    report();
  };

  try {
    world = &lone.emplace(start(run), device_.get()).world();
    const Ending* ending = advance(*lone, options.ticks, now_and_then);
    if (!ending && world->tick() < options.ticks) return std::nullopt;
    std::vector<double> measures;
    for (const Measure& measure : plan_.measures) {
      const double value = ask("measure", measure.name, measure.read, lone->measured());
      measures.push_back(std::isfinite(value) ? value : std::numeric_limits<double>::quiet_NaN());
    }
    run.measures = std::move(measures);
    if (ending) run.ending = ending->name;
  } catch (...) {
    run.error = (world ? "" : "failed to start: ") + detail::thrown_message();
  }
  if (world) {
    run.tick = world->tick();
    run.hash = world->hash();
  }
  const std::scoped_lock lock{mutex_};
  note(1);
  return run;
}

World Runner::start(const SweepRun& run) const {
  const std::string name = "run " + std::to_string(run.number);
  std::vector<Parameter> parameters = plan_.options.parameters;
  for (const Dimension& dimension : plan_.dimensions) {
    parameters.push_back({dimension.name, dimension.level_of(run.variant).json});
  }
  if (!warm_) return World{plan_.game, {run.seed, name, parameters}};

  World world = warm_->fork();
  world.rename(name);
  world.reseed(run.seed);
  if (const std::optional<Value> values = parameter_values(plan_.game, parameters))
    world.set_resource(*values);
  return world;
}

const Ending* Runner::advance(LoneWorld& lone, std::uint64_t last_tick, FunctionRef<void()> now_and_then) {
  const World& world = lone.world();
  Clock::time_point due = Clock::now() + report_period;
  while (world.tick() < last_tick && !stopped_) {
    lone.step();
    for (const Ending& ending : plan_.endings) {
      if (ask("ending", ending.name, ending.reached, lone.measured())) return &ending;
    }
    if (const Clock::time_point now = Clock::now(); now >= due) {
      due = now + report_period;
      now_and_then();
    }
  }
  return nullptr;
}

void Runner::report() {
  if (!plan_.options.on_progress || stopped_) return;
  if (runs_played_ > 0) {
    const std::chrono::duration<double> spent = Clock::now() - started_;
    progress_.time_left =
        std::chrono::round<std::chrono::seconds>(spent * (runs_to_play_ / runs_played_ - 1));
  }
  try {
    if (!plan_.options.on_progress(progress_)) stopped_ = true;
  } catch (...) {
    // Thrown from here, it would count as the failure of whichever run is reporting.
    callback_error_ = std::current_exception();
    stopped_ = true;
  }
}

}  // namespace orrery::sweeps
