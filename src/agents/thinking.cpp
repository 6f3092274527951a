/// From goals to a plan.

#include "agents/planner.hpp"

namespace orrery::agents {

void Planner::advance(Cause cause) {
  may_run_ = cause.alarm;
  if (agent_.is_active() && is_thinking(cause)) {
    if (const AgentPlan* plan = agent_.plan();
        plan && plan->phase == Phase::idle && plan->wake <= now_ && plan->wake != 0)
      agent_.edit_plan().wake = 0;
    choosing_ = sense();
    if (choosing_) review();
  }
  for (bool more = true; more && agent_.is_active();) {
    switch (phase()) {
      case Phase::idle:
        more = choosing_ && begin_search();
        break;
      case Phase::searching:
        more = search();
        break;
      case Phase::acting:
        more = act();
        break;
      case Phase::undoing:
        undo_step();
        break;
      default:
        throw_damaged_plan();
    }
  }
}

bool Planner::is_thinking(Cause cause) const {
  const AgentPlan* plan = agent_.plan();
  const bool is_idle = phase() == Phase::idle;
  if (!is_idle && plan->is_workflow) return false;
  if (plan && is_idle && plan->wake != 0) return plan->wake <= now_;
  return !behaviour_.goals.empty() &&
         (cause.signal ||
          (cause.alarm && next_thought(behaviour_, agent_.entity, now_, agent_.round.tick_rate) == now_));
}

FactValues Planner::facts() const {
  return behaviour_.facts.read(agent_.find(agent_.entity, *behaviour_.state));
}

bool Planner::sense() {
  if (!behaviour_.sense || std::exchange(sensed_, true)) return true;
  agent_.supervise("sense", behaviour_.sense);
  return agent_.is_active();
}

const KnownGoal* Planner::best_goal(const FactValues& now) const {
  const AgentPlan* plan = agent_.plan();
  for (const KnownGoal& goal : behaviour_.goals) {
    const bool is_unreachable = plan && std::ranges::count(plan->unreachable, goal.declared.name) > 0;
    if (!is_unreachable && all_hold(goal.when, now) && !all_hold(goal.wants, now)) return &goal;
  }
  return nullptr;
}

bool Planner::reaches(const KnownGoal& goal, FactValues from) const {
  const AgentPlan& plan = *agent_.plan();
  for (std::size_t at = plan.step; at < plan.steps.size(); ++at) {
    const KnownAction* action = behaviour_.find_action(plan.steps[at].action);
    if (!action || !all_hold(action->needs, from) || !behaviour_.facts.apply(action->effects, from))
      return false;
  }
  return all_hold(goal.wants, from);
}

void Planner::review() {
  if (phase() == Phase::idle || agent_.plan()->is_workflow) return;
  const AgentPlan& plan = *agent_.plan();
  if (plan.phase == Phase::acting && (plan.stage == Stage::succeeded || plan.stage == Stage::failed)) return;
  const KnownGoal* goal = behaviour_.find_goal(plan.goal);
  const FactValues now = facts();
  if (goal && goal == best_goal(now) && (plan.phase == Phase::searching || reaches(*goal, now))) return;
  const bool had_begun = plan.phase == Phase::acting;
  // One that was made in this very tick is not made again, lest instant actions repeat until the budget is
  // spent.
  const bool may_choose_now = choosing_ && !(had_begun && plan.spent_at == now_);
  had_begun ? end(goal && all_hold(goal->wants, now)) : give_up();
  AgentPlan& ended = agent_.edit_plan();
  ended.unreachable.clear();
  ended.wake = may_choose_now ? 0 : now_ + 1;
}

std::optional<AgentPlan::Step> Planner::choose(Self& self, const Action& action) {
  std::optional<Choice> choice = action.consider ? action.consider(self) : Choice{};
  if (!choice) return std::nullopt;
  AgentPlan::Step step{action.name, {}, choice->cost.value_or(action.cost)};
  require_amount(step.cost, "an action's cost");
  if (choice->parameters) {
    require_parameters(agent_.round.world.game(), action, *choice->parameters);
    step.parameters = agent_.keep({*action.parameters, choice->parameters->data()});
  }
  return step;
}

bool Planner::begin_search() {
  if (agent_.plan() && agent_.plan()->wake > now_) return false;
  const KnownGoal* goal = best_goal(facts());
  if (!goal) {
    if (agent_.plan() && !agent_.plan()->unreachable.empty()) agent_.edit_plan().unreachable.clear();
    return false;
  }

  const std::string shunned = agent_.plan() ? agent_.plan()->failed_step : "";
  Search search{behaviour_.planning_key, {}};
  for (std::uint32_t number = 0; number < behaviour_.actions.size(); ++number) {
    const KnownAction& action = behaviour_.actions[number];
    if (action.effects.empty() || action.declared.name == shunned) continue;
    std::optional<AgentPlan::Step> step;
    call(action, [&](Self& self) { step = choose(self, action.declared); });
    if (!agent_.is_active() || phase() != Phase::idle) return true;
    if (step) search.options.push_back({number, step->cost, std::move(step->parameters)});
  }
  Searcher{search, behaviour_, goal->wants}.begin(facts());

  AgentPlan& plan = agent_.edit_plan();
  ++plan.serial;
  plan.phase = Phase::searching;
  plan.is_workflow = false;
  plan.goal = goal->declared.name;
  plan.failed_step.clear();
  plan.visited = plan.wake = 0;
  plan.search = {std::move(search)};
  return true;
}

void Planner::give_up() {
  AgentPlan& plan = agent_.edit_plan();
  plan.unreachable.push_back(std::exchange(plan.goal, {}));
  plan.phase = Phase::idle;
  plan.search = {};
}

bool Planner::search() {
  if (const AgentPlan& plan = *agent_.plan(); plan.spent_at == now_ && plan.spent >= behaviour_.states_a_tick)
    return false;
  AgentPlan& plan = agent_.edit_plan();
  if (std::exchange(plan.spent_at, now_) != now_) plan.spent = 0;
  const KnownGoal* goal = behaviour_.find_goal(plan.goal);
  Searcher::Result result = Searcher::Result::impossible;
  if (goal && !plan.search.empty() && plan.search[0].rules == behaviour_.planning_key) {
    Searcher searcher{plan.search[0], behaviour_, goal->wants};
    while (plan.visited < behaviour_.states_in_all) {
      if (plan.spent >= behaviour_.states_a_tick) return false;
      ++plan.spent;
      ++plan.visited;
      result = searcher.expand();
      if (result != Searcher::Result::going) break;
    }
    if (result == Searcher::Result::found) {
      for (const Search::Option* option : searcher.path())
        plan.steps.push_back(
            {behaviour_.actions[option->action].declared.name, option->parameters, option->cost});
    }
  }
  if (result != Searcher::Result::found) {
    give_up();
    choosing_ = sense();
    return true;
  }
  plan.search = {};
  plan.phase = Phase::acting;
  plan.stage = Stage::ready;
  plan.step = plan.retries = 0;
  return true;
}

}  // namespace orrery::agents
