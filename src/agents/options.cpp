/// Declaring a behaviour.

#include <format>

#include "agents/cast.hpp"
#include "core/schema/binary.hpp"
#include "core/schema/names.hpp"
#include "core/world/internals.hpp"

namespace orrery {

using namespace agents;
using namespace detail;

namespace {

[[noreturn]] void refuse(const Behaviour& behaviour, const std::string& why) {
  throw Error{Code::invalid_argument, "the agent " + quote(behaviour.name()) + " " + why};
}

/// Notes what a type is for, unless the game has said so.
void give_role(Game& game, const Type& type, Role role) {
  if (!notes_of(game, type)) annotate(game, type, {role});
}

/// Parses each text, and folds it into the behaviour's key.
template <class Result>
std::vector<Result> parse_all(Behaviour& behaviour, const std::string& owner,
                              const std::vector<std::string>& texts,
                              Result (Facts::*parse)(std::string_view)) {
  std::vector<Result> parsed;
  behaviour.planning_key = hash_text(owner, behaviour.planning_key);
  for (const std::string& text : texts) {
    try {
      parsed.push_back((behaviour.facts.*parse)(text));
    } catch (const Error& error) {
      throw Error{error.code(), std::format("{} of the agent {}, in \"{}\": {}", owner,
                                            quote(behaviour.name()), text, error.what())};
    }
    behaviour.planning_key = hash_text(text, behaviour.planning_key);
  }
  return parsed;
}

AgentOptions declare_agent(Game& game, const Type& state, bool is_system) {
  Cast& cast = open_cast(game);
  Behaviour behaviour{game.declare(state), is_system};
  if (cast.with_state(behaviour.state)) refuse(behaviour, "is declared twice; declare it once");
  if (const Behaviour* owner = cast.claimant_of(behaviour.state))
    refuse(behaviour, "would not own its state, which " + quote(owner->name()) + " claims; drop that claim");
  if (state.unsaved) refuse(behaviour, "has an unsaved state; keep a cache in a component of its own");
  const TypeNotes* notes = notes_of(game, state);
  const std::string prefix = "Agent:";
  behaviour.marker = &game.declare(record_type(prefix + state.name, {}));
  annotate(game, *behaviour.marker,
           {.role = Role::internal, .was = notes && !notes->was.empty() ? prefix + notes->was : ""});
  return AgentOptions{game, cast.behaviours.emplace_back(std::move(behaviour))}.doc({});
}

}  // namespace

AgentOptions entity_agent(Game& game, const Type& state) { return declare_agent(game, state, false); }
AgentOptions system_agent(Game& game, const Type& state) { return declare_agent(game, state, true); }

Behaviour& AgentOptions::edit() const {
  Internals::rules(game_)->require_open("change the agent " + quote(behaviour_->name()));
  return *behaviour_;
}

AgentOptions& AgentOptions::publish() {
  for (Article& article : articles_on(*behaviour_)) add_article(game_, std::move(article));
  return *this;
}

AgentOptions& AgentOptions::doc(std::string doc) {
  edit().doc = std::move(doc);
  return publish();
}

AgentOptions& AgentOptions::on(const Type& signal, std::function<void(Self&, const void*)> handler) {
  Behaviour& behaviour = edit();
  const Type& own = game_.declare(signal);
  if (!handler) refuse(behaviour, "has no function for " + own.name + "; give it one");
  if (behaviour.handler_for(&own)) refuse(behaviour, "has two handlers for " + own.name + "; give it one");
  behaviour.handlers.push_back({&own, std::move(handler)});
  open_cast(game_).signals[own.name] = &own;
  give_role(game_, own, Role::signal);
  return publish();
}

AgentOptions& AgentOptions::on_start(std::function<void(Self&)> handler) {
  edit().start = std::move(handler);
  return *this;
}

AgentOptions& AgentOptions::claims(const Type& type) {
  Behaviour& behaviour = edit();
  const Type& own = game_.declare(type);
  const Cast& cast = open_cast(game_);
  if (!behaviour.is_system) refuse(behaviour, "writes only its own entity; only a system agent claims types");
  const Behaviour* owner = cast.with_state(&own) ? cast.with_state(&own) : cast.claimant_of(&own);
  if (owner)
    refuse(behaviour, "cannot claim " + own.name + ", which belongs to the agent " + quote(owner->name()));
  behaviour.claims.push_back(&own);
  return publish();
}

AgentOptions& AgentOptions::supervise(const Supervision& supervision) {
  require_amount(supervision.calm_seconds, "calm_seconds");
  require_amount(supervision.back_off_seconds, "back_off_seconds");
  edit().supervision = supervision;
  return publish();
}

AgentOptions& AgentOptions::mailbox(std::uint32_t capacity) {
  if (capacity == 0) refuse(*behaviour_, "needs a mailbox for at least one signal");
  edit().mailbox = capacity;
  return *this;
}

AgentOptions& AgentOptions::action(Action action) {
  Behaviour& behaviour = edit();
  const std::string owner = "the action " + quote(action.name);
  if (action.name.empty() || behaviour.find_action(action.name))
    refuse(behaviour, "cannot have " + owner + ", since that name is empty or taken");
  require_amount(action.cost, "the cost of " + owner);
  require_amount(action.seconds, "the seconds of " + owner);
  require_amount(action.retry_seconds, "the retry_seconds of " + owner);
  if (action.parameters) give_role(game_, *action.parameters, Role::action);
  std::vector<Condition> needs = parse_all(behaviour, owner, action.needs, &Facts::parse_condition);
  std::vector<Effect> effects = parse_all(behaviour, owner, action.effects, &Facts::parse_effect);
  behaviour.actions.push_back({std::move(action), std::move(needs), std::move(effects)});
  return publish();
}

AgentOptions& AgentOptions::workflow(std::string name, std::vector<Step> steps) {
  Behaviour& behaviour = edit();
  if (name.empty() || behaviour.workflows.contains(name))
    refuse(behaviour, "cannot have the workflow " + quote(name) + ", since that name is empty or taken");
  for (const Step& step : steps) behaviour.check(game_, step);
  behaviour.workflows.emplace(std::move(name), std::move(steps));
  return publish();
}

AgentOptions& AgentOptions::goal(Goal goal) {
  Behaviour& behaviour = edit();
  const std::string owner = "the goal " + quote(goal.name);
  if (goal.name.empty() || behaviour.find_goal(goal.name))
    refuse(behaviour, "cannot have " + owner + ", since that name is empty or taken");
  if (goal.wants.empty()) refuse(behaviour, "wants nothing in " + owner + "; give it a condition");
  require_amount(std::abs(goal.priority), "the priority of " + owner);
  std::vector<Condition> wants = parse_all(behaviour, owner, goal.wants, &Facts::parse_condition);
  std::vector<Condition> when = parse_all(behaviour, owner, goal.when, &Facts::parse_condition);
  const auto place = std::ranges::find_if(
      behaviour.goals, [&](const KnownGoal& other) { return other.declared.priority < goal.priority; });
  behaviour.goals.insert(place, {std::move(goal), std::move(wants), std::move(when)});
  return publish();
}

AgentOptions& AgentOptions::sense(std::function<void(Self&)> update) {
  edit().sense = std::move(update);
  return *this;
}

AgentOptions& AgentOptions::think_every(double seconds) {
  require_amount(seconds, "think_every");
  edit().think_seconds = seconds;
  return *this;
}

AgentOptions& AgentOptions::plan_budget(std::uint32_t per_tick, std::uint32_t total) {
  if (per_tick == 0 || total == 0) refuse(*behaviour_, "needs a plan budget of at least one state");
  edit().states_a_tick = per_tick;
  edit().states_in_all = total;
  return *this;
}

}  // namespace orrery
