#pragma once

/// Actions and goals. Their facts are the bool, integer and enum fields of the agent's state.
///
/// A condition is "armed", "not armed" or a comparison: "wood >= 2", "place == forest", with any of
/// == != ~= < <= > >=. An effect is "armed", "not armed", "place = forest", "wood += 1" or "wood -= 2".

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <orrery/agents/self.hpp>

namespace orrery {

enum class Progress : std::uint8_t {
  done,
  failed,
  running,  ///< Ask again in the next tick.
  waiting,  ///< Until a handler calls `Self::finish_step`.
};

/// How an agent would do an action now.
struct Choice {
  std::optional<double> cost = {};       ///< The default is the action's.
  std::optional<Value> parameters = {};  ///< The default is their type's.
};

struct Action {
  std::string name;
  std::string doc = {};
  const Type* parameters = nullptr;  ///< A record, whose ranges are checked.
  std::vector<std::string> needs = {};
  /// They are written to the state when the action is done. One that would leave a field's range rules the
  /// action out.
  std::vector<std::string> effects = {};
  double cost = 1;
  double seconds = 0;         ///< From `start` to `run`.
  std::uint32_t retries = 0;  ///< Further tries, after one that failed.
  double retry_seconds = 0;   ///< The pause before each.

  /// Is asked once for each search. Nothing rules the action out.
  std::function<std::optional<Choice>(Self&)> consider = {};
  std::function<void(Self&)> start = {};
  /// Without it, the action is done when its time is up. If it or `start` throws, the try has failed.
  std::function<Progress(Self&)> run = {};
  /// Makes up for the action when a later step of a workflow fails. Its effects are taken back too.
  std::function<void(Self&)> undo = {};
};

/// An agent pursues the goal of the highest priority that applies, is not met and can be reached.
struct Goal {
  std::string name;
  std::vector<std::string> wants;
  std::vector<std::string> when = {};
  double priority = 0;  ///< Among equals, the first declared wins.
};

struct PlanView {
  enum class Phase : std::uint8_t { idle, searching, acting, undoing };
  struct PlannedStep {
    std::string action;
    std::string parameters;  ///< JSON, or empty.
    double cost = 0;
  };

  Phase phase = Phase::idle;
  std::string goal = {};  ///< Or the workflow.
  std::vector<PlannedStep> steps = {};
  std::size_t step = 0;     ///< The one that is under way.
  double cost = 0;          ///< Of all the steps.
  std::size_t visited = 0;  ///< The states that the search has expanded.
};

}  // namespace orrery
