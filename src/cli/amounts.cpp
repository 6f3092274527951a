#include "cli/amounts.hpp"

#include <strings.h>

#include <charconv>
#include <cmath>
#include <optional>
#include <span>

#include "cli/arguments.hpp"

namespace orrery::cli {
namespace {

struct Unit {
  const char* name;
  double size;
};

constexpr Unit no_units[] = {{"", 1}};
constexpr Unit byte_units[] = {{"", 1},     {"B", 1},        {"kB", 1e3},     {"MB", 1e6},
                               {"GB", 1e9}, {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}};
constexpr Unit time_units[] = {{"us", 1e-6}, {"\u00b5s", 1e-6}, {"ms", 1e-3}, {"s", 1},
                               {"m", 60},    {"h", 3600},       {"d", 86400}};

/// Empty unless it is above 0, with one of the units.
std::optional<double> read_amount(const std::string& text, std::span<const Unit> units) {
  double number = 0;
  const char* rest = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  if (*rest == ' ') ++rest;
  for (const Unit& unit : units) {
    const double amount = number * unit.size;
    if (strcasecmp(rest, unit.name) != 0 || !(amount > 0 && amount < 1e18)) continue;
    // "1.000" is a thousand to some.
    if (*unit.name != 0 || text.find('.') == std::string::npos) return amount;
  }
  return std::nullopt;
}

std::size_t read_limit(const std::string& text, std::span<const Unit> units, const std::string& wanted) {
  if (const auto amount = read_amount(text, units)) return std::llround(*amount);
  throw UsageError{"--budget needs " + wanted + ", not '" + text + "'"};
}

}  // namespace

Seconds read_time(const std::string& flag, const std::string& text) {
  const Seconds time{read_amount(text, time_units).value_or(0)};
  // "6M" may be meant as months, and then --keep-for would delete far too much.
  if (time.count() > 0 && time <= std::chrono::years{100} && !text.ends_with('M')) return time;
  throw UsageError{
      flag +
      " takes a time with its unit, above 0 and up to 100 years, such as 2ms, 30s, 10m, 12h or 7d, not '" +
      text + "'"};
}

void read_budget(const std::string& text, WorldSettings& settings) {
  const std::size_t equals = text.rfind('=');
  const std::size_t colon = text.rfind(':', equals);
  const std::size_t start = colon == std::string::npos ? 0 : colon + 1;
  const std::string key = equals == std::string::npos ? "" : text.substr(start, equals - start);
  const std::string limit = text.substr(equals + 1);
  Budget& budget = start == 0 ? settings.budget : settings.system_budgets[text.substr(0, colon)];
  if (key == "entities") {
    budget.entities = read_limit(limit, no_units, "a count of entities above 0, such as 5000");
  } else if (key == "bytes") {
    budget.bytes = read_limit(limit, byte_units, "a size above 0, such as 500kB or 64MiB");
  } else if (key == "time") {
    budget.tick_time = read_time("--budget", limit);
  } else {
    throw UsageError{
        "--budget takes entities=N, bytes=SIZE or time=TIME, with SYSTEM: in front for one system, not '" +
        text + "'"};
  }
}

}  // namespace orrery::cli
