#include <format>
#include <set>

#include "store/format/ledger.hpp"
#include "store/format/mail.hpp"
#include "store/read/inquiry.hpp"

namespace orrery::store {
namespace {

/// Follows one world through one writer's rows of its shelf. After damage, and after steps that another
/// writer holds, it goes on from the next snapshot.
class WorldCheck {
 public:
  WorldCheck(Catalog& catalog, RuleBook& book, WorldRow world, std::vector<SnapshotRow> snapshots,
             std::uint64_t writer, Verification& result)
      : catalog_(catalog),
        book_(book),
        world_(std::move(world)),
        snapshots_(std::move(snapshots)),
        writer_(writer),
        result_(result) {
    const bool is_pruned = !snapshots_.empty() && snapshots_[0].since == 0;
    is_lost_ = is_pruned || !is_own(0);
    if (is_pruned) meet_snapshot();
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

  /// Whether this writer holds the steps that lead to that snapshot, or that follow the last.
  bool is_own(std::size_t segment) const {
    if (segment < snapshots_.size()) return writer_of(snapshots_[segment].commit) == writer_;
    return world_.since == 0 ? segment > 0 && is_own(segment - 1) : writer_of(world_.since) == writer_;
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
    const bool was_own = is_own(next_);
    const SnapshotRow& listed = snapshots_[next_++];
    if (!was_own && !is_own(next_)) return;
    result_.snapshots += was_own;
    attempt([&] {
      Head stored = Head::of(catalog_.snapshot(listed), book_);
      if (!is_lost_ && (head_.step != stored.step || head_.logged_hash != stored.logged_hash))
        complain(std::format("its log does not lead to its snapshot at tick {}", listed.tick));
      head_ = std::move(stored);
      is_lost_ = false;
    });
    is_lost_ |= !is_own(next_);
  }

  Catalog& catalog_;
  RuleBook& book_;
  WorldRow world_;
  std::vector<SnapshotRow> snapshots_;
  std::uint64_t writer_;
  Verification& result_;
  std::size_t next_ = 0;
  Head head_;
  bool is_lost_ = false;
};

void verify_rows(Catalog& catalog, std::uint64_t shelf, std::uint64_t writer,
                 std::map<std::uint64_t, WorldCheck>& worlds, bool is_needed_to_its_end,
                 Verification& result) {
  const auto complain = [&](std::uint64_t commit, const std::string& how) {
    result.problems.push_back(std::format("the log row of commit {} on shelf {} {}", commit, shelf, how));
  };
  const std::uint64_t head = catalog.heads_of_shelf(shelf)[writer];
  std::uint64_t reached = 0;
  catalog.each_log_row(shelf, commits_start(writer), head, [&](const LogRow& row) {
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
    std::map<std::uint64_t, std::map<std::uint64_t, WorldCheck>> by_writer;
    std::set<std::uint64_t> unfinished;
    for (; row != rows.end() && shelf_of(row->id) == shelf; ++row) {
      ++result.worlds;
      const std::vector<SnapshotRow> snapshots = catalog.snapshots_of(row->id);
      if (!row->intact) result.problems.push_back("world '" + row->name + "': its row has a wrong checksum");
      if (row->step != (snapshots.empty() ? 0 : snapshots.back().step))
        result.problems.push_back("world '" + row->name + "': its newest snapshot is missing");
      std::set<std::uint64_t> writers;
      for (const SnapshotRow& snapshot : snapshots) writers.insert(writer_of(snapshot.commit));
      if (row->since != 0) writers.insert(*unfinished.insert(writer_of(row->since)).first);
      for (const std::uint64_t writer : writers)
        by_writer[writer].try_emplace(row->id, catalog, book, *row, snapshots, writer, result);
    }
    for (auto& [writer, worlds] : by_writer)
      verify_rows(catalog, shelf, writer, worlds, unfinished.contains(writer), result);
  }
  check_ledger(catalog, result.problems);
  for (const MailRow& row : read_all_mail(catalog)) {
    try {
      decode_missive(row.data);
    } catch (const Error& error) {
      result.problems.push_back("world '" + row.world + "': " + error.what());
    }
  }
  return result;
}

}  // namespace orrery::store
