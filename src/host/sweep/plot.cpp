#include "host/sweep/plot.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <utility>

#include "host/sweep/chart.hpp"
#include "host/sweep/text.hpp"

namespace orrery::sweeps {
namespace {

constexpr double margin = 20;
constexpr double chart_height = 290;
constexpr std::size_t max_facets = 24;
constexpr std::size_t max_markers = 30;

/// Something to chart: a measure, or the length of the runs.
struct Quantity {
  std::string name;
  std::string title;
  std::optional<std::size_t> measure;

  const Spread& of(const SweepVariant& variant) const {
    return measure ? variant.measures[*measure] : variant.tick;
  }
  double of(const SweepRun& run) const {
    return measure ? run.measures[*measure] : static_cast<double>(run.tick);
  }
};

/// A combination of the values that no side or series shows.
struct Facet {
  std::size_t first_variant = 0;
  std::string label;
};

class Plot {
 public:
  Plot(const Plan& plan, const SweepResult& result) : plan_(plan), result_(result) {
    for (const Measure& measure : plan.measures) {
      quantities_.push_back(
          {measure.name, measure.doc.empty() ? measure.name : measure.doc, quantities_.size()});
    }
    if (!plan.endings.empty()) quantities_.push_back({"last tick", "How long a run lasts", {}});
    assign_dimensions();

    const std::size_t in_a_row = facets_.size() > 1 ? facets_.size() : quantities_.size();
    columns_ = heat_map() || in_a_row == 4 ? 2 : std::min<std::size_t>(in_a_row, 3);
    chart_width_ = columns_ == 1 ? 600 : columns_ == 2 ? 430 : 360;
  }

  std::string draw() && {
    const std::string title = heading();
    paragraph(title, {.size = 18, .colour = "#111111", .bold = true});
    for (const std::string& line : caption()) paragraph(line, {.colour = "#555555"});
    if (second_ && !heat_map()) legend();
    top_ += 14;

    for (const Quantity& quantity : quantities_) {
      if (facets_.size() > 1) {
        end_row();
        paragraph(quantity.title, {.size = 15, .colour = "#111111", .bold = true});
      }
      for (const Facet& facet : facets_) {
        if (!first_) {
          seeds(quantity);
        } else if (heat_map()) {
          heat(quantity, facet);
        } else {
          curves(quantity, facet);
        }
      }
    }
    end_row();
    return svg_.document(width() + 2 * margin, top_, title);
  }

 private:
  void assign_dimensions() {
    for (const Dimension& dimension : plan_.dimensions) {
      if (dimension.levels.size() > 1) varied_.push_back(&dimension);
    }
    if (varied_.size() > 1 && varied_[0]->levels.size() <= max_series &&
        varied_[1]->levels.size() > max_series) {
      std::swap(varied_[0], varied_[1]);
    }
    if (!varied_.empty()) first_ = varied_[0];
    if (varied_.size() > 1) second_ = varied_[1];

    for (std::size_t variant = 0; variant < plan_.variants; ++variant) {
      if ((first_ && first_->place_of(variant) > 0) || (second_ && second_->place_of(variant) > 0)) continue;
      if (++all_facets_ > max_facets) continue;
      std::vector<std::string> values;
      for (std::size_t at = 2; at < varied_.size(); ++at) {
        values.push_back(varied_[at]->name + " = " + varied_[at]->level_of(variant).text);
      }
      facets_.push_back({variant, join(values, ", ")});
    }
  }

  bool heat_map() const { return second_ && second_->levels.size() > max_series; }
  double width() const { return static_cast<double>(columns_) * chart_width_; }

  std::string heading() const {
    if (!plan_.options.title.empty()) return plan_.options.title;
    std::vector<std::string> names;
    names.reserve(varied_.size());
    for (const Dimension* dimension : varied_) names.push_back(dimension->name);
    const std::string last = names.empty() ? "the seed" : names.back();
    if (!names.empty()) names.pop_back();
    return "The effect of " + (names.empty() ? "" : join(names, ", ") + " and ") + last;
  }

