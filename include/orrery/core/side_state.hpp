#pragma once

#include <orrery/core/bytes.hpp>

namespace orrery {

/// What a module keeps for one world outside its columns, such as a solver's contact cache. It is outside the
/// hash. Exact snapshots and forks carry it as bytes; after a light one, the module rebuilds it from the
/// components. See `World::side_state`.
class SideState {
 public:
  SideState() = default;
  SideState(const SideState&) = delete;
  SideState& operator=(const SideState&) = delete;
  virtual ~SideState() = default;

  /// Called between ticks, and at most once until the state is next used.
  virtual Bytes save() const = 0;

  /// A tick that used it has succeeded.
  virtual void keep_tick() noexcept {}
  /// A tick that used it has failed: goes back to before that, with no help from the world. One that returns
  /// false or throws is dropped, and is made again from the bytes that it saved before that tick, or cold.
  virtual bool undo_tick() { return false; }
};

}  // namespace orrery
