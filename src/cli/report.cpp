#include "cli/report.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>

namespace orrery::cli {
namespace {

/// People see this many.
constexpr std::size_t shown_variants = 24;

using Cells = std::vector<std::string>;

/// The first column is set left and the others right. `total` counts the rows left out too, but not the
/// header.
std::string table_text(const std::vector<Cells>& rows, std::size_t total) {
  const auto letters = [](const std::string& cell) -> std::size_t {
    return std::ranges::count_if(cell, [](char byte) { return (byte & 0xC0) != 0x80; });
  };
  std::vector<std::size_t> widths(rows[0].size());
  for (const Cells& row : rows) {
    for (std::size_t at = 0; at < row.size(); ++at) widths[at] = std::max(widths[at], letters(row[at]));
  }
  std::string text;
  for (const Cells& row : rows) {
    for (std::size_t at = 0; at < row.size(); ++at) {
      const std::string padding(widths[at] - letters(row[at]), ' ');
      text += at == 0 ? row[at] + padding : "  " + padding + row[at];
    }
    text += '\n';
  }
  if (total >= rows.size()) text += std::format("and {} more\n", total - rows.size() + 1);
  return text;
}

/// To three digits, in the largest of the units that it reaches. Each is a thousand of the one before.
std::string scaled(double amount, std::initializer_list<const char*> units) {
  const auto* unit = units.begin();
  for (; amount >= 999.5 && unit + 1 != units.end(); ++unit) amount /= 1000;
  return amount >= 999.5 ? std::format("{:.0f} {}", amount, *unit) : std::format("{:.3g} {}", amount, *unit);
}

Cells cost_cells(const MemoryUsage& memory, Seconds time) {
  const auto bytes = [](std::size_t count) {
    return scaled(static_cast<double>(count), {"B", "kB", "MB", "GB"});
  };
  return {bytes(memory.own), bytes(memory.shared),
          time == Seconds{} ? "-" : scaled(time.count() * 1e9, {"ns", "\u00b5s", "ms", "s"})};
}

Cells operator+(Cells left, const Cells& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

const Cells cost_titles{"own", "shared", "time a tick"};

std::string systems_text(const std::string& title, const std::vector<WorldUsage::System>& systems) {
  if (systems.empty()) return "";
  std::vector<Cells> rows{Cells{title, "entities"} + cost_titles};
  for (const WorldUsage::System& system : systems) {
    rows.push_back(Cells{system.name, std::to_string(system.entities)} +
                   cost_cells(system.memory, system.tick_time));
  }
  return "\n" + table_text(rows, systems.size());
}

std::string worlds_text(const Report& report) {
  const std::size_t shown = report.shows_all_usage ? report.worlds.size() : shown_worlds;
  std::vector<Cells> rows{Cells{"world", "tick", "entities"} + cost_titles + Cells{"hash", "state"}};
  std::string systems =
      systems_text(report.worlds.size() > 1 ? "system (mean of the worlds)" : "system", report.mean_systems);
  for (const WorldReport& world : report.worlds | std::views::take(shown)) {
    const WorldUsage usage = world.usage.value_or(WorldUsage{});
    rows.push_back(Cells{world.name, std::to_string(world.tick), std::to_string(world.entities)} +
                   cost_cells(usage.memory, usage.tick_time) +
                   Cells{hex(world.hash), world.error ? "failed" : "ok"});
    if (report.shows_all_usage && shown > 1)
      systems += systems_text("system in " + world.name, usage.systems);
  }
  return table_text(rows, report.worlds.size()) + systems + (report.summary.empty() ? "" : "\n");
}

std::string spread_text(const Spread& spread) {
  const auto rounded = [](double number, int digits) {
    const bool whole = std::abs(number) >= std::pow(10, digits - 1) && std::abs(number) < 1e12;
    return whole ? std::format("{:.0f}", number) : std::format("{:.{}g}", number, digits);
  };
  if (spread.count == 0) return "-";
  return rounded(spread.mean, 4) + (spread.count > 1 ? " ± " + rounded(spread.deviation, 2) : "");
}

std::string sweep_text(const SweepReport& sweep) {
  std::vector<Cells> rows(1);
  for (const SweepAxis& axis : sweep.options.grid) rows[0].push_back(axis.parameter);
  rows[0].emplace_back("runs");
  for (const Measure& measure : sweep.measures) rows[0].push_back(measure.name);
  if (!sweep.endings.empty()) rows[0].emplace_back("last tick");
  for (const SweepVariant& variant : sweep.result.variants | std::views::take(shown_variants)) {
    Cells& row = rows.emplace_back(variant.values);
    row.push_back(std::to_string(variant.runs - variant.failed));
    for (const Spread& spread : variant.measures) row.push_back(spread_text(spread));
    if (!sweep.endings.empty()) row.push_back(spread_text(variant.tick));
  }
  return table_text(rows, sweep.result.variants.size());
}

std::string inspection_text(const Inspection& inspection) {
  const auto point = [](glm::vec3 at) { return std::format("{:g}, {:g}, {:g}", at.x, at.y, at.z); };
  return std::format("instances  {}\ntriangles  {}\nmin        {}\nmax        {}\nsize       {}\n",
                     inspection.instances, inspection.triangles, point(inspection.bounds.min),
                     point(inspection.bounds.max), point(inspection.bounds.size()));
}

}  // namespace

std::vector<std::string> Report::failures() const {
  std::vector<std::string> errors;
  for (const WorldReport& world : worlds) {
    if (world.error) errors.push_back(*world.error);
  }
  if (!sweep) return errors;
  for (const SweepRun& run : sweep->result.runs) {
    if (run.error) errors.push_back(std::format("run {} with seed {}: {}", run.number, run.seed, *run.error));
  }
  return errors;
}

std::string text_of(const CheckReport& check) {
  const auto line = [](const Mistake& mistake) {
    return (mistake.file.empty() ? mistake.message : to_string(mistake)) + "\n";
  };
  std::string text;
  for (const Mistake& warning : check.warnings)
    text += line({warning.file, warning.line, "warning: " + warning.message});
  for (const Mistake& error : check.errors) text += line(error);
  return text;
}

std::string text_of(const Report& report) {
  std::string text = report.document;
  if (!report.worlds.empty()) text += worlds_text(report);
  if (report.sweep && !report.sweep->options.summary.empty()) text += sweep_text(*report.sweep);
  if (report.inspection) text += inspection_text(*report.inspection);
  for (const std::string& line : report.summary) text += line + "\n";
  return text;
}

std::string hex(std::uint64_t value) { return std::format("{:016x}", value); }

std::string count_of(std::uint64_t count, const std::string& noun) {
  return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace orrery::cli
