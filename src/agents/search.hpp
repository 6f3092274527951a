#pragma once

/// A* over facts. All of a search is plain data, so that it can stop between ticks as part of the world.

#include <orrery/agents/signals.hpp>

#include "agents/facts.hpp"

namespace orrery::agents {

struct Behaviour;

struct Search {
  /// An action as the agent would do it.
  struct Option {
    std::uint32_t action = 0;
    double cost = 0;
    Packed parameters;
  };
  struct Node {
    double cost = 0;
    std::uint32_t parent = 0;
    std::uint32_t option = 0;
  };
  struct Open {
    double estimate = 0;
    double cost = 0;  ///< The node's when this was queued. If that has fallen since, this is stale.
    std::uint64_t node = 0;
  };

  std::uint64_t rules = 0;  ///< `Behaviour::planning_key`, which gives the numbers here their meaning.
  std::vector<Option> options;
  std::vector<Node> nodes = {};
  std::vector<std::int64_t> facts = {};   ///< Those of each node in turn.
  std::vector<Open> open = {};            ///< A heap.
  std::vector<std::uint32_t> slots = {};  ///< A hash table of the nodes, each counted from 1.
};

[[noreturn]] void throw_damaged_plan();

/// Works on a `Search` for the length of a call.
class Searcher {
 public:
  enum class Result : std::uint8_t { going, found, impossible };

  Searcher(Search& search, const Behaviour& behaviour, std::span<const Condition> wants);

  void begin(const FactValues& start);
  /// Expands one state.
  Result expand();
  /// After `found`: the cheapest sequence.
  std::vector<const Search::Option*> path() const;

 private:
  std::span<const std::int64_t> facts_of(std::size_t node) const;
  std::uint32_t& slot_of(std::span<const std::int64_t> facts);
  void reach(std::span<const std::int64_t> facts, Search::Node node);

  Search& search_;
  const Behaviour& behaviour_;
  std::span<const Condition> wants_;
  /// For each wanted condition, the cheapest option that changes its fact: what is left costs at least that.
  std::vector<double> least_costs_;
  FactValues next_;
  std::size_t found_ = 0;
};

}  // namespace orrery::agents
