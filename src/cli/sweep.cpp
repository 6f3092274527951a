#include <strings.h>

#include <chrono>

#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "cli/stop_signals.hpp"

namespace orrery::cli {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// A shard's table has a name of its own, so that all jobs can share one command line.
void name_files(const std::filesystem::path& out, bool is_shard, SweepOptions& options) {
  if (strcasecmp(out.extension().c_str(), ".csv") != 0) {
    throw UsageError{"--out names the table, which is CSV: end '" + out.string() + "' in .csv"};
  }
  const auto beside = [&out](const std::string& ending) {
    return out.parent_path() / (out.stem().string() + ending);
  };
  const auto [index, count] = options.shard;
  if (is_shard) {
    options.table = beside(".shard-" + std::to_string(index) + "-of-" + std::to_string(count) + ".csv");
    return;
  }
  options.table = out;
  options.summary = beside(".summary.csv");
  options.plot = beside(".svg");
}

SweepOptions options_for(const LoadedGame& game, const Arguments& arguments) {
  SweepOptions options = arguments.sweep;
  options.parameters = arguments.parameters;
  options.seed = arguments.seed;
  options.ticks = arguments.ticks;
  options.threads = static_cast<unsigned>(arguments.threads);
  options.game_identity = game.identity + rules_of(game.game);
  options.shard = arguments.shard.value_or(Shard{});
  name_files(arguments.out.value_or("sweep.csv"), arguments.shard.has_value(), options);
  as_usage("", [&] { check_sweep(game.game, options); });
  return options;
}

std::string duration_text(std::chrono::seconds time) {
  const auto count = time.count();
  if (time < 100s) return std::to_string(count) + " s";
  if (time < 100min) return std::to_string((count + 30) / 60) + " min";
  return std::to_string(count / 3600) + " h " + std::to_string(count / 60 % 60) + " min";
}

/// A bar on a terminal, and otherwise a line now and then, for a batch job's log.
class ProgressView {
 public:
  explicit ProgressView(const Console& console) : console_(console) {}

  void show(const SweepProgress& progress) {
    if (!bar_) bar_.emplace(progress.planned, Progress::Estimate::none);
    const bool last = bar_->visible() && progress.finished == progress.planned;
    if (!last && Clock::now() - shown_ < (bar_->visible() ? 100ms : 30s)) return;
    shown_ = Clock::now();
    std::string note = std::to_string(progress.finished) + " of " + count_of(progress.planned, "run");
    if (progress.time_left && !last) note += ", " + duration_text(*progress.time_left) + " left";
    if (bar_->visible()) {
      bar_->show(progress.finished, note);
    } else {
      console_.warn(note);
    }
  }

 private:
  const Console& console_;
  std::optional<Progress> bar_;
  Clock::time_point shown_ = Clock::now();
};

SweepResult run_sweep(const Game& game, SweepOptions options, const Console& console) {
  const StopSignals signals;
  ProgressView view{console};
  options.on_progress = [&](const SweepProgress& progress) {
    view.show(progress);
    return !signals.received();
  };
  return orrery::sweep(game, options);
}

}  // namespace

void sweep(const LoadedGame& game, const Arguments& arguments, const Console& console, Report& report) {
  const SweepOptions options = options_for(game, arguments);
  report.sweep = {options, measures_of(game.game), endings_of(game.game),
                  run_sweep(game.game, options, console)};
  const SweepResult& result = report.sweep->result;
  for (const std::string& warning : result.warnings) console.warn(warning);

  const bool merging = !options.merge.empty();
  const std::size_t failed = report.failures().size();
  report.summary.push_back(
      count_of(result.planned - result.missing, "run") + " in " + options.table.string() +
      (result.resumed > 0 && !merging ? "; " + std::to_string(result.resumed) + " resumed" : "") +
      (failed > 0 ? "; " + std::to_string(failed) + " failed" : ""));
  report.summary.push_back(options.plot.empty() ? "Join the shards' tables with --merge"
                                                : "Summary in " + options.summary.string() + ", plot in " +
                                                      options.plot.string());
  if (result.missing == 0) return;
  const std::string missing = std::to_string(result.missing) + " of " + count_of(result.planned, "run");
  report.error = merging ? "the tables lack " + missing +
                               ". Merge the other shards too, or leave out --merge to run them here"
                         : "stopped by a signal with " + missing + " to go. Run the same command to go on";
}

}  // namespace orrery::cli
