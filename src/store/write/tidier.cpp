#include "store/write/tidier.hpp"

#include "store/write/upkeep.hpp"

namespace orrery::store {
namespace {

constexpr Seconds longest_between_prunings{60};

std::uint64_t microseconds_in(Seconds time) {
  return static_cast<std::uint64_t>(std::min(time.count() * 1e6, 1e18));
}

}  // namespace

Tidier::Tidier(Catalog& catalog, std::optional<Seconds> retention)
    : catalog_(catalog), retention_(retention) {
  for (const std::uint64_t shelf : empty_shelves(catalog)) unswept_.insert(shelf);
}

void Tidier::plan(std::uint64_t time, bool at_once) {
  if (!retention_) return;
  const std::uint64_t due =
      planned_at_ + microseconds_in(std::min(*retention_ / 10, longest_between_prunings));
  if (!at_once && (!unpruned_.empty() || time < due)) return;
  planned_at_ = time;
  catalog_.attempt(Access::read, [&] { unpruned_ = all_shelves(catalog_); });
}

// After a failure nothing is lost, a later round tries again, and a commit reports a database that fails.
void Tidier::work() {
  if (unpruned_.empty() || !unswept_.empty()) {
    const std::uint64_t shelf = *unswept_.begin();
    bool is_done = true;
    if (!catalog_.attempt(Access::write, [&] { is_done = sweep(catalog_, shelf); }) || is_done)
      unswept_.erase(shelf);
    return;
  }
  const std::uint64_t shelf = unpruned_.back();
  unpruned_.pop_back();
  const std::uint64_t horizon = planned_at_ - std::min(planned_at_, microseconds_in(*retention_));
  catalog_.attempt(Access::write, [&] {
    prune(catalog_, shelf, horizon);
    if (!sweep(catalog_, shelf)) unswept_.insert(shelf);
  });
}

}  // namespace orrery::store
