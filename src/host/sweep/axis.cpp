/// An axis as people type it.

#include <algorithm>
#include <cmath>

#include <orrery/host/sweep.hpp>

#include "host/sweep/text.hpp"

namespace orrery {
namespace {

using namespace sweeps;

/// Splits at each `mark` that is outside JSON's quotes and brackets.
std::vector<std::string> split(std::string_view text, char mark) {
  std::vector<std::string> parts(1);
  int depth = 0;
  bool quoted = false;
  bool escaped = false;
  for (const char letter : text) {
    if (letter == mark && depth == 0 && !quoted) {
      parts.emplace_back();
      continue;
    }
    parts.back() += letter;
    if (letter == '"' && !escaped) quoted = !quoted;
    if (!quoted && (letter == '[' || letter == '{')) ++depth;
    if (!quoted && (letter == ']' || letter == '}')) --depth;
    escaped = letter == '\\' && !escaped;
  }
  for (std::string& part : parts) part = std::string{trimmed(part)};
  return parts;
}

/// False if `item` is no range.
bool add_range(const std::string& item, std::vector<std::string>& values) {
  std::vector<double> numbers;
  for (const std::string& part : split(item, ':')) {
    const std::optional<double> number = read_number(part);
    if (!number) return false;
    numbers.push_back(*number);
  }
  if (numbers.size() != 2 && numbers.size() != 3) return false;

  const double from = numbers[0];
  const double to = numbers[1];
  const double step = numbers.size() == 3 ? numbers[2] : 1;
  const double steps = std::floor((to - from) / step + 1e-9);
  if (step == 0 || steps < (from == to ? 0 : 1)) {
    throw Error{Code::invalid_argument, "steps of " + number_text(step) + " do not lead from " +
                                            number_text(from) + " to " + number_text(to) +
                                            ". Write a range as FROM:TO:STEP, such as 0:1:0.25"};
  }
  if (steps + static_cast<double>(values.size()) >= SweepOptions::max_variants) {
    throw Error{Code::limit, "the range " + item + " makes more than " +
                                 std::to_string(SweepOptions::max_variants) + " values. Take a longer step"};
  }
  // So that three steps of 0.1 make 0.3.
  const double largest = std::max({std::abs(from), std::abs(to), std::abs(step)});
  const int places = 13 - static_cast<int>(std::floor(std::log10(largest)));
  for (int at = 0; at <= steps; ++at) values.push_back(number_text(round_to(from + at * step, places)));
  return true;
}

}  // namespace

SweepAxis parse_axis(std::string_view text) {
  const auto malformed = [&](const std::string& why) {
    return Error{Code::invalid_argument,
                 "'" + std::string{text} + "' " + why + ". Write NAME=1,2,5 or NAME=FROM:TO:STEP"};
  };
  const std::size_t equals = text.find('=');
  SweepAxis axis{std::string{trimmed(text.substr(0, equals))}, {}};
  if (equals == std::string_view::npos || axis.parameter.empty()) throw malformed("lacks a name or values");
  for (const std::string& item : split(text.substr(equals + 1), ',')) {
    if (item.empty()) throw malformed("has an empty value");
    if (!add_range(item, axis.values)) axis.values.push_back(item);
  }
  return axis;
}

}  // namespace orrery
