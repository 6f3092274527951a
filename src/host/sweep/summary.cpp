#include "host/sweep/summary.hpp"

#include <algorithm>
#include <cmath>

#include "host/sweep/csv.hpp"

namespace orrery::sweeps {
namespace {

Spread spread_of(std::span<const SweepRun* const> runs, FunctionRef<double(const SweepRun&)> read) {
  std::vector<double> values;
  for (const SweepRun* run : runs) {
    if (const double value = read(*run); !run->error && !std::isnan(value)) values.push_back(value);
  }
  Spread spread{.count = values.size()};
  if (values.empty()) return spread;
  spread.min = std::ranges::min(values);
  spread.max = std::ranges::max(values);

  // Sums start from the least value, so that equal values have exactly that mean and no deviation.
  const auto count = static_cast<double>(values.size());
  double excess = 0;
  for (const double value : values) excess += value - spread.min;
  spread.mean = spread.min + excess / count;
  double squares = 0;
  for (const double value : values) squares += (value - spread.mean) * (value - spread.mean);
  if (values.size() > 1) spread.deviation = std::sqrt(squares / (count - 1));
  return spread;
}

SweepVariant summarise_variant(const Plan& plan, std::size_t place, std::span<const SweepRun* const> runs) {
  SweepVariant variant;
  for (const Dimension& dimension : plan.dimensions) variant.values.push_back(dimension.level_of(place).json);
  variant.runs = runs.size();
  variant.failed = std::ranges::count_if(runs, [](const SweepRun* run) { return run->error.has_value(); });
  for (const Ending& ending : plan.endings) {
    variant.endings.push_back(std::ranges::count(runs, ending.name, &SweepRun::ending));
  }
  variant.tick = spread_of(runs, [](const SweepRun& run) { return static_cast<double>(run.tick); });
  for (std::size_t at = 0; at < plan.measures.size(); ++at) {
    variant.measures.push_back(spread_of(runs, [at](const SweepRun& run) { return run.measures[at]; }));
  }
  return variant;
}

}  // namespace

std::vector<SweepVariant> summarise(const Plan& plan, std::span<const SweepRun> runs) {
  std::vector<std::vector<const SweepRun*>> groups(plan.variants);
  for (const SweepRun& run : runs) groups[run.variant].push_back(&run);
  std::vector<SweepVariant> variants;
  variants.reserve(groups.size());
  for (const auto& group : groups) variants.push_back(summarise_variant(plan, variants.size(), group));
  return variants;
}

std::string summary_csv(const Plan& plan, std::span<const SweepVariant> variants) {
  CsvLine header;
  const auto add_titles = [&header](const std::string& name) {
    header.text(name + " mean").text(name + " sd").text(name + " min").text(name + " max");
  };
  for (const Dimension& dimension : plan.dimensions) header.text(dimension.name);
  header.text("runs").text("failed");
  for (const Measure& measure : plan.measures) add_titles(measure.name);
  add_titles("last tick");
  for (const Ending& ending : plan.endings) header.text("ended: " + ending.name);

  std::string text = header.str();
  for (std::size_t place = 0; place < variants.size(); ++place) {
    const SweepVariant& variant = variants[place];
    CsvLine line;
    const auto add_spread = [&line](const Spread& spread) {
      line.number(spread.mean).number(spread.deviation).number(spread.min).number(spread.max);
    };
    for (const Dimension& dimension : plan.dimensions) line.level(dimension.level_of(place));
    line.count(variant.runs).count(variant.failed);
    std::ranges::for_each(variant.measures, add_spread);
    add_spread(variant.tick);
    for (const std::uint64_t count : variant.endings) line.count(count);
    text += line.str();
  }
  return text;
}

}  // namespace orrery::sweeps
