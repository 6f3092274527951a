#include "agents/behaviour.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "core/schema/names.hpp"

namespace orrery::agents {

using namespace detail;

namespace {

constexpr auto declared_name_of = [](const auto& known) -> std::string_view { return known.declared.name; };

template <class Items, class Text>
std::string listed(const Items& items, Text text_of) {
  std::string text;
  for (const auto& item : items) (text += text.empty() ? "" : ", ") += std::invoke(text_of, item);
  return text;
}

Article without_blanks(Article article) {
  std::erase_if(article.details, [](const Article::Detail& detail) { return detail.text.empty(); });
  return article;
}

}  // namespace

const KnownAction* Behaviour::find_action(std::string_view action) const {
  const auto found = std::ranges::find(actions, action, declared_name_of);
  return found == actions.end() ? nullptr : &*found;
}

const KnownGoal* Behaviour::find_goal(std::string_view goal) const {
  const auto found = std::ranges::find(goals, goal, declared_name_of);
  return found == goals.end() ? nullptr : &*found;
}

const KnownAction& Behaviour::check(const Game& game, const Step& step) const {
  const KnownAction* action = find_action(step.action);
  if (!action) {
    std::vector<std::string_view> names;
    std::ranges::transform(actions, std::back_inserter(names), declared_name_of);
    throw Error{Code::not_found, std::format("the agent {} has no action {}; {}", quote(name()),
                                             quote(step.action), suggest(step.action, names))};
  }
  if (step.parameters) require_parameters(game, action->declared, *step.parameters);
  return *action;
}

void require_amount(double amount, std::string_view what) {
  if (std::isfinite(amount) && amount >= 0) return;
  throw Error{Code::invalid_argument,
              std::format("{} cannot be {}; give a finite number from 0 up", what, amount)};
}

void require_room(std::size_t size, std::string_view what) {
  if (size < 4096) return;
  throw Error{Code::limit, std::format("there can be at most 4,096 {}; spread them over more agents", what)};
}

std::uint64_t ticks_in(double seconds, double tick_rate) {
  // The margin keeps 0.1 s at 60 Hz from becoming 7 ticks, also when it was given as a float.
  return static_cast<std::uint64_t>(std::min(std::ceil(seconds * tick_rate * (1 - 1e-7)), 0x1p52));
}

void require_parameters(const Game& game, const Action& action, const Value& parameters) {
  if (!action.parameters || action.parameters->layout != parameters.type().layout) {
    throw Error{Code::invalid_argument,
                std::format("the action {} takes {}, not {}", quote(action.name),
                            action.parameters ? describe(*action.parameters) : "no parameters",
                            describe(parameters.type()))};
  }
  require_in_range(game, {*action.parameters, parameters.data()});
}

std::vector<Article> articles_on(const Behaviour& behaviour) {
  static constexpr const char* policies[] = {"resume", "restart", "stop", "escalate"};
  constexpr std::identity itself;
  Article agent{"agent", behaviour.name(), behaviour.doc};
  agent.details = {{"Looks after", behaviour.is_system ? "the whole world" : "its entity"},
                   {"Claims", listed(behaviour.claims, &Type::name)},
                   {"Handles", listed(behaviour.handlers, [](const auto& one) { return one.signal->name; })},
                   {"On failure", policies[static_cast<int>(behaviour.supervision.policy)]},
                   {"Actions", listed(behaviour.actions, declared_name_of)}};
  for (const KnownGoal& known : behaviour.goals) {
    const Goal& goal = known.declared;
    agent.details.push_back(
        {"Goal " + goal.name,
         listed(goal.wants, itself) + (goal.when.empty() ? "" : " when ") + listed(goal.when, itself)});
  }
  for (const auto& [name, steps] : behaviour.workflows)
    agent.details.push_back({"Workflow " + name, listed(steps, &Step::action)});

  std::vector<Article> articles{without_blanks(std::move(agent))};
  for (const KnownAction& known : behaviour.actions) {
    const Action& action = known.declared;
    articles.push_back(without_blanks({"action",
                                       behaviour.name() + "." + action.name,
                                       action.doc,
                                       {{"Parameters", action.parameters ? describe(*action.parameters) : ""},
                                        {"Needs", listed(action.needs, itself)},
                                        {"Effects", listed(action.effects, itself)},
                                        {"Cost", std::format("{}", action.cost)},
                                        {"Seconds", std::format("{}", action.seconds)}}}));
  }
  return articles;
}

}  // namespace orrery::agents
