#pragma once

#include "store/format/steps.hpp"

namespace orrery::store {

/// Visits a shelf's rows from `first` to `last`. Throws `Code::bad_data` at one that is damaged or missing.
void each_sound_row(Catalog& catalog, std::uint64_t shelf, std::uint64_t first, std::uint64_t last,
                    FunctionRef<void(LogRow&)> visit);

/// Says which store and which world a `Code::bad_data` is about. Other errors stay as they are.
Error damage_in(const Catalog& catalog, const std::string& world, const Error& cause);

/// One world's history, within one transaction. It is cut into segments, each from a snapshot, or from the
/// world's start, to the next snapshot or the log's end. Damage throws a bare `Code::bad_data`.
class History {
 public:
  /// Gets the world before the step, and after it.
  using Visit = FunctionRef<void(const Snapshot& before, const Step&, const Head& after)>;

  History(Catalog& catalog, RuleBook& book, WorldRow world);

  const WorldRow& world() const { return world_; }
  /// The first that retention has left.
  std::size_t first_segment() const { return !snapshots_.empty() && snapshots_[0].since == 0 ? 1 : 0; }
  /// The last may have no steps.
  std::size_t last_segment() const { return snapshots_.size(); }
  /// False only if it is sure that the segment has none of these ticks, or none in that epoch.
  bool may_hold(std::size_t segment, std::uint64_t first_tick, std::uint64_t last_tick,
                std::optional<std::uint64_t> epoch) const;

  /// If its snapshot is damaged, an older one and the log stand in. `damage` then says so.
  Head start_of(std::size_t segment);
  /// Takes `head` from the segment's start to its end.
  void play(std::size_t segment, Head& head, Visit visit);
  /// The world as it was last committed.
  Head end();
  const std::vector<std::string>& damage() const { return damage_; }

 private:
  Catalog& catalog_;
  RuleBook& book_;
  WorldRow world_;
  std::vector<SnapshotRow> snapshots_;
  std::vector<std::string> damage_;
};

}  // namespace orrery::store
