#pragma once

#include <span>
#include <string>
#include <vector>

#include "host/sweep/plan.hpp"

namespace orrery::sweeps {

std::vector<SweepVariant> summarise(const Plan& plan, std::span<const SweepRun> runs);
std::string summary_csv(const Plan& plan, std::span<const SweepVariant> variants);

}  // namespace orrery::sweeps
