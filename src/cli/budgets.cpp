#include "cli/budgets.hpp"

#include <strings.h>

#include <charconv>
#include <cmath>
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
constexpr Unit time_units[] = {{"us", 1e-6}, {"\u00b5s", 1e-6}, {"ms", 1e-3}, {"s", 1}};

double read_amount(const std::string& text, std::span<const Unit> units, const std::string& wanted) {
  double number = 0;
  const char* rest = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  if (*rest == ' ') ++rest;
  for (const Unit& unit : units) {
    const double amount = number * unit.size;
    if (strcasecmp(rest, unit.name) != 0 || !(amount > 0 && amount < 1e18)) continue;
    // "1.000" is a thousand to some.
    if (*unit.name != 0 || text.find('.') == std::string::npos) return amount;
  }
  throw UsageError{"--budget needs " + wanted + ", not '" + text + "'"};
}

}  // namespace

void read_budget(const std::string& text, WorldSettings& settings) {
  const std::size_t equals = text.rfind('=');
  const std::size_t colon = text.rfind(':', equals);
  const std::size_t start = colon == std::string::npos ? 0 : colon + 1;
  const std::string key = equals == std::string::npos ? "" : text.substr(start, equals - start);
  const std::string limit = text.substr(equals + 1);
  Budget& budget = start == 0 ? settings.budget : settings.system_budgets[text.substr(0, colon)];
  if (key == "entities") {
    budget.entities = std::llround(read_amount(limit, no_units, "a count of entities above 0, such as 5000"));
  } else if (key == "bytes") {
    budget.bytes = std::llround(read_amount(limit, byte_units, "a size above 0, such as 500kB or 64MiB"));
  } else if (key == "time") {
    budget.tick_time = Seconds{read_amount(limit, time_units, "a time above 0 with its unit, such as 2ms")};
  } else {
    throw UsageError{
        "--budget takes entities=N, bytes=SIZE or time=TIME, with SYSTEM: in front for one system, not '" +
        text + "'"};
  }
}

OnFailure read_policy(const std::string& text) {
  if (text == "stop") return OnFailure::stop;
  if (text == "drop-input") return OnFailure::drop_input;
  if (text == "restart") return OnFailure::restart;
  throw UsageError{"--on-failure takes stop, drop-input or restart, not '" + text + "'"};
}

}  // namespace orrery::cli
