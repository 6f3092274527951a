#pragma once

/// What the engine keeps about agents in a world's state. Times are tick numbers.

#include <algorithm>
#include <limits>

#include <orrery/agents/plans.hpp>

#include "agents/search.hpp"

namespace orrery::agents {

inline constexpr std::uint64_t never = std::numeric_limits<std::uint64_t>::max();

/// On each agent, as is its behaviour's marker. The other components come when they are first needed.
struct AgentRecord {
  Entity parent = {};
  bool started = false;
};

struct AgentFaults {
  std::uint32_t restarts = 0;  ///< In a row.
  std::uint64_t calm_at = 0;   ///< A failure from then on is a first one again.
  std::uint64_t resume_at = 0;
};

struct Timer {
  /// When it next fires, from that tick on.
  std::uint64_t next(std::uint64_t from) const {
    if (due >= from) return due;
    return period == 0 ? from : from + std::min((period - (from - due) % period) % period, never - from);
  }

  std::uint64_t number = 0;
  std::uint64_t due = 0;     ///< The first time. It stays, so that a repeating timer writes nothing.
  std::uint64_t period = 0;  ///< 0 for once.
  Packed signal;
};

struct AgentTimers {
  std::uint64_t issued = 0;  ///< The last number of a timer. Requests take theirs from the same series.
  std::vector<Timer> timers;
};

/// What an agent has to do with others.
struct AgentAgenda {
  /// A request, or slow work.
  struct Awaited {
    std::uint64_t number = 0;
    std::uint64_t due = 0;
    std::uint64_t work_key = 0;  ///< 0 for a request.
    Packed content;              ///< Of a request, only the name of its type.
  };

  std::uint64_t issued = 0;  ///< The last number. It outlives a restart, so that no old answer is taken.
  std::vector<Awaited> awaited;
  std::vector<std::string> topics;
  std::vector<Entity> watched;
};

struct AgentPlan {
  /// Of the step that is under way.
  enum class Stage : std::uint8_t { ready, timing, running, waiting, succeeded, failed };
  struct Step {
    std::string action;
    Packed parameters;
    double cost = 0;
    std::vector<std::int64_t> replaced = {};  ///< In a workflow: what each of its effects overwrote.
  };

  PlanView::Phase phase = PlanView::Phase::idle;
  Stage stage = Stage::ready;
  bool is_workflow = false;
  std::uint32_t serial = 0;  ///< Counts plans, so that an action can tell that it has replaced its own.
  std::uint32_t step = 0;
  std::uint32_t retries = 0;
  std::uint32_t visited = 0;
  std::uint32_t spent = 0;  ///< Of the budget, in the tick `spent_at`.
  std::uint64_t spent_at = 0;
  std::uint64_t issued = 0;  ///< The last number of a request from before this try of the step.
  std::uint64_t wake = 0;    ///< When a pause ends, or 0.
  std::string goal;
  std::string failed_step;  ///< The next search does without it.
  std::vector<Step> steps;
  std::vector<std::string> unreachable;  ///< Goals that were searched for in vain since the last plan ended.
  std::vector<Search> search;            ///< At most one, and on the heap since it is rare.
};

/// A resource: signals that wait for the next tick, in the form that mail.cpp gives them.
struct AgentMail {
  std::vector<std::uint8_t> bytes;
};

/// A resource.
struct AgentDirectory {
  struct SystemAgent {
    std::string name;
    Entity entity;
  };
  /// Of values that the state holds as bytes, so that they can be read after the type has changed.
  struct StoredType {
    std::string name;
    std::uint64_t shape = 0;
    std::vector<std::uint8_t> description;
  };

  /// The highest of any agent that has stopped. New agents count on from it, as its entity may be theirs.
  std::uint64_t retired_number = 0;
  std::vector<SystemAgent> system_agents;
  std::vector<StoredType> types;  ///< It only grows.
};

/// A resource: counts the ticks that changed what an `AgentIndex` is made from.
struct AgentRevision {
  std::uint64_t number = 0;
};

}  // namespace orrery::agents
