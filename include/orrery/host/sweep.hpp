#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <orrery/core/world.hpp>
#include <orrery/host/measures.hpp>

namespace orrery {

/// One of the game's parameters, and the values to try, each written as for a `Parameter`.
struct SweepAxis {
  std::string parameter;
  std::vector<std::string> values;
};

/// Reads "NAME=VALUES". Commas separate the values, and FROM:TO or FROM:TO:STEP stands for a range with both
/// its ends. Throws `Code::invalid_argument` or `Code::limit`.
SweepAxis parse_axis(std::string_view text);

/// One of `count` even shares of the runs. The indices go from 1 to `count`, or from 0 to `count - 1`.
struct Shard {
  std::uint64_t index = 1;
  std::uint64_t count = 1;
};

struct SweepProgress {
  std::uint64_t finished = 0;  ///< Counting the runs that the table already held.
  std::uint64_t planned = 0;
  std::optional<std::chrono::seconds> time_left;
};

struct SweepOptions {
  static constexpr std::uint64_t max_variants = 100'000;
  static constexpr std::uint64_t max_runs = 1'000'000;

  std::vector<SweepAxis> grid = {};        ///< Each combination of values is a variant.
  std::vector<Parameter> parameters = {};  ///< For the warm-up and every run.
  std::uint64_t seeds = 5;                 ///< Each variant runs with the seeds `seed`, `seed + 1`, …
  std::uint64_t seed = 0;
  std::uint64_t ticks = 300;  ///< A run stops at this tick, unless it reaches an `Ending` first.
  /// One world runs to this tick, with `seed`. Each run forks it, and takes its own values and seed.
  std::uint64_t warm_up = 0;

  /// CSV with a row a run, written as they finish. The sweep resumes from the rows that it holds.
  std::filesystem::path table = {};
  std::filesystem::path summary = {};  ///< CSV with a row a variant.
  std::filesystem::path plot = {};     ///< SVG.
  std::string title = {};              ///< Of the plot.
  std::string game_identity = {};      ///< A table that was made under another one is refused.

  Shard shard = {};
  /// Tables of this sweep's shards. With any, the sweep adds their rows to its own and runs nothing.
  std::vector<std::filesystem::path> merge = {};
  unsigned threads = 0;  ///< 0 means one for each core. Results do not depend on it.
  /// Called after each run and about ten times a second, on any thread but never on two at once. Return false
  /// to stop.
  std::function<bool(const SweepProgress&)> on_progress = {};
};

struct SweepRun {
  std::uint64_t number = 0;
  std::size_t variant = 0;
  std::uint64_t seed = 0;
  std::uint64_t tick = 0;  ///< The last good one.
  std::uint64_t hash = 0;
  std::string ending = {};  ///< Empty if it reached none.
  std::optional<std::string> error = {};
  std::vector<double> measures = {};  ///< In the order of `measures_of`. NaN stands for no value.
};

/// A number across seeds. What too few values leave undefined is NaN.
struct Spread {
  std::uint64_t count = 0;
  double mean = std::numeric_limits<double>::quiet_NaN();
  double deviation = mean;  ///< The sample's standard deviation.
  double min = mean;
  double max = mean;
};

/// The runs of one combination of values. Failed runs are left out of the spreads.
struct SweepVariant {
  std::vector<std::string> values;  ///< One for each axis, as JSON.
  std::uint64_t runs = 0;
  std::uint64_t failed = 0;
  std::vector<std::uint64_t> endings;  ///< How many runs reached each of `endings_of`.
  Spread tick;
  std::vector<Spread> measures;
};

struct SweepResult {
  std::vector<SweepRun> runs;          ///< In the order of their numbers.
  std::vector<SweepVariant> variants;  ///< The last axis changes fastest.
  std::uint64_t planned = 0;           ///< The runs of this shard.
  std::uint64_t missing = 0;           ///< Of those, how many are still to do.
  std::uint64_t resumed = 0;           ///< Of those, how many came from a table.
  std::vector<std::string> warnings;
};

/// Throws what `sweep` would for wrong options. It makes no world and touches no file.
void check_sweep(const Game& game, const SweepOptions& options);

/// Runs each variant with each seed, and writes the files that `options` names. A run that throws is recorded
/// with its error, and the others go on. A table that is damaged, or from another sweep or other rules,
/// throws `Code::bad_data` and is left as it is.
SweepResult sweep(const Game& game, const SweepOptions& options);

}  // namespace orrery
