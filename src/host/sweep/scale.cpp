#include "host/sweep/scale.hpp"

#include <algorithm>
#include <cmath>

#include "host/sweep/text.hpp"

namespace orrery::sweeps {
namespace {

constexpr std::size_t max_marks = 12;

/// 1, 2 or 5 times a power of ten.
double round_step(double span) {
  const double least = span / 6;
  const double power = std::pow(10.0, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least * 0.999) return factor * power;
  }
  return 10 * power;
}

std::vector<Mark> round_marks(double low, double high, double step) {
  const int places = -static_cast<int>(std::floor(std::log10(step) + 1e-9));
  const double first = std::ceil(low / step - 1e-6);
  std::vector<Mark> marks;
  while (marks.size() < max_marks) {
    const double place = (first + static_cast<double>(marks.size())) * step;
    if (!(place <= high + step * 1e-6)) break;
    std::string label = number_text(round_to(place, places));
    if (places > 0 && label.find('e') == std::string::npos) {
      if (label.find('.') == std::string::npos) label += '.';
      label.resize(label.find('.') + 1 + places, '0');
    }
    marks.push_back({place, label});
  }
  return marks;
}

std::vector<Mark> logarithmic_marks(double low, double high) {
  std::vector<Mark> marks;
  const int stride = static_cast<int>(std::ceil((high - low) / 7));
  for (int power = static_cast<int>(std::floor(low)); power <= high; power += stride) {
    for (const int factor : {1, 2, 5}) {
      const double place = power + std::log10(factor);
      if (place < low || place > high || (factor > 1 && high - low > 3)) continue;
      marks.push_back({place, number_text(round_to(std::pow(10.0, place), -power))});
    }
  }
  return marks;
}

/// The widest gap between neighbours, over the narrowest.
double unevenness(const std::vector<double>& sorted) {
  std::vector<double> gaps;
  for (std::size_t at = 1; at < sorted.size(); ++at) gaps.push_back(sorted[at] - sorted[at - 1]);
  return std::ranges::max(gaps) / std::ranges::min(gaps);
}

/// Replaces the values with their logarithms, if those are spaced better.
bool take_logarithms(std::vector<double>& sorted) {
  if (sorted.size() < 3 || sorted.front() <= 0 || sorted.back() < 16 * sorted.front()) return false;
  std::vector<double> logarithms = sorted;
  for (double& value : logarithms) value = std::log10(value);
  if (unevenness(logarithms) >= unevenness(sorted)) return false;
  sorted = std::move(logarithms);
  return true;
}

}  // namespace

Scale value_scale(std::string title, double low, double high) {
  if (!(low <= high) || !std::isfinite(high - low)) low = high = 0;
  const bool flat = high - low <= 1e-12 * std::max(-low, high) + 1e-290;
  if (low > 0 && (flat || low < high / 2)) low = 0;
  if (high < 0 && (flat || high > low / 2)) high = 0;
  if (high - low <= 1e-290) high = 1;
  const double step = round_step(high - low);
  low = std::floor(low / step + 1e-6) * step;
  high = std::ceil(high / step - 1e-6) * step;
  return {std::move(title), low, high, round_marks(low, high, step)};
}

LevelScale::LevelScale(const Dimension& dimension) : scale{dimension.name} {
  const std::vector<Level>& levels = dimension.levels;
  for (std::size_t at = 0; at < levels.size(); ++at) stops.push_back({at});
  const auto number_of = [&](const Stop& stop) { return levels[stop.level].number; };
  numeric = std::ranges::all_of(stops, [&](const Stop& stop) { return number_of(stop).has_value(); });
  if (numeric) std::ranges::stable_sort(stops, {}, number_of);
  // One value, or whole numbers too large to tell apart, can only be shown by name.
  numeric = numeric && levels.size() > 1 && std::ranges::adjacent_find(stops, {}, number_of) == stops.end();

  std::vector<double> places;
  places.reserve(stops.size());
  for (const Stop& stop : stops)
    places.push_back(numeric ? *number_of(stop) : static_cast<double>(places.size()));
  const bool whole = std::ranges::all_of(places, [](double place) { return place == std::floor(place); });
  const bool logarithmic = numeric && take_logarithms(places);
  for (std::size_t at = 0; at < stops.size(); ++at) {
    const bool last = at + 1 == stops.size();
    const double before = at > 0 ? places[at] - places[at - 1] : (last ? 1 : places[1] - places[0]);
    const double after = last ? before : places[at + 1] - places[at];
    stops[at] = {stops[at].level, places[at], places[at] - before / 2, places[at] + after / 2};
  }
  scale.low = stops.front().from;
  scale.high = stops.back().to;

  if (logarithmic) {
    scale.title += " (log scale)";
    scale.marks = logarithmic_marks(scale.low, scale.high);
  } else if (numeric) {
    const double step = std::max(round_step(places.back() - places.front()), whole ? 1.0 : 0.0);
    scale.marks = round_marks(places.front(), places.back(), step);
  } else {
    for (std::size_t at = 0; at < stops.size(); at += (stops.size() + max_marks - 1) / max_marks) {
      scale.marks.push_back({places[at], levels[stops[at].level].text});
    }
  }
}

}  // namespace orrery::sweeps
