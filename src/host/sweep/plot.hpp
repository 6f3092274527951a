#pragma once

#include <string>

#include "host/sweep/plan.hpp"

namespace orrery::sweeps {

/// A chart for each measure. The first varied parameter runs across. The second gives a curve for each value
/// or, if it has too many, the other side of a heat map. Any others give a chart for each combination.
std::string plot_svg(const Plan& plan, const SweepResult& result);

}  // namespace orrery::sweeps
