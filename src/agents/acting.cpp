/// From a plan or a workflow to deeds.

#include "agents/packing.hpp"
#include "agents/planner.hpp"
#include "core/schema/names.hpp"

namespace orrery::agents {

using detail::quote;

void Planner::perform(std::string workflow, const std::vector<Step>& steps) {
  if (phase() != Phase::idle && agent_.plan()->is_workflow) {
    throw Error{Code::misuse, "cannot perform " + quote(workflow) + " while " + quote(agent_.plan()->goal) +
                                  " is under way; wait for its PlanEnded"};
  }
  std::vector<AgentPlan::Step> planned;
  for (const Step& step : steps) {
    const Action& action = behaviour_.check(agent_.round.world.game(), step).declared;
    planned.push_back({action.name, {}, action.cost});
    if (step.parameters)
      planned.back().parameters = agent_.keep({*action.parameters, step.parameters->data()});
  }
  if (phase() == Phase::acting) end(false);
  AgentPlan& plan = agent_.edit_plan();
  ++plan.serial;
  plan.phase = Phase::acting;
  plan.stage = Stage::ready;
  plan.is_workflow = true;
  plan.step = plan.retries = plan.visited = plan.wake = 0;
  plan.goal = std::move(workflow);
  plan.failed_step.clear();
  plan.steps = std::move(planned);
  plan.search = {};
}

void Planner::finish_step(bool succeeded) {
  if (phase() != Phase::acting || agent_.plan()->stage == Stage::ready) return;
  const Letter* letter = agent_.letter;
  if (letter && letter->purpose == Purpose::answer && letter->number <= agent_.plan()->issued) return;
  agent_.edit_plan().stage = succeeded ? Stage::succeeded : Stage::failed;
}

Value Planner::parameters() const {
  const AgentPlan* plan = agent_.plan();
  if (!plan || plan->step >= plan->steps.size())
    throw Error{Code::misuse, "no action is under way, so there are no parameters"};
  const AgentPlan::Step& step = plan->steps[plan->step];
  const Type* type = behaviour_.check(agent_.round.world.game(), {step.action}).declared.parameters;
  if (!type)
    throw Error{Code::misuse, "the action " + quote(step.action) + " has no parameters; declare some"};
  return step.parameters.type.empty() ? Value{*type} : unpack(agent_.round.world, step.parameters, *type);
}

void Planner::end(bool succeeded) {
  AgentPlan& plan = agent_.edit_plan();
  const Type& type = agent_.round.registry.resolve(type_of<PlanEnded>());
  const PlanEnded ended{std::exchange(plan.goal, {}), succeeded, plan.failed_step};
  if (behaviour_.handler_for(&type))
    agent_.out.send(agent_.entity, {.type = &type, .purpose = Purpose::notice}, &ended);
  if (plan.is_workflow) plan.failed_step.clear();
  plan.phase = Phase::idle;
  plan.wake = behaviour_.goals.empty() ? 0 : now_ + 1;
  plan.step = 0;
  plan.steps = {};
  plan.unreachable = {};
}

bool Planner::act() {
  const AgentPlan& plan = *agent_.plan();
  if (plan.step >= plan.steps.size()) {
    end(true);
    return true;
  }
  const KnownAction* action = behaviour_.find_action(plan.steps[plan.step].action);
  if (!action || plan.stage == Stage::failed) {
    fail_step(action);
    return true;
  }
  if (plan.stage == Stage::succeeded) {
    complete_step(*action);
    return true;
  }
  if (plan.stage == Stage::running) return may_run_ && run_step(*action);
  if (plan.stage == Stage::waiting || plan.wake > now_) return false;
  return plan.stage == Stage::ready ? start_step(*action) : run_step(*action);
}

bool Planner::start_step(const KnownAction& action) {
  const std::uint32_t serial = agent_.plan()->serial;
  const auto goes_on = [&] {
    return agent_.is_active() && phase() == Phase::acting && agent_.plan()->serial == serial;
  };
  if (!sense()) return false;
  review();
  if (!goes_on()) return true;

  FactValues after = facts();
  bool can_start = all_hold(action.needs, after) && behaviour_.facts.apply(action.effects, after);
  const AgentPlan& before = *agent_.plan();
  if (can_start && before.is_workflow && before.steps[before.step].parameters.type.empty()) {
    std::optional<AgentPlan::Step> step;
    call(action, [&](Self& self) { step = choose(self, action.declared); });
    if (!goes_on()) return true;
    can_start = step.has_value();
    if (step) agent_.edit_plan().steps[agent_.plan()->step] = *std::move(step);
  }

  AgentPlan& plan = agent_.edit_plan();
  plan.issued = agent_.agenda() ? agent_.agenda()->issued : 0;
  plan.stage = can_start ? Stage::timing : Stage::failed;
  plan.wake = now_ + ticks_in(action.declared.seconds, agent_.round.tick_rate);
  sensed_ = false;
  if (can_start && action.declared.start && !call(action, action.declared.start))
    agent_.edit_plan().stage = Stage::failed;
  return true;
}

bool Planner::run_step(const KnownAction& action) {
  const std::uint32_t serial = agent_.plan()->serial;
  const Stage stage = agent_.plan()->stage;
  Progress progress = Progress::done;
  may_run_ = sensed_ = false;
  if (action.declared.run && !call(action, [&](Self& self) { progress = action.declared.run(self); }))
    progress = Progress::failed;
  if (!agent_.is_active() || agent_.plan()->serial != serial || agent_.plan()->stage != stage) return true;
  static constexpr Stage stages[] = {Stage::succeeded, Stage::failed, Stage::running, Stage::waiting};
  if (const Stage next = stages[static_cast<int>(progress) % 4]; next != stage)
    agent_.edit_plan().stage = next;
  return true;
}

void Planner::complete_step(const KnownAction& action) {
  const FactValues before = facts();
  FactValues after = before;
  AgentPlan& plan = agent_.edit_plan();
  if (!behaviour_.facts.apply(action.effects, after)) {
    plan.stage = Stage::failed;
    return;
  }
  if (!action.effects.empty())
    behaviour_.facts.write(action.effects, after, agent_.edit(agent_.entity, *behaviour_.state));
  if (plan.is_workflow) {
    for (const Effect& effect : action.effects) plan.steps[plan.step].replaced.push_back(before[effect.fact]);
  }
  ++plan.step;
  plan.stage = Stage::ready;
  plan.retries = plan.wake = 0;
  sensed_ = false;
}

void Planner::fail_step(const KnownAction* action) {
  AgentPlan& plan = agent_.edit_plan();
  if (action && plan.retries < action->declared.retries) {
    ++plan.retries;
    plan.stage = Stage::ready;
    plan.wake = agent_.tick_after(action->declared.retry_seconds);
    return;
  }
  plan.failed_step = plan.steps[plan.step].action;
  if (!plan.is_workflow) return end(false);
  plan.phase = Phase::undoing;
}

void Planner::undo_step() {
  AgentPlan& plan = agent_.edit_plan();
  if (plan.step == 0) return end(false);
  if (plan.step > plan.steps.size()) throw_damaged_plan();
  const AgentPlan::Step& step = plan.steps[--plan.step];
  const KnownAction* action = behaviour_.find_action(step.action);
  if (!action) return;
  FactValues values = facts();
  for (std::size_t at = std::min(action->effects.size(), step.replaced.size()); at-- > 0;) {
    const Effect& effect = action->effects[at];
    std::int64_t value = step.replaced[at];
    if (effect.adds && __builtin_sub_overflow(values[effect.fact], effect.value, &value)) continue;
    values[effect.fact] = behaviour_.facts.clamp(effect.fact, value);
  }
  behaviour_.facts.write(action->effects, values, agent_.edit(agent_.entity, *behaviour_.state));
  if (action->declared.undo) call(*action, action->declared.undo);
}

void Planner::abandon_workflow() {
  if (phase() == Phase::idle || !agent_.plan()->is_workflow) return;
  agent_.edit_plan().phase = Phase::undoing;
  while (agent_.is_active() && agent_.plan()->step > 0) undo_step();
}

}  // namespace orrery::agents
