#pragma once

/// Agents. A behaviour is known by the type of its state: an entity that has that component is an agent.

#include <functional>
#include <string>
#include <vector>

#include <orrery/agents/plans.hpp>
#include <orrery/agents/self.hpp>
#include <orrery/agents/signals.hpp>
#include <orrery/agents/timers.hpp>
#include <orrery/agents/work.hpp>

namespace orrery {

namespace agents {
struct Behaviour;

template <class... Parameters>
auto handler_types(detail::ParameterList<Self&, Parameters...>*) -> std::tuple<Parameters...>;
}  // namespace agents

/// What follows a handler that threw, once its writes and sends are undone.
enum class Policy : std::uint8_t {
  resume,    ///< Goes on with the next signal.
  restart,   ///< Starts again after a pause, with the default state, no timers and no children. Signals wait.
  stop,      ///< As `Self::stop`.
  escalate,  ///< Stops, and its parent fails with the same error. With no parent, the tick fails.
};

struct Supervision {
  Policy policy = Policy::restart;
  /// An agent stops if it fails again after this many restarts, each within `calm_seconds` of the last.
  std::uint32_t max_restarts = 3;
  double calm_seconds = 60;
  double back_off_seconds = 0.1;  ///< The pause before the first of them. It doubles for each next.
};

/// An event: a handler has thrown.
struct AgentFailed {
  Entity agent;
  std::string behaviour;
  std::string during;  ///< The signal or the action.
  std::string error;
  Policy outcome = Policy::resume;
};

/// "agent 'Shop' (3v1) failed on Buy, and will restart: no stock"
std::string to_string(const AgentFailed& failure);

/// A service for logs, of a world or its game. It is told inside the tick, on the world's thread.
struct AgentFailureLog {
  std::function<void(const World&, const AgentFailed&)> write;
};

/// What a handler throws to fail the whole tick. `std::bad_alloc` does so too.
class UnsupervisedError : public Error {
 public:
  using Error::Error;
};

/// Says what a kind of agent does. Its functions keep no state, and run on several threads at once. Each call
/// throws for a mistake, and once the game has had a world.
class AgentOptions {
 public:
  AgentOptions(Game game, agents::Behaviour& behaviour) : game_(std::move(game)), behaviour_(&behaviour) {}

  AgentOptions& doc(std::string doc);

  /// `handler(Self&, const Signal&)`, or `handler(Self&, State&, const Signal&)`.
  template <class F>
  AgentOptions& on(F handler) {
    using Types = decltype(agents::handler_types(static_cast<detail::ParametersOf<F>*>(nullptr)));
    using First = std::tuple_element_t<0, Types>;
    using State = std::remove_cvref_t<First>;
    using Received = std::remove_cvref_t<std::tuple_element_t<std::tuple_size_v<Types> - 1, Types>>;
    return on(detail::component_type<Received>(), [handler](Self& self, const void* signal) {
      const Received& received = *static_cast<const Received*>(signal);
      if constexpr (std::tuple_size_v<Types> == 1) {
        handler(self, received);
      } else if constexpr (std::is_same_v<First, State&>) {
        handler(self, self.edit<State>(), received);
      } else {
        handler(self, self.get<State>(), received);
      }
    });
  }
  AgentOptions& on(const Type& signal, std::function<void(Self&, const void* signal)> handler);
  /// Runs before any signal, and again after each restart. A copied or transferred agent has had it.
  AgentOptions& on_start(std::function<void(Self&)> handler);

  /// For a system agent: it alone writes this type, as a component of any entity and as a resource.
  template <class T>
  AgentOptions& claims() {
    return claims(detail::component_type<T>());
  }
  AgentOptions& claims(const Type& type);

  AgentOptions& supervise(const Supervision& supervision);
  /// How many signals may wait for one agent. The default is 1,024. Answers and notices of stops always fit.
  AgentOptions& mailbox(std::uint32_t capacity);

  AgentOptions& action(Action action);
  /// Names a list of actions for `Self::perform`. Declare them first.
  AgentOptions& workflow(std::string name, std::vector<Step> steps);
  AgentOptions& goal(Goal goal);
  /// Brings the facts in the state up to date with the world, before the agent thinks and before each step.
  AgentOptions& sense(std::function<void(Self&)> update);
  /// An agent with goals thinks after each signal and step, and this often. The default is 0.25; at 0 it is
  /// idle until a signal comes.
  AgentOptions& think_every(double seconds);
  /// One agent's search expands at most `per_tick` states in a tick (200), and gives up at `total` (20,000).
  AgentOptions& plan_budget(std::uint32_t per_tick, std::uint32_t total = 20'000);

 private:
  agents::Behaviour& edit() const;
  AgentOptions& publish();

  Game game_;
  agents::Behaviour* behaviour_;
};

/// Adds the system "agents", in the stage of that name. Declaring an agent does so too. In a tick, signals go
/// back and forth for up to `rounds` rounds, and the rest wait for the next. A later call changes that
/// number.
void add_agents(Game& game, std::optional<std::uint32_t> rounds = {});
inline constexpr std::uint32_t default_agent_rounds = 8;

/// Each entity with this component is an agent. It may have only one such.
AgentOptions entity_agent(Game& game, const Type& state);
template <class State>
AgentOptions entity_agent(Game& game) {
  return entity_agent(game, detail::component_type<State>());
}

/// Each world has one such agent, on an entity of its own. One that is spawned or transferred into the world
/// later takes its place.
AgentOptions system_agent(Game& game, const Type& state);
template <class State>
AgentOptions system_agent(Game& game) {
  return system_agent(game, detail::component_type<State>());
}

struct AgentView {
  struct Waiting {
    std::string signal;
    std::string content;     ///< JSON.
    Entity from = {};        ///< Of a signal in the mailbox.
    std::uint64_t tick = 0;  ///< When a timer is next due, or a request times out.
  };

  std::string behaviour;
  Entity parent = {};
  std::uint32_t restarts = 0;
  bool backing_off = false;
  std::vector<Waiting> mailbox = {};
  std::vector<Waiting> timers = {};
  std::vector<Waiting> requests = {};
  std::vector<std::string> topics = {};
  PlanView plan = {};
};

/// Nothing unless the entity is an agent.
std::optional<AgentView> inspect_agent(const WorldView& world, Handle agent);

}  // namespace orrery
