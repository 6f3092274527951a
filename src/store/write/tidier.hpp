#pragma once

#include <set>

#include <orrery/store/store.hpp>

#include "store/format/catalog.hpp"

namespace orrery::store {

/// Deletes old history, and the rows of erased worlds, a little at a time between a writer's commits.
class Tidier {
 public:
  /// Inside a transaction. All else is outside one.
  Tidier(Catalog& catalog, std::optional<Seconds> retention);

  void note_erased(std::uint64_t world) { unswept_.insert(shelf_of(world)); }
  /// Begins a round of pruning, if the last is over and long enough ago, or with `at_once`.
  void plan(std::uint64_t time, bool at_once);
  bool has_work() const { return !unpruned_.empty() || !unswept_.empty(); }
  /// One short transaction.
  void work();

 private:
  Catalog& catalog_;
  std::optional<Seconds> retention_;
  std::uint64_t planned_at_ = 0;
  std::vector<std::uint64_t> unpruned_;
  std::set<std::uint64_t> unswept_;
};

}  // namespace orrery::store
