#include <algorithm>
#include <set>

#include <orrery/script/script.hpp>

#include "cli/commands.hpp"
#include "core/world/internals.hpp"

namespace orrery::cli {
namespace {

using detail::System;

/// A schedule stops at its first mistake. So this gives a copy of the systems their stages and orders one at
/// a time, and takes back each that is refused.
class ScheduleCheck {
 public:
  explicit ScheduleCheck(const Game& game)
      : rules_(*detail::Internals::rules(game)), systems_(rules_.systems) {}

  std::vector<Mistake> run() {
    if (holds()) return {};
    mistakes_.clear();
    for (System& system : systems_) {
      system.stage = rules_.stages.front();
      system.before = system.after = {};
    }
    for (std::size_t at = 0; at < systems_.size(); ++at) {
      systems_[at].stage = rules_.systems[at].stage;
      if (holds()) continue;
      systems_[at].stage = rules_.stages.front();
      misplaced_.insert(systems_[at].name);
    }
    for (std::size_t at = 0; at < systems_.size(); ++at) {
      add_orders(systems_[at], systems_[at].before, rules_.systems[at].before);
      add_orders(systems_[at], systems_[at].after, rules_.systems[at].after);
    }
    return mistakes_;
  }

 private:
  bool holds() try {
    const detail::Schedule schedule{systems_, rules_.stages};
    return true;
  } catch (const Error& error) {
    mistakes_.push_back({{}, 0, error.what()});
    return false;
  }

  void add_orders(const System& system, std::vector<std::string>& added,
                  const std::vector<std::string>& wanted) {
    for (const std::string& other : wanted) {
      const bool exists = std::ranges::count(systems_, other, &System::name) > 0;
      if (exists && (misplaced_.contains(system.name) || misplaced_.contains(other))) continue;
      added.push_back(other);
      if (!holds()) added.pop_back();
    }
  }

  const detail::Rules& rules_;
  std::deque<System> systems_;
  std::set<std::string> misplaced_;  ///< Their orders cannot be judged.
  std::vector<Mistake> mistakes_;
};

}  // namespace

void check(FunctionRef<LoadedGame()> load, Report& report) {
  CheckReport& found = report.check.emplace();
  try {
    const LoadedGame game = load();
    for (const std::string& warning : game.warnings) found.warnings.push_back({{}, 0, warning});
    for (const Script& script : scripts_of(game.game))
      found.warnings.insert(found.warnings.end(), script.warnings.begin(), script.warnings.end());
    found.errors = ScheduleCheck{game.game}.run();
    if (found.errors.empty()) report.summary.push_back("No mistakes in " + game.description);
  } catch (const ScriptError& error) {
    found.errors = error.mistakes();
  } catch (const Error& error) {
    found.errors.push_back({{}, 0, error.what()});
  }
  if (!found.errors.empty()) report.error = "found " + count_of(found.errors.size(), "mistake");
}

}  // namespace orrery::cli
