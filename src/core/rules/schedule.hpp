#pragma once

#include <atomic>
#include <deque>
#include <limits>
#include <string>
#include <vector>

#include "core/rules/system.hpp"

namespace orrery::detail {

/// Neighbours in the order of a tick, of which no two conflict.
struct Group {
  std::vector<const System*> systems;
  bool applies_commands_first = false;
  /// Thread time for each entity of the world, as last measured. It decides only how the work is shared out.
  mutable std::atomic<float> nanoseconds_an_entity{std::numeric_limits<float>::infinity()};
};

struct Schedule {
  /// Throws for an unknown stage or system, and for an order that cannot be kept.
  Schedule(const std::deque<System>& systems, const std::vector<std::string>& stages);

  std::vector<const System*> order;
  bool plain = true;
  bool can_fail = false;
  std::size_t written_columns = 0;
  std::size_t written_bytes = 0;  ///< Of an entity that every system visits.
  std::deque<Group> groups;
};

}  // namespace orrery::detail
