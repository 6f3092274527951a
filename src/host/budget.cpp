#include "host/budget.hpp"

namespace orrery::detail {
namespace {

void require_valid(const Budget& budget) {
  if (!budget.tick_time || budget.tick_time->count() > 0) return;
  throw Error{Code::invalid_argument, "a budget of tick time must be above 0. For no limit, leave it empty"};
}

std::string milliseconds(Seconds time) { return std::to_string(time.count() * 1000) + " ms"; }

/// `bytes` is called only if they are limited, since counting them takes time.
void check(const Budget& budget, const std::string& system, std::size_t entities,
           FunctionRef<std::size_t()> bytes, Seconds tick_time) {
  const auto refuse = [&](const std::string& used, const std::string& allowed) {
    return OverBudget{used + " over the budget of " + allowed + ". Use less, or raise the budget", system};
  };
  if (budget.entities && entities > *budget.entities)
    throw refuse(std::to_string(entities) + " entities are", std::to_string(*budget.entities));
  if (budget.tick_time && tick_time > *budget.tick_time)
    throw refuse("a tick time of " + milliseconds(tick_time) + " is", milliseconds(*budget.tick_time));
  if (!budget.bytes) return;
  if (const std::size_t used = bytes(); used > *budget.bytes)
    throw refuse(std::to_string(used) + " bytes are", std::to_string(*budget.bytes));
}

}  // namespace

void require_valid(const WorldSettings& settings, const World& world) {
  if (!(settings.time_scale >= 1e-3 && settings.time_scale <= 1e3)) {
    throw Error{Code::invalid_argument, "a time scale is from 0.001 to 1,000, not " +
                                            std::to_string(settings.time_scale) +
                                            ". Pause the world to stop it, or switch real_time off"};
  }
  require_valid(settings.budget);
  for (const auto& [system, budget] : settings.system_budgets) {
    world.enabled(system);  // It throws for an unknown system, with the nearest name.
    require_valid(budget);
  }
}

void require_within(const Budget& budget, const World& world, Seconds tick_time) {
  check(budget, {}, world.size(), [&] { return world.memory().total(); }, tick_time);
}

void require_systems_within(const std::map<std::string, Budget>& budgets, const World& world,
                            std::span<const double> system_seconds) {
  if (budgets.empty()) return;
  const std::vector<SystemUsage> systems = world.systems();
  for (std::size_t at = 0; at < systems.size(); ++at) {
    const SystemUsage& system = systems[at];
    const auto found = budgets.find(system.name);
    if (found == budgets.end()) continue;
    check(
        found->second, system.name, system.entities, [&] { return system.memory.total(); },
        Seconds{system_seconds[at]});
  }
}

}  // namespace orrery::detail