  std::vector<std::string> caption() const {
    const SweepOptions& options = plan_.options;
    std::vector<std::string> lines{
        "Measured at tick " + std::to_string(options.ticks) +
        (plan_.endings.empty() ? "" : " or at an earlier ending") +
        (options.warm_up > 0 ? ", after a shared warm-up to tick " + std::to_string(options.warm_up) : "") +
        (options.seeds == 1 ? ", with one seed." : ".")};
    if (options.seeds > 1) {
      lines.push_back("The mean of " + counted(options.seeds, "seed") +
                      (heat_map()
                           ? " is on the left, and their standard deviation on the right."
                           : ", with one standard deviation each way, cut at the least and greatest value."));
    }

    std::vector<std::string> fixed;
    for (const Parameter& parameter : options.parameters) {
      if (std::ranges::count(plan_.dimensions, parameter.name, &Dimension::name) > 0) continue;
      fixed.push_back(parameter.name + " = " + parameter.value);
    }
    for (const Dimension& dimension : plan_.dimensions) {
      if (dimension.levels.size() == 1) fixed.push_back(dimension.name + " = " + dimension.levels[0].text);
    }
    if (!fixed.empty()) lines.push_back("Fixed: " + join(fixed, ", ") + ".");

    const auto note = [&lines](std::uint64_t count, std::uint64_t total, const std::string& noun,
                               const char* what) {
      if (count > 0)
        lines.push_back("Left out: " + std::to_string(count) + " of " + counted(total, noun) + what);
    };
    const auto failed = [](const SweepRun& run) { return run.error.has_value(); };
    note(std::ranges::count_if(result_.runs, failed), plan_.runs(), "run", ", which failed.");
    note(plan_.runs() - result_.runs.size(), plan_.runs(), "run", ", still to do.");
    note(all_facets_ - facets_.size(), all_facets_, "combination", ", for lack of room.");
    return lines;
  }

  void paragraph(const std::string& text, const TextStyle& style) {
    std::istringstream words{text};
    std::vector<std::string> lines(1);
    for (std::string word; words >> word; lines.back() += word + " ") {
      if (!lines.back().empty() && text_width(lines.back() + word, style.size) > width())
        lines.emplace_back();
    }
    for (const std::string& line : lines) {
      svg_.text({margin, top_ + style.size}, shortened(trimmed(line), style.size, width()), style);
      top_ += style.size * 1.45;
    }
  }

  void legend() {
    top_ += 20;
    svg_.text({margin, top_}, second_->name, {.bold = true});
    double x = margin + text_width(second_->name, 13) + 14;
    for (std::size_t series = 0; series < second_->levels.size(); ++series) {
      const std::string label = shortened(second_->levels[series].text, 12, 240);
      const double entry_width = 50 + text_width(label, 12);
      if (x + entry_width > margin + width()) {
        x = margin;
        top_ += 20;
      }
      draw_key(svg_, {x + 13, top_ - 4}, series);
      svg_.text({x + 32, top_}, label);
      x += entry_width;
    }
    top_ += 4;
  }

  Box next_space() {
    if (column_ == columns_) end_row();
    return {margin + static_cast<double>(column_++) * chart_width_, top_, chart_width_, chart_height};
  }

  void end_row() {
    if (std::exchange(column_, 0) > 0) top_ += chart_height;
  }

  /// One scale for all of a quantity's charts, so that they can be compared.
  Scale scale_of(const Quantity& quantity, FunctionRef<std::pair<double, double>(const Spread&)> ends) const {
    double low = std::numeric_limits<double>::quiet_NaN();
    double high = low;
    for (const SweepVariant& variant : result_.variants) {
      const auto [least, most] = ends(quantity.of(variant));
      low = std::fmin(low, least);
      high = std::fmax(high, most);
    }
    return value_scale(quantity.name, low, high);
  }

  static std::string title_of(const Quantity& quantity, const Facet& facet) {
    return facet.label.empty() ? quantity.title : facet.label;
  }

