#pragma once

#include "agents/activation.hpp"

namespace orrery::agents {

/// Chooses an agent's goal, searches for a plan and carries that out, or a workflow. It keeps nothing: all is
/// in the `AgentPlan`, which any call of game code may replace.
class Planner {
 public:
  /// Why the agent is running.
  struct Cause {
    bool signal = false;
    bool alarm = false;  ///< At most once a tick.
  };

  explicit Planner(Activation& agent)
      : agent_(agent), behaviour_(agent.behaviour), now_(agent.round.tick.number) {}

  /// Goes as far as it can in this round.
  void advance(Cause cause);
  /// Undoes what a workflow has done so far.
  void abandon_workflow();

  // For `Self`
  void perform(std::string workflow, const std::vector<Step>& steps);
  void finish_step(bool succeeded);
  Value parameters() const;

 private:
  using Phase = PlanView::Phase;
  using Stage = AgentPlan::Stage;

  Phase phase() const { return agent_.plan() ? agent_.plan()->phase : Phase::idle; }
  FactValues facts() const;
  /// False if the agent cannot go on.
  bool sense();
  /// Nothing if the action is ruled out. It is game code.
  std::optional<AgentPlan::Step> choose(Self& self, const Action& action);
  void end(bool succeeded);

  // Thinking. Those that return a bool say whether there may be more to do now, as do those for acting.
  bool is_thinking(Cause cause) const;
  const KnownGoal* best_goal(const FactValues& now) const;
  bool reaches(const KnownGoal& goal, FactValues from) const;
  /// Ends a plan whose goal is met or outranked, or that no longer leads to it.
  void review();
  bool begin_search();
  bool search();
  void give_up();

  // Acting
  bool act();
  bool start_step(const KnownAction& action);
  bool run_step(const KnownAction& action);
  void complete_step(const KnownAction& action);
  void fail_step(const KnownAction* action);
  void undo_step();
  /// Calls one of an action's functions. False if it threw.
  template <class Call>
  bool call(const KnownAction& action, const Call& code) {
    const std::optional<std::string> error = agent_.attempt(code);
    if (error) agent_.report(action.declared.name, *error);
    return !error;
  }

  Activation& agent_;
  const Behaviour& behaviour_;
  std::uint64_t now_;
  bool choosing_ = false;  ///< Whether an idle agent may take up a goal.
  bool sensed_ = false;    ///< Whether no action has run since `sense`.
  bool may_run_ = false;   ///< Whether a running action has yet to be asked in this tick.
};

}  // namespace orrery::agents
