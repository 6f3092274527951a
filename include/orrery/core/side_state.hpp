#pragma once

#include <orrery/core/bytes.hpp>

namespace orrery {

/// What a module keeps for one world outside its columns, such as a solver's contact cache. It is outside the
/// hash. Exact snapshots and forks carry it as bytes; after a light one, or a failed tick that used it, the
/// module rebuilds it from the components. See `World::side_state`.
class SideState {
 public:
  SideState() = default;
  SideState(const SideState&) = delete;
  SideState& operator=(const SideState&) = delete;
  virtual ~SideState() = default;

  /// Called between ticks, and at most once until the state is next used.
  virtual Bytes save() const = 0;
};

}  // namespace orrery
