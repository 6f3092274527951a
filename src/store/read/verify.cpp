#include <format>

#include "store/read/inquiry.hpp"

namespace orrery::store {
namespace {

/// Follows one world through its shelf's log. After damage it goes on from the next snapshot.
class WorldCheck {
 public:
  WorldCheck(Catalog& catalog, RuleBook& book, WorldRow world, Verification& result)
      : catalog_(catalog),
        book_(book),
        world_(std::move(world)),
        snapshots_(catalog.snapshots_of(world_.id)),
        result_(result) {
    ++result.worlds;
    if (!world_.intact) complain("its row has a wrong checksum");
    if (world_.step != (snapshots_.empty() ? 0 : snapshots_.back().step))
      complain("its newest snapshot is missing");
    if (!snapshots_.empty() && snapshots_[0].since == 0) {
      is_lost_ = true;
      meet_snapshot();
    }
  }

  void take(const Step& step) {
    while (next_ < snapshots_.size() && snapshots_[next_].step < step.number) meet_snapshot();
    if (is_lost_ || step.number <= head_.step) return;
    is_lost_ = !attempt([&] {
      head_.take(step, book_);
      const Game game = head_.state.game();
      if (step.kind == StepKind::tick) read_tick(step, game);
      if (step.kind == StepKind::waiting) decode_waiting(step.body, game);
      if (step.kind != StepKind::epoch && step.kind != StepKind::state && step.kind != StepKind::edit) return;
      head_.require_logged_hash();
      ++result_.states;
    });
  }

  void finish() {
    while (next_ < snapshots_.size()) meet_snapshot();
    if (!is_lost_ && (world_.since != 0) != (head_.step > world_.step))
      complain("its log ends at the wrong step");
  }

 private:
  void complain(const std::string& problem) {
    result_.problems.push_back("world '" + world_.name + "': " + problem);
  }

  bool attempt(FunctionRef<void()> check) try {
    check();
    return true;
  } catch (const Error& error) {
    if (error.code() == Code::io || error.code() == Code::unavailable) throw;
    complain(error.what());
    return false;
  }

  void meet_snapshot() {
    const SnapshotRow& listed = snapshots_[next_++];
    ++result_.snapshots;
    attempt([&] {
      Head stored = Head::of(catalog_.snapshot(listed), book_);
      if (!is_lost_ && (head_.step != stored.step || head_.logged_hash != stored.logged_hash))
        complain(std::format("its log does not lead to its snapshot at tick {}", listed.tick));
      head_ = std::move(stored);
      is_lost_ = false;
    });
  }

  Catalog& catalog_;
  RuleBook& book_;
  WorldRow world_;
  std::vector<SnapshotRow> snapshots_;
  Verification& result_;
  std::size_t next_ = 0;
  Head head_;
  bool is_lost_ = false;
};

void verify_shelf(Catalog& catalog, std::uint64_t shelf, std::map<std::uint64_t, WorldCheck>& worlds,
                  bool is_needed_to_its_end, Verification& result) {
  const auto complain = [&](std::uint64_t commit, const std::string& how) {
    result.problems.push_back(std::format("the log row of commit {} on shelf {} {}", commit, shelf, how));
  };
  const std::uint64_t head = catalog.shelf_head(shelf);
  std::uint64_t reached = 0;
  catalog.each_log_row(shelf, 0, head, [&](const LogRow& row) {
    const std::uint64_t before = std::exchange(reached, row.commit);
    if (!row.intact) return complain(row.commit, "has a wrong checksum");
    if (before != 0 && row.previous != before) complain(row.previous, "is missing");
    const Bytes plain = decompress(row.data);
    for (const Run& run : runs_in(plain)) {
      if (const auto world = worlds.find(run.world); world != worlds.end())
        each_step(run, row.time, [&](const Step& step) { world->second.take(step); });
    }
  });
  if (is_needed_to_its_end && reached != head) complain(head, "is missing");
  for (auto& [id, world] : worlds) world.finish();
}

}  // namespace

Verification verify(Catalog& catalog, RuleBook& book) {
  Verification result;
  const std::vector<WorldRow> rows = catalog.worlds();
  for (auto row = rows.begin(); row != rows.end();) {
    const std::uint64_t shelf = shelf_of(row->id);
    std::map<std::uint64_t, WorldCheck> worlds;
    bool any_unfinished = false;
    for (; row != rows.end() && shelf_of(row->id) == shelf; ++row) {
      worlds.try_emplace(row->id, catalog, book, *row, result);
      any_unfinished |= row->since != 0;
    }
    verify_shelf(catalog, shelf, worlds, any_unfinished, result);
  }
  return result;
}

}  // namespace orrery::store
