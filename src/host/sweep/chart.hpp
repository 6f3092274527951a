#pragma once

#include <span>
#include <string>

#include "host/sweep/scale.hpp"
#include "host/sweep/svg.hpp"

namespace orrery::sweeps {

/// Series that can be told apart on one chart.
constexpr std::size_t max_series = 6;

/// The ends of the band around a mean: a standard deviation each way, but not past the values seen.
std::pair<double, double> band_of(const Spread& spread);

/// A sample of a series, for a legend, around `at`.
void draw_key(Svg& svg, Point at, std::size_t series);

/// One chart with its title and sides. It draws those when it is made.
class Chart {
 public:
  struct Sample {
    double place = 0;
    Spread spread;
  };

  /// With `colours`, it leaves room for their key and draws it.
  Chart(Svg& svg, const Box& space, const std::string& title, Scale across, Scale up,
        const Scale* colours = nullptr);

  /// Means joined by a line, in a band. A sample with no values leaves a gap.
  void curve(std::span<const Sample> samples, std::size_t series, bool with_markers);
  /// Means that stand alone, with bars.
  void whiskers(std::span<const Sample> samples, std::size_t series);
  void dot(double across, double up);
  /// Grey for NaN.
  void cell(const LevelScale::Stop& across, const LevelScale::Stop& up, double value);

 private:
  Point point(double across, double up) const;
  void draw_across(bool slanted);
  void draw_up();
  void draw_colour_key();

  Svg& svg_;
  Box space_;
  Box inside_;
  Scale across_;
  Scale up_;
  const Scale* colours_;
};

}  // namespace orrery::sweeps
