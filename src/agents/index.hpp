#pragma once

/// Finding the agents that are due, or that follow a topic or another agent, without visiting the rest.

#include <memory>

#include "agents/cast.hpp"
#include "agents/state.hpp"

namespace orrery::agents {

struct IndexEntry {
  std::uint64_t key;
  Entity agent;

  friend auto operator<=>(const IndexEntry&, const IndexEntry&) = default;
};

/// A multimap as a few sorted runs that never change, so that a copy costs next to nothing.
class SortedRuns {
 public:
  /// Entries that `is_current` rejects may be dropped.
  void add(std::vector<IndexEntry> entries, FunctionRef<bool(const IndexEntry&)> is_current);
  /// Or `never`.
  std::uint64_t lowest() const;
  /// Both give each agent once, in order.
  std::vector<Entity> find(std::uint64_t key) const;
  std::vector<Entity> take_up_to(std::uint64_t key);

 private:
  struct Run {
    std::shared_ptr<const std::vector<IndexEntry>> owner;
    std::span<const IndexEntry> entries;
  };
  std::vector<Run> runs_;  ///< Each was under half the size of the one before when it was added.
};

/// An unsaved resource, and so a cache that forks, rewinds and is undone with its world. It may list more
/// than is so, and whoever reads it checks the components. So no result depends on when it was built.
struct AgentIndex {
  /// What it was built for.
  struct Basis {
    std::uint64_t cast = 0;
    std::uint64_t revision = 0;
    double tick_rate = 0;

    friend bool operator==(const Basis&, const Basis&) = default;
  };

  Basis basis;
  SortedRuns alarms;  ///< By tick. Each agent has one that is no later than it is due.
  SortedRuns links;   ///< By the three keys below.
};

std::uint64_t topic_key(std::string_view topic);
std::uint64_t watcher_key(Entity watched);
std::uint64_t child_key(Entity parent);

/// An agent's components of the engine. Any but the record may be null.
struct AgentParts {
  /// `find(type)` gives a component or null.
  template <class Find>
  AgentParts(const Cast& cast, Entity agent, const Behaviour& kind, Find find)
      : entity(agent),
        behaviour(&kind),
        record(static_cast<const AgentRecord*>(find(*cast.types.record))),
        faults(static_cast<const AgentFaults*>(find(*cast.types.faults))),
        timers(static_cast<const AgentTimers*>(find(*cast.types.timers))),
        agenda(static_cast<const AgentAgenda*>(find(*cast.types.agenda))),
        plan(static_cast<const AgentPlan*>(find(*cast.types.plan))) {}
  /// Nothing unless the entity has a behaviour and a record.
  static std::optional<AgentParts> of(const WorldView& world, const Cast& cast, Entity agent);

  /// The first tick from `from` on at which the agent has something to do unasked, or `never`.
  std::uint64_t next_due(std::uint64_t from, double tick_rate) const;
  std::vector<std::uint64_t> link_keys() const;

  Entity entity;
  const Behaviour* behaviour;
  const AgentRecord* record;
  const AgentFaults* faults;
  const AgentTimers* timers;
  const AgentAgenda* agenda;
  const AgentPlan* plan;
};

/// The same for thinking alone. Agents of one kind take turns.
std::uint64_t next_thought(const Behaviour& behaviour, Entity agent, std::uint64_t from, double tick_rate);

}  // namespace orrery::agents

template <>
inline constexpr bool orrery::unsaved<orrery::agents::AgentIndex> = true;
