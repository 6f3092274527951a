#pragma once

/// A kind of agent, as a game has declared it. Its types are the game's own.

#include <map>

#include <orrery/agents/agents.hpp>

#include "agents/facts.hpp"

namespace orrery::agents {

struct KnownAction {
  Action declared;
  std::vector<Condition> needs;
  std::vector<Effect> effects;
};

struct KnownGoal {
  Goal declared;
  std::vector<Condition> wants;
  std::vector<Condition> when;
};

struct Behaviour {
  struct Handler {
    const Type* signal;
    std::function<void(Self&, const void*)> run;
  };

  Behaviour(const Type& state_type, bool of_system)
      : state(&state_type), is_system(of_system), facts(state_type) {}

  const std::string& name() const { return state->name; }
  // These three give null if there is none.
  const Handler* handler_for(const Type* signal) const {
    for (const Handler& handler : handlers) {
      if (handler.signal == signal) return &handler;
    }
    return nullptr;
  }
  const KnownAction* find_action(std::string_view action) const;
  const KnownGoal* find_goal(std::string_view goal) const;
  /// Throws unless the action exists, and takes these parameters.
  const KnownAction& check(const Game& game, const Step& step) const;

  const Type* state;
  /// A tag on the entities that have become such agents, by which newcomers and leavers are found with no
  /// scan.
  const Type* marker = nullptr;
  std::uint32_t mailbox = 1024;
  bool is_system;
  std::vector<Handler> handlers;
  std::function<void(Self&)> start;
  std::vector<const Type*> claims;
  Supervision supervision;
  std::string doc;

  Facts facts;
  std::vector<KnownAction> actions;
  std::vector<KnownGoal> goals;  ///< By falling priority.
  std::map<std::string, std::vector<Step>, std::less<>> workflows;
  std::function<void(Self&)> sense;
  double think_seconds = 0.25;
  std::uint32_t states_a_tick = 200;
  std::uint32_t states_in_all = 20'000;
  std::uint64_t planning_key = 0;  ///< Of the text of the actions and goals.
};

/// Throws unless it is a finite number that is not negative.
void require_amount(double amount, std::string_view what);
/// Throws if a list of timers or the like can take no more. Whatever changes one copies it, so they are
/// short.
void require_room(std::size_t size, std::string_view what);
/// Rounded up. It is 0 only for no time at all.
std::uint64_t ticks_in(double seconds, double tick_rate);
/// Throws unless the parameters are of the action's type, and within its ranges.
void require_parameters(const Game& game, const Action& action, const Value& parameters);

/// For the game's reference.
std::vector<Article> articles_on(const Behaviour& behaviour);

}  // namespace orrery::agents
