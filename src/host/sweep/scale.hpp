#pragma once

#include <string>
#include <vector>

#include "host/sweep/plan.hpp"

namespace orrery::sweeps {

struct Mark {
  double place = 0;
  std::string label;
};

/// One side of a chart.
struct Scale {
  std::string title;
  double low = 0;
  double high = 1;
  std::vector<Mark> marks = {};

  double fraction(double place) const { return (place - low) / (high - low); }
};

/// Holds the values from `low` to `high`, and 0 too if that is near. It starts and ends on a round mark.
Scale value_scale(std::string title, double low, double high);

/// A side that shows a parameter: linear, logarithmic if that spaces the values more evenly, or by name.
struct LevelScale {
  struct Stop {
    std::size_t level = 0;
    double place = 0;
    double from = 0;  ///< The stretch that is nearer to this stop than to another.
    double to = 0;
  };

  explicit LevelScale(const Dimension& dimension);

  Scale scale;
  std::vector<Stop> stops;  ///< From low to high.
  bool numeric = false;
};

}  // namespace orrery::sweeps
