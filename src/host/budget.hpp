#pragma once

#include <span>
#include <string>

#include <orrery/core/world.hpp>
#include <orrery/host/settings.hpp>

namespace orrery::detail {

/// A `Code::limit` that may be one system's fault.
class OverBudget : public Error {
 public:
  OverBudget(const std::string& message, const std::string& system)
      : Error(Code::limit, message), system_(system) {}
  std::string system() const { return system_.what(); }

 private:
  std::runtime_error system_;  ///< Text that can be copied without throwing.
};

/// Throws for a setting that the host cannot follow in this world.
void require_valid(const WorldSettings& settings, const World& world);

// These throw `OverBudget`.

void require_within(const Budget& budget, const World& world, Seconds tick_time = {});
void require_systems_within(const std::map<std::string, Budget>& budgets, const World& world,
                            std::span<const double> system_seconds);

}  // namespace orrery::detail
