#include <orrery/host/sweep.hpp>

#include <algorithm>
#include <cmath>

#include <orrery/core/workers.hpp>

#include "host/sweep/output_file.hpp"
#include "host/sweep/plot.hpp"
#include "host/sweep/runner.hpp"
#include "host/sweep/summary.hpp"
#include "host/sweep/table.hpp"
#include "scene/pass_device.hpp"

namespace orrery {
namespace {

using namespace sweeps;

bool same_measures(const SweepRun& left, const SweepRun& right) {
  return std::ranges::equal(left.measures, right.measures,
                            [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); });
}

/// Nothing else shows that a game's code has changed, so this plays the table's longest run again.
void require_same_rules(const Plan& plan, const Table& table, Runner& runner) {
  const Row* longest = nullptr;
  for (const auto& [number, row] : table.rows()) {
    if (!row.run.error && (!longest || row.run.tick > longest->run.tick)) longest = &row;
  }
  if (!longest) return;
  const std::optional<SweepRun> again = runner.replay(longest->run.number);
  if (!again) return;
  if (again->hash == longest->run.hash && (longest->measures_changed || same_measures(*again, longest->run)))
    return;
  throw Error{Code::bad_data, "'" + plan.options.table.string() + "' is from other rules: run " +
                                  std::to_string(again->number) +
                                  " now ends differently. Name another file, or move this one away"};
}

/// A parameter that only a start hook reads cannot act on a fork, nor a pass on what the GPU does not own.
void warn_of_idle_axes(const Plan& plan, SweepResult& result) {
  const bool has_passes = plan.game.service<detail::PassDriver>() != nullptr;
  if ((plan.options.warm_up == 0 && !has_passes) || result.runs.size() < plan.runs()) return;
  const char* advice = has_passes
                           ? "Of what compute passes write, measures see only the parts that are GpuOwned"
                           : "If the game reads it only at the start, sweep it with no warm-up";
  for (const Dimension& dimension : plan.dimensions) {
    const auto matches_first_level = [&](const SweepRun& run) {
      const SweepRun& first = result.runs[run.number - dimension.place_of(run.variant) * dimension.stride];
      return !run.error && run.tick == first.tick && same_measures(run, first);
    };
    if (dimension.levels.size() == 1 || !std::ranges::all_of(result.runs, matches_first_level)) continue;
    result.warnings.push_back("'" + dimension.name + "' changed no measure. " + advice);
  }
}

}  // namespace

void check_sweep(const Game& game, const SweepOptions& options) { const Plan plan{game, options}; }

SweepResult sweep(const Game& game, const SweepOptions& options) {
  const Plan plan{game, options};
  Workers workers{options.threads};
  OutputFile table_file{options.table};
  OutputFile summary_file{options.summary};
  OutputFile plot_file{options.plot};

  SweepResult result;
  Table table{plan};
  if (!options.table.empty()) table.read(options.table, result.warnings);
  for (const std::filesystem::path& part : options.merge) table.read(part, result.warnings);

  // A failed run is tried again, in case its cause has been mended.
  const bool merging = !options.merge.empty();
  std::vector<std::uint64_t> to_play;
  for (std::uint64_t number = 0; number < plan.runs(); ++number) {
    if (!plan.in_shard(number)) continue;
    ++result.planned;
    const auto found = table.rows().find(number);
    if (found == table.rows().end() || (found->second.run.error && !merging)) to_play.push_back(number);
  }
  result.missing = to_play.size();
  result.resumed = result.planned - result.missing;

  if (!merging) {
    workers.run([&] {
      Runner runner{plan, {result.resumed, result.planned, {}}};
      runner.warm_up();
      require_same_rules(plan, table, runner);
      table_file.replace(table.text());
      runner.play_all(to_play, [&](SweepRun run) {
        table_file.append(table.add(std::move(run)));
        --result.missing;
      });
    });
  }

  for (const auto& [number, row] : table.rows()) result.runs.push_back(row.run);
  result.variants = summarise(plan, result.runs);
  warn_of_idle_axes(plan, result);
  if (game.knows(type_of<GpuResults>()))
    result.warnings.emplace_back(
        "a sweep gives the rules no GpuResults. Only measures and endings see what passes computed");
  if (!options.table.empty()) table_file.replace(table.text());
  if (!options.summary.empty()) summary_file.replace(summary_csv(plan, result.variants));
  if (!options.plot.empty()) plot_file.replace(plot_svg(plan, result));
  return result;
}

}  // namespace orrery