  const Spread& spread_at(const Quantity& quantity, const Facet& facet, std::size_t first,
                          std::size_t second) const {
    return quantity.of(result_.variants[facet.first_variant + first * first_->stride +
                                        (second_ ? second * second_->stride : 0)]);
  }

  void curves(const Quantity& quantity, const Facet& facet) {
    LevelScale across{*first_};
    if (across.numeric) {
      const double room = (across.stops.back().place - across.stops.front().place) * 0.04;
      across.scale.low = across.stops.front().place - room;
      across.scale.high = across.stops.back().place + room;
      std::erase_if(across.scale.marks, [&](const Mark& mark) {
        return mark.place < across.scale.low || mark.place > across.scale.high;
      });
    }
    Chart chart{svg_, next_space(), title_of(quantity, facet), across.scale, scale_of(quantity, &band_of)};

    const std::size_t count = second_ ? second_->levels.size() : 1;
    for (std::size_t series = 0; series < count; ++series) {
      // Bars at one name stand side by side.
      const double aside =
          across.numeric ? 0 : 0.12 * (static_cast<double>(series) - static_cast<double>(count - 1) / 2);
      std::vector<Chart::Sample> samples;
      samples.reserve(across.stops.size());
      for (const LevelScale::Stop& stop : across.stops) {
        samples.push_back({stop.place + aside, spread_at(quantity, facet, stop.level, series)});
      }
      if (across.numeric) {
        chart.curve(samples, series, samples.size() <= max_markers);
      } else {
        chart.whiskers(samples, series);
      }
    }
  }

  void heat(const Quantity& quantity, const Facet& facet) {
    const LevelScale across{*first_};
    const LevelScale up{*second_};
    const auto map = [&](const std::string& title, double Spread::* statistic) {
      const Scale colours = scale_of(
          quantity, [&](const Spread& spread) { return std::pair{spread.*statistic, spread.*statistic}; });
      Chart chart{svg_, next_space(), title, across.scale, up.scale, &colours};
      for (const LevelScale::Stop& column : across.stops) {
        for (const LevelScale::Stop& row : up.stops) {
          chart.cell(column, row, spread_at(quantity, facet, column.level, row.level).*statistic);
        }
      }
    };
    map(title_of(quantity, facet), &Spread::mean);
    if (plan_.options.seeds > 1) map(quantity.name + ": standard deviation", &Spread::deviation);
  }

  /// With nothing varied, it shows each run.
  void seeds(const Quantity& quantity) {
    Dimension seeds{"seed", {}};
    for (std::uint64_t at = 0; at < plan_.options.seeds; ++at) {
      const std::uint64_t seed = plan_.options.seed + at;
      seeds.levels.push_back({{}, std::to_string(seed), static_cast<double>(seed)});
    }
    const LevelScale across{seeds};
    const Scale up =
        scale_of(quantity, [](const Spread& spread) { return std::pair{spread.min, spread.max}; });
    Chart chart{svg_, next_space(), quantity.title, across.scale, up};
    const Spread& spread = quantity.of(result_.variants[0]);
    const Chart::Sample ends[] = {{across.scale.low, spread}, {across.scale.high, spread}};
    chart.curve(ends, 0, false);
    for (const SweepRun& run : result_.runs) {
      if (!run.error && !std::isnan(quantity.of(run)))
        chart.dot(across.stops[run.number].place, quantity.of(run));
    }
  }

  const Plan& plan_;
  const SweepResult& result_;
  std::vector<Quantity> quantities_;
  std::vector<const Dimension*> varied_;  ///< Those with more than one value.
  const Dimension* first_ = nullptr;
  const Dimension* second_ = nullptr;
  std::vector<Facet> facets_;
  std::size_t all_facets_ = 0;

  Svg svg_;
  std::size_t columns_ = 1;
  double chart_width_ = 0;
  std::size_t column_ = 0;  ///< Of the next chart.
  double top_ = margin;     ///< Of what is drawn next.
};

}  // namespace

std::string plot_svg(const Plan& plan, const SweepResult& result) { return Plot{plan, result}.draw(); }

}  // namespace orrery::sweeps
