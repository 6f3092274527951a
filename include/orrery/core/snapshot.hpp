#pragma once

#include <memory>

#include <orrery/core/bytes.hpp>
#include <orrery/core/world_view.hpp>

namespace orrery {

namespace detail {
struct SavedSideStates;
}

/// A world at one moment. It never changes, so any thread may read, diff, encode or fork it without a lock.
/// Copying one is as cheap as copying a shared pointer.
class Snapshot : public WorldView {
 public:
  /// An empty world of no game in particular: what a follower compares its first snapshot with.
  Snapshot() = default;

  /// A live world that continues from here.
  World fork() const;

  /// Everything, with a description of each type and the side states.
  Bytes encode() const;
  /// Runs no game code. A type that the game does not know is declared from its description; one that it
  /// knows with other fields is refused by name. Damaged bytes throw `Code::bad_data`.
  static Snapshot decode(const Game& game, ByteView bytes);

 private:
  friend class World;
  friend struct detail::Internals;
  explicit Snapshot(const WorldView& view) : WorldView(view) {}

  std::shared_ptr<const detail::SavedSideStates> side_states_;
};

}  // namespace orrery
