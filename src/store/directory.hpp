#pragma once

#include "store/write/track.hpp"

namespace orrery::store {

/// Every world of a store or, on a node, each that it holds: by name, and what would load those that are not
/// loaded.
class Directory {
 public:
  /// Null if there is none.
  Track* find(std::string_view name) const;
  const auto& all() const { return tracks_; }

  Track& add(const WorldRow& row);
  Track& add_new(const std::string& name, bool made_by_rules);
  /// No id is given twice, since the steps of an erased world may still be in the log.
  std::uint64_t next_id() const { return next_id_; }
  void give_ids_from(std::uint64_t id) { next_id_ = id; }
  std::unique_ptr<Track> remove(Track& track);

  /// An empty one for a world that is loaded.
  void set_waking(Track& track, Waking waking);
  /// The one that is to be loaded first, or null.
  Track* next_to_wake() const { return sleepers_.empty() ? nullptr : sleepers_.begin()->second; }
  std::vector<Track*> subscribers_of(const std::string& topic) const;

 private:
  std::map<std::string_view, std::unique_ptr<Track>> tracks_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, Track*> sleepers_;   ///< By time and id.
  std::map<std::pair<std::string, std::uint64_t>, Track*> subscribers_;  ///< By topic and id.
  std::uint64_t next_id_ = 0;
};

/// Null if the world has none. Its game may be one with no code.
const Outbox* outbox_of(const Snapshot& state);

/// For a world that is about to be only in the store.
Waking waking_of(const Snapshot& state, ByteView waiting);

}  // namespace orrery::store
