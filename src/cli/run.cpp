#include <algorithm>
#include <chrono>
#include <format>

#include <orrery/core/error.hpp>
#include <orrery/render/png.hpp>

#include "cli/commands.hpp"
#include "cli/pictures.hpp"
#include "cli/progress.hpp"
#include "cli/session.hpp"
#include "cli/stop_signals.hpp"

namespace orrery::cli {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// Worlds run on their own for about this long between looks at the signals, the store and the bar.
constexpr auto slice_time = 100ms;
constexpr std::uint64_t max_slice_ticks = 256;

Renderer prepare_picture(const Game& game, const Arguments& arguments, const Console& console,
                         Report& report) {
  as_usage("--picture: ", [&] { return TileGrid{arguments.worlds}; });
  check_png_writable(*arguments.picture);
  return make_renderer(game, console, report);
}

/// Returns the tick that all running worlds have reached: `last_tick`, unless a signal came. `computer`, if
/// there is one, runs the game's compute passes at every tick.
std::uint64_t step_worlds(Session& session, std::uint64_t last_tick, const StopSignals& signals,
                          const Console& console, Renderer* computer) {
  Host& host = session.host();
  std::uint64_t tick = last_tick;
  for (const World& world : host.worlds()) tick = std::min(tick, world.tick());

  const std::uint64_t first_tick = tick;
  Progress progress{last_tick - first_tick, Progress::Estimate::own};
  const auto show = [&] { progress.show(tick - first_tick, "tick " + std::to_string(tick)); };
  show();
  auto shown = Clock::now();
  std::uint64_t recoveries = 0;
  std::uint64_t slice_ticks = 1;
  while (tick < last_tick && !signals.received()) {
    const auto start = Clock::now();
    if (computer) computer->follow(session.snapshots());
    tick = std::min(tick + (computer ? 1 : slice_ticks), last_tick);
    for (const Failure& failure : host.step_until(tick)) {
      // Those that stop a world come with the result.
      if (failure.outcome != Failure::Outcome::stopped && ++recoveries <= shown_worlds)
        console.warn(to_string(failure));
    }
    const auto end = Clock::now();
    if (host.running() == 0) return last_tick;

    if (end - start < slice_time / 2) slice_ticks = std::min(slice_ticks * 2, max_slice_ticks);
    if (end - start > slice_time * 2) slice_ticks = (slice_ticks + 1) / 2;
    if (tick < last_tick) session.commit_if_due();
    if (end - shown >= slice_time || tick == last_tick) {
      show();
      shown = end;
    }
  }
  return tick;
}

std::string outcome(const std::vector<WorldReport>& worlds, std::uint64_t tick, Clock::duration time) {
  std::uint64_t failed = 0;
  std::uint64_t past = 0;
  for (const WorldReport& world : worlds) {
    if (world.error) ++failed;
    if (!world.error && world.tick > tick) ++past;
  }
  return std::format("{} at tick {} after {:.1f} s", count_of(worlds.size() - failed - past, "world"), tick,
                     std::chrono::duration<double>{time}.count()) +
         (past > 0 ? std::format("; {} already past it", past) : "") +
         (failed > 0 ? std::format("; {} failed", failed) : "");
}

}  // namespace

void run(const LoadedGame& game, const Arguments& arguments, const Console& console, Report& report) {
  Session session{game, arguments};
  std::optional<Renderer> renderer;
  if (arguments.picture) renderer = prepare_picture(game.game, arguments, console, report);
  const StopSignals signals;
  session.open(console);

  const auto start = Clock::now();
  Renderer* computer = renderer && has_passes(game.game) ? &*renderer : nullptr;
  const std::uint64_t reached = step_worlds(session, arguments.ticks, signals, console, computer);
  session.close();
  session.report_worlds(report);
  report.summary.push_back(outcome(report.worlds, reached, Clock::now() - start));
  if (arguments.store) report.summary.push_back(session.store_summary());

  if (reached < arguments.ticks) {
    report.error = std::format(
        "stopped by a signal at tick {} of {}. {}", reached, arguments.ticks,
        arguments.store ? "Run the same command to go on" : "With --store, a stopped run can be resumed");
  } else if (renderer) {
    write_png(renderer->draw(session.snapshots()), *arguments.picture);
    report.summary.push_back("Drawn in " + *arguments.picture + " by " + renderer->adapter());
  }
}

}  // namespace orrery::cli
