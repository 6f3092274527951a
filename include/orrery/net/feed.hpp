#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <orrery/core/snapshot.hpp>

namespace orrery {

/// An encoded message, which any number of connections may share.
using SharedMessage = std::shared_ptr<const Bytes>;

/// Turns a world's snapshots into the messages from which a `Mirror` follows its view: the game's replicated
/// components, on the entities that have one. Each message is encoded once, however many clients get it.
class Feed {
 public:
  explicit Feed(Snapshot first);

  /// What a client gets first.
  const SharedMessage& welcome() const { return welcome_; }
  /// The whole view at the newest snapshot. It starts a mirror, or brings back one that missed deltas.
  const SharedMessage& baseline();
  /// The delta from the newest snapshot to `next`, which may be any snapshot of the same game.
  SharedMessage advance(Snapshot next);

  /// The newest snapshot, and the hash of its view.
  const Snapshot& snapshot() const { return snapshot_; }
  std::uint64_t hash() const { return hash_; }

 private:
  Snapshot snapshot_;
  std::vector<const Type*> components_;
  std::uint64_t hash_ = 0;
  SharedMessage welcome_;
  SharedMessage baseline_;
};

}  // namespace orrery
