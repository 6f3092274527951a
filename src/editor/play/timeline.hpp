#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include <orrery/core/snapshot.hpp>

#include "editor/play/carry_edit.hpp"

namespace orrery::editor {

/// A field that was set on one side alone.
struct SideChange {
  std::string subject;  ///< "Wolf 12v1: Legs.speed", or a parameter's name.
  std::string value;    ///< JSON.
  bool is_parameter = false;
};

/// All that a simulation needs to go on from one tick.
struct Moment {
  struct Side {
    Snapshot world;  ///< Exact.
    /// Moments share it, so copy it before adding to it.
    std::shared_ptr<Counterparts> counterparts = std::make_shared<Counterparts>();
    std::vector<SideChange> changes = {};  ///< The last for each subject.
  };

  std::uint64_t tick() const { return sides.front().world.tick(); }

  std::vector<Side> sides;
  Snapshot scene;              ///< The sides have had the edits up to this one.
  std::uint64_t revision = 0;  ///< Of that scene.
  std::vector<int> axes = {};  ///< What the player last sent.
};

struct TimelineLimits {
  std::size_t bytes = std::size_t{256} << 20U;
  std::size_t moments = 2048;
};

/// A simulation's past, and a place in it. At its limits it thins out the past, the more the older that is.
/// It always keeps the first moment and the last.
class Timeline {
 public:
  explicit Timeline(Moment first, TimelineLimits limits = {});

  const Moment& now() const { return entries_[place_].moment; }
  bool is_at_end() const { return place_ + 1 == entries_.size(); }
  std::uint64_t first_tick() const { return entries_.front().moment.tick(); }
  std::uint64_t last_tick() const { return entries_.back().moment.tick(); }
  std::size_t size() const { return entries_.size(); }
  /// What the moments after the first add to it.
  std::size_t bytes() const { return bytes_; }

  /// Goes to the last moment that is not after `tick`, or else to the first.
  void seek(std::uint64_t tick);
  /// Forgets what came after `now`. A moment of the same tick as that takes its place.
  void record(Moment moment);

 private:
  struct Entry {
    Moment moment;
    std::size_t bytes = 0;  ///< What it does not share with the one before.
  };

  void weigh(std::size_t at);
  void thin();

  TimelineLimits limits_;
  std::deque<Entry> entries_;
  std::size_t place_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace orrery::editor
