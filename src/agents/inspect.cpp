#include "agents/mail.hpp"
#include "agents/packing.hpp"

namespace orrery {

using namespace agents;

namespace {

PlanView view_of(const WorldView& world, const AgentPlan& plan) {
  PlanView view{.phase = plan.phase, .goal = plan.goal, .step = plan.step, .visited = plan.visited};
  for (const AgentPlan::Step& step : plan.steps) {
    view.steps.push_back({step.action, content_text(world, step.parameters), step.cost});
    view.cost += step.cost;
  }
  return view;
}

std::vector<AgentView::Waiting> mailbox_of(const WorldView& world, const Cast& cast, Entity agent) {
  std::vector<AgentView::Waiting> mailbox;
  Results mail;
  read_mail(world, cast, mail);
  for (const auto& [to, letter] : mail.sent) {
    if (to == agent)
      mailbox.push_back({letter->type_name(), to_json(*letter->type, letter->content()), letter->from});
  }
  for (const auto& [to, content, from] : waiting_signals(world)) {
    if (to.world.empty() &&
        (to.agent.empty() ? to.entity : find_system_agent(world, cast, to.agent)) == agent)
      mailbox.push_back({content.type, content_text(world, content), from.entity});
  }
  return mailbox;
}

}  // namespace

std::optional<AgentView> inspect_agent(const WorldView& world, Handle agent) {
  const auto cast = world.game().service<Cast>();
  const Behaviour* behaviour = cast && world.alive(agent) ? cast->of_entity(world, agent) : nullptr;
  if (!behaviour) return std::nullopt;
  AgentView view{.behaviour = behaviour->name(), .mailbox = mailbox_of(world, *cast, agent)};
  const auto parts = AgentParts::of(world, *cast, agent);
  if (!parts) return view;

  view.parent = parts->record->parent;
  if (parts->faults) {
    view.restarts = parts->faults->restarts;
    view.backing_off = !parts->record->started;
  }
  if (parts->plan) view.plan = view_of(world, *parts->plan);
  if (parts->timers) {
    for (const Timer& timer : parts->timers->timers)
      view.timers.push_back(
          {timer.signal.type, content_text(world, timer.signal), {}, timer.next(world.tick() + 1)});
  }
  if (!parts->agenda) return view;
  view.topics = parts->agenda->topics;
  for (const AgentAgenda::Awaited& awaited : parts->agenda->awaited)
    view.requests.push_back({awaited.content.type, content_text(world, awaited.content), {}, awaited.due});
  return view;
}

}  // namespace orrery
