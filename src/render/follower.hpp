#pragma once

#include <optional>
#include <orrery/core/delta.hpp>
#include <orrery/core/error.hpp>
#include <set>
#include <vector>

#include "huge_pages.hpp"
#include "looks.hpp"
#include "motion.hpp"
#include "rows.hpp"
#include "uploader.hpp"

namespace orrery::render {

/// Keeps one world's range equal to its drawn entities. It has no copy of the records: what changed goes
/// from the snapshot's columns to the uploader.
class Follower {
 public:
  Follower(InstanceBuffer& instances, Uploader& uploader, Looks& looks)
      : range_{instances}, uploader_{uploader}, looks_{looks} {}

  /// If this throws, the follower is left with no instances, and starts afresh next time. An entity whose
  /// assets cannot be had is only left out, and tried again each time: it returns why the first one is.
  std::optional<Error> follow(const Snapshot& now, bool marks_jumps);
  /// Whether `now` is not what the last snapshot went on to, but a rewind, a reset or another world.
  [[nodiscard]] bool starts_over(const Snapshot& now) const;

  [[nodiscard]] const Snapshot& seen() const { return seen_; }
  [[nodiscard]] const InstanceBuffer::Range& range() const { return range_; }
  [[nodiscard]] const Rows& rows() const { return rows_; }
  [[nodiscard]] std::optional<std::uint32_t> row_of(Entity entity) const;
  /// Whether any instance has had a negative scale.
  [[nodiscard]] bool may_mirror() const { return may_mirror_; }

 private:
  /// The bits of `Holder::state`.
  enum State : std::uint16_t {
    owns_pose = 1,  ///< The GPU does, as with the next two.
    owns_velocity = 2,
    owns_tint = 4,
    pose_due = 8,  ///< It is listed in `due_` to be sent from the snapshot, as with the next three.
    velocity_due = 16,
    tint_due = 32,
    look_due = 64,
    is_new = 128,
    jumps = 256,
    is_child = 512,     ///< Its `WorldTransform` says where it is, and its `Transform` does not.
    is_sheared = 1024,  ///< Or may be, by a pass.
    is_absent = 2048,
  };
  static constexpr std::uint16_t owns_all = owns_pose | owns_velocity | owns_tint;
  static constexpr std::uint16_t all_due = pose_due | velocity_due | tint_due | look_due;

  /// The drawn entity with one index.
  struct Holder {
    std::uint32_t row = 0;
    std::uint16_t state = is_absent;
  };

  [[nodiscard]] bool holds(Entity entity) const;
  void forget();

  // Who is drawn, and how. Only this part throws, and it sends no values.
  void find_members(const Delta& delta);
  void show(const Snapshot& now, Entity entity, const Drawn& drawn);
  /// Empty, and noted, if its assets cannot be had.
  std::optional<std::uint32_t> look_of(const Snapshot& now, Entity entity, const Drawn& drawn);
  void hide(Entity entity);
  void make_due(Entity entity, std::uint16_t parts);
  void fit_range();

  void send_changes(const Delta& delta, const Jumps* found);
  /// As `Delta::each`, but many runs at a time, so that their cache misses overlap.
  void each_run(const Delta& delta, const Type& type, FunctionRef<void(const ChangedRows&)> visit) const;
  template <class T, class Visit>
  void send_rows(const ChangedRows& changed, Stream& stream, std::uint16_t passed_over, Visit visit);
  void send_due(const Snapshot& now, Holder& holder);

  InstanceBuffer::Range range_;
  Uploader& uploader_;
  Looks& looks_;
  Snapshot seen_;
  Rows rows_;
  std::vector<Holder, HugePages<Holder>> holders_;
  std::vector<std::uint32_t> due_;    ///< Indices of entities.
  std::vector<std::uint32_t> freed_;  ///< Rows.
  std::set<Entity> refused_;
  std::set<Looks::Key> missing_;  ///< In this `follow`, as is the next.
  std::optional<Error> refusal_;
  bool has_velocities_ = false;
  bool may_mirror_ = false;
};

}  // namespace orrery::render
