#include "store/read/history.hpp"

#include <format>

namespace orrery::store {
namespace {

constexpr auto unwatched = [](const Snapshot&, const Step&, const Head&) {};

[[noreturn]] void throw_bad_row(std::uint64_t commit, const char* how) {
  throw Error{Code::bad_data, std::format("the log row of commit {} {}", commit, how)};
}

}  // namespace

void each_sound_row(Catalog& catalog, std::uint64_t shelf, std::uint64_t first, std::uint64_t last,
                    FunctionRef<void(LogRow&)> visit) {
  std::uint64_t reached = 0;
  catalog.each_log_row(shelf, first, last, [&](LogRow& row) {
    if (!row.intact) throw_bad_row(row.commit, "has a wrong checksum");
    if (reached == 0 ? row.commit != first : row.previous != reached)
      throw_bad_row(row.previous, "is missing");
    reached = row.commit;
    visit(row);
  });
  if (reached != last || reached == 0) throw_bad_row(std::max(first, last), "is missing");
}

Error damage_in(const Catalog& catalog, const std::string& world, const Error& cause) {
  const std::string message = cause.what();
  if (cause.code() != Code::bad_data || message.starts_with("the store '")) return cause;
  return store_error(Code::bad_data, catalog.name(),
                     std::format("is damaged in world '{}': {}. Restore a backup, or rewind to an earlier "
                                 "tick as a new world",
                                 world, message));
}

History::History(Catalog& catalog, RuleBook& book, WorldRow world)
    : catalog_(catalog), book_(book), world_(std::move(world)), snapshots_(catalog.snapshots_of(world_.id)) {
  if (!world_.intact) throw Error{Code::bad_data, "its row has a wrong checksum"};
  if (world_.step > (snapshots_.empty() ? 0 : snapshots_.back().step))
    throw Error{Code::bad_data, std::format("its snapshot at tick {} is missing", world_.tick)};
}

bool History::may_hold(std::size_t segment, std::uint64_t first_tick, std::uint64_t last_tick,
                       std::optional<std::uint64_t> epoch) const {
  const SnapshotRow* start = segment > 0 ? &snapshots_[segment - 1] : nullptr;
  const SnapshotRow* stop = segment < last_segment() ? &snapshots_[segment] : nullptr;
  if (epoch && ((start && start->epoch > *epoch) || (stop && stop->epoch < *epoch))) return false;
  if (!stop || stop->epoch != (start ? start->epoch : 1)) return true;
  return first_tick <= stop->tick && (!start || start->tick <= last_tick);
}

Head History::start_of(std::size_t segment) {
  Head head;
  std::size_t reached = segment;
  for (; reached > 0; --reached) {
    try {
      head = Head::of(catalog_.snapshot(snapshots_[reached - 1]), book_);
      break;
    } catch (const Error& error) {
      if (error.code() != Code::bad_data || reached == first_segment()) throw;
      damage_.emplace_back(error.what());
    }
  }
  for (; reached < segment; ++reached) play(reached, head, unwatched);
  return head;
}

void History::play(std::size_t segment, Head& head, Visit visit) {
  const SnapshotRow* stop = segment < last_segment() ? &snapshots_[segment] : nullptr;
  const std::uint64_t first = stop ? stop->since : world_.since;
  if (first == 0 && !stop) return;
  const std::uint64_t shelf = shelf_of(world_.id);
  const std::uint64_t start = head.step;
  const auto take = [&](const Step& step) {
    // A snapshot may lie in the middle of a run.
    if (step.number <= start || (stop && step.number > stop->step)) return;
    const Snapshot before = head.state;
    head.take(step, book_);
    visit(before, step, head);
  };
  each_sound_row(catalog_, shelf, first, stop ? stop->commit : catalog_.end_of_tail(world_),
                 [&](const LogRow& row) {
                   const Bytes plain = decompress(row.data);
                   for (const Run& run : runs_in(plain)) {
                     if (run.world == world_.id) each_step(run, row.time, take);
                   }
                 });
  if (stop ? head.step != stop->step : head.step == start)
    throw Error{Code::bad_data, std::format("its log has a gap after tick {}", head.state.tick())};
  head.require_logged_hash();
}

Head History::end() {
  Head head = start_of(last_segment());
  play(last_segment(), head, unwatched);
  if (head.step == 0) throw Error{Code::bad_data, "it has no state"};
  return head;
}

}  // namespace orrery::store
