#pragma once

#include <vector>

#include <orrery/core/changes.hpp>
#include <orrery/core/snapshot.hpp>

namespace orrery {

/// The exact difference between two snapshots. It holds both, and compares only what it is asked about.
class Delta {
 public:
  const Snapshot& before() const { return before_; }
  const Snapshot& after() const { return after_; }

  std::vector<Entity> spawned() const;
  std::vector<Entity> despawned() const;

  /// As in `Changes<T>`.
  template <class T, class F>
  void added(F&& visit) const {
    Changes<T>{states()}.added(visit);
  }
  template <class T, class F>
  void removed(F&& visit) const {
    Changes<T>{states()}.removed(visit);
  }
  template <class T, class F>
  void changed(F&& visit) const {
    Changes<T>{states()}.changed(visit);
  }
  template <class T, class F>
  void each(F&& visit) const {
    Changes<T>{states()}.each(visit);
  }
  /// Removals first, then additions and edits. `changed_fields` tells which fields an edit touched.
  void each(const Type& type, FunctionRef<void(const ChangedRows&)> visit) const;

  /// The components that some entity gained, lost or had edited, in the order of their names.
  std::vector<const Type*> changed_components() const;
  /// The resources that were set, edited or removed, in the order of their names.
  std::vector<const Type*> changed_resources() const;

  /// Only what differs, with the hashes of both ends. Side states are left out.
  Bytes encode() const;
  /// Throws `Code::wrong_base` unless the bytes were made from `base`, and `Code::bad_data` unless they lead
  /// to the hash that they name.
  static Delta decode(const Snapshot& base, ByteView bytes);

 private:
  friend Delta diff(Snapshot before, Snapshot after);
  Delta(Snapshot before, Snapshot after) : before_(std::move(before)), after_(std::move(after)) {}
  detail::Comparison states() const;

  Snapshot before_;
  Snapshot after_;
};

/// Both must be of one game, or `Snapshot{}`.
Delta diff(Snapshot before, Snapshot after);

}  // namespace orrery
