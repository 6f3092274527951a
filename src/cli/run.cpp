#include <algorithm>
#include <chrono>
#include <format>
#include <thread>

#include <orrery/core/error.hpp>

#include "cli/commands.hpp"
#include "cli/picture.hpp"
#include "cli/playback.hpp"
#include "cli/progress.hpp"
#include "cli/session.hpp"
#include "cli/stop_signals.hpp"
#include "cli/watcher.hpp"
#include "host/work_pacing.hpp"

namespace orrery::cli {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// Worlds run on their own for about this long between looks at the signals and the bar.
constexpr auto slice_time = 100ms;
constexpr std::uint64_t max_slice_ticks = 256;
constexpr Seconds longest_nap = 40ms;

/// Where the worlds that were asked for stand. Those that rules made go along, each at its own tick.
struct Standing {
  std::optional<std::uint64_t> lowest;  ///< Of those that are still on their way.
  bool any_arrived = false;
};

/// Also pauses those that have arrived.
Standing standing_of(Session& session, std::uint64_t last_tick) {
  Host& host = session.host();
  Standing standing;
  for (const World& world : host.worlds()) {
    if (session.goes_along(world.name()) || host.failure(world.name())) continue;
    if (world.tick() < last_tick) {
      standing.lowest = std::min(world.tick(), standing.lowest.value_or(last_tick));
    } else {
      standing.any_arrived = true;
      host.pause(world.name());
    }
  }
  return standing;
}

/// Returns the tick that all running worlds have reached: `last_tick`, unless a signal came. `computer`, if
/// there is one, runs the game's compute passes at every tick.
std::uint64_t step_worlds(Session& session, std::uint64_t last_tick, const StopSignals& signals,
                          const Console& console, Picture* computer) {
  Host& host = session.host();
  std::uint64_t tick = standing_of(session, last_tick).lowest.value_or(last_tick);
  // Worlds that send messages may be at different ticks, and then which of them tick together matters.
  const bool goes_in_rounds = session.game().knows(type_of<Outbox>());

  const std::uint64_t first_tick = tick;
  Progress progress{last_tick - first_tick, Progress::Estimate::own};
  const auto show = [&] { progress.show(tick - std::min(tick, first_tick), "tick " + std::to_string(tick)); };
  show();
  auto shown = Clock::now();
  std::uint64_t recoveries = 0;
  std::uint64_t slice_ticks = 1;
  while (tick < last_tick && !signals.received()) {
    const auto start = Clock::now();
    if (computer) computer->follow(session.snapshots());
    detail::keep_pace_with_work(host, session.game().tick_rate());
    tick = std::min(tick + (computer ? 1 : slice_ticks), last_tick);
    for (const Failure& failure : goes_in_rounds ? host.step() : host.step_until(tick)) {
      // Those that stop a world come with the result.
      if (failure.outcome != Failure::Outcome::stopped && ++recoveries <= shown_worlds)
        console.warn(to_string(failure));
    }
    if (goes_in_rounds) tick = standing_of(session, last_tick).lowest.value_or(last_tick);
    const auto end = Clock::now();
    if (host.running() == 0) return last_tick;

    if (end - start < slice_time / 2) slice_ticks = std::min(slice_ticks * 2, max_slice_ticks);
    if (end - start > slice_time * 2) slice_ticks = (slice_ticks + 1) / 2;
    if (end - shown >= slice_time || tick == last_tick) {
      show();
      shown = end;
    }
  }
  return tick;
}

/// As `step_worlds`, but in real time, and it waits for an edit where all the worlds have failed.
std::uint64_t watch_worlds(Session& session, Watcher& watcher, std::uint64_t last_tick,
                           const StopSignals& signals, const Console& console, Picture* computer) {
  Host& host = session.host();
  std::uint64_t tick = 0;
  bool is_done = false;
  const auto take_stock = [&] {
    const Standing standing = standing_of(session, last_tick);
    is_done = !standing.lowest && standing.any_arrived;
    tick = is_done ? last_tick : standing.lowest.value_or(tick);
  };
  const auto step = [&] {
    if (is_done) return;
    if (computer) computer->follow(session.snapshots());
    for (const Failure& failure : host.step()) console.warn(to_string(failure));
    take_stock();
  };
  Playback playback{session.game().tick_rate(), false};
  take_stock();
  while (!is_done && !signals.received()) {
    if (watcher.look()) {
      playback.set_tick_rate(session.game().tick_rate());
      take_stock();
    }
    playback.advance(step);
    session.poll_store();
    std::this_thread::sleep_for(std::min(playback.until_next_tick(), longest_nap));
  }
  return tick;
}

std::string outcome(const std::vector<WorldReport>& worlds, std::uint64_t tick, Clock::duration time) {
  std::uint64_t failed = 0;
  std::uint64_t past = 0;
  std::uint64_t younger = 0;
  for (const WorldReport& world : worlds) {
    if (world.error) ++failed;
    if (!world.error && world.tick > tick) ++past;
    if (!world.error && world.tick < tick) ++younger;
  }
  return std::format("{} at tick {} after {:.1f} s",
                     count_of(worlds.size() - failed - past - younger, "world"), tick,
                     std::chrono::duration<double>{time}.count()) +
         (past > 0 ? std::format("; {} already past it", past) : "") +
         (younger > 0 ? std::format("; {} that started later", younger) : "") +
         (failed > 0 ? std::format("; {} failed", failed) : "");
}

}  // namespace

void run(const LoadedGame& game, const Arguments& arguments, const Console& console, Report& report) {
  Session session{game, arguments};
  Watcher watcher{session, game, arguments, console};
  const auto picture = arguments.picture ? prepare_picture(game, arguments, console, report) : nullptr;
  const StopSignals signals;
  session.open(console);

  const auto start = Clock::now();
  Picture* computer = picture && picture->has_passes() ? picture.get() : nullptr;
  if (arguments.watch) console.warn("watching " + game.description + " for changes");
  const std::uint64_t last_tick =
      arguments.is_endless ? std::numeric_limits<std::uint64_t>::max() : arguments.ticks;
  const std::uint64_t reached = arguments.watch
                                    ? watch_worlds(session, watcher, last_tick, signals, console, computer)
                                    : step_worlds(session, last_tick, signals, console, computer);
  session.close();
  session.report_worlds(report);
  report.summary.push_back(outcome(report.worlds, reached, Clock::now() - start));
  if (arguments.store) report.summary.push_back(session.store_summary());

  if (reached < last_tick && !arguments.is_endless) {
    report.error = std::format(
        "stopped by a signal at tick {} of {}. {}", reached, arguments.ticks,
        arguments.store ? "Run the same command to go on" : "With --store, a stopped run can be resumed");
  } else if (picture) {
    picture->draw(session.snapshots());
  }
}

}  // namespace orrery::cli
