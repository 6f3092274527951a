#include "store/recovery.hpp"

#include <format>
#include <ranges>

#include "store/records.hpp"

namespace orrery::store {
namespace {

/// Runs `read`, and gives nothing if it meets damage. Other failures, such as a changed type, go on up.
template <class Read>
auto unless_damaged(Read read) -> decltype(read()) {
  try {
    return read();
  } catch (const Error& error) {
    if (error.code() != Code::bad_data && error.code() != Code::wrong_base) throw;
    return std::nullopt;
  }
}

class Recovery {
 public:
  Recovery(Backend& backend, const Head& head, const Game& game)
      : backend_(backend), head_(head), game_(game) {}

  StoredWorld run() {
    std::size_t skipped = 0;
    for (const std::uint64_t id : backend_.snapshots_of(head_.world)) {
      if (const std::optional<Start> start = unless_damaged([&] { return read_start(id); })) {
        return finish(*start, skipped);
      }
      ++skipped;
    }
    throw damage("every snapshot of it is damaged or missing");
  }

 private:
  struct Start {
    Snapshot snapshot;
    std::uint64_t follows;
  };

  bool good(const Record& record) const { return record.world == head_.world && intact(record); }

  Error damage(const std::string& what) const {
    return Error{Code::bad_data, what + ". Restore a backup, or name a new file"};
  }

  std::optional<Start> read_start(std::uint64_t id) {
    const std::optional<Record> record = backend_.snapshot(id);
    if (!record || !good(*record)) return std::nullopt;
    return Start{snapshot_from(*record, game_), record->follows};
  }

  /// Newest first.
  std::vector<Record> entries_after(const Start& start) {
    std::vector<Record> entries = backend_.entries(head_.entry, start.follows);
    std::uint64_t next = head_.entry;
    std::uint64_t tick = head_.tick;
    for (const Record& entry : entries) {
      if (!good(entry)) break;
      next = entry.follows;
      tick = entry.tick;
    }
    if (next != start.follows) {
      throw damage(std::format("its log is damaged at entry {}, between ticks {} and {}", next,
                               start.snapshot.tick(), tick));
    }
    return entries;
  }

  StoredWorld finish(const Start& start, std::size_t skipped) {
    const std::vector<Record> entries = entries_after(start);
    StoredWorld world{start.snapshot, entries.empty() && skipped == 0, head_.epoch, {}};
    for (const Record& entry : entries | std::views::reverse) {
      const std::optional<Snapshot> next =
          unless_damaged([&] { return std::optional{Delta::decode(world.snapshot, entry.data).after()}; });
      if (!next)
        throw damage(std::format("its log is damaged at entry {}, of tick {}", entry.id, entry.tick));
      world.snapshot = *next;
    }
    if (world.snapshot.hash() != head_.hash || world.snapshot.tick() != head_.tick) {
      throw damage(std::format("its log does not lead to the state committed at tick {}", head_.tick));
    }
    if (!world.exact) ++world.epoch;
    if (skipped > 0) {
      world.warnings.push_back(std::format(
          "the store '{}' has a damaged snapshot of world '{}'. The world was recovered to tick {} from the "
          "snapshot of tick {} and the log. Check the disk",
          backend_.name(), head_.name, head_.tick, start.snapshot.tick()));
    }
    return world;
  }

  Backend& backend_;
  const Head& head_;
  const Game& game_;
};

}  // namespace

StoredWorld recover(Backend& backend, const Head& head, const Game& game) {
  try {
    return Recovery{backend, head, game}.run();
  } catch (const Error& error) {
    throw store_error(error.code(), backend.name(),
                      std::format("cannot load world '{}': {}", head.name, error.what()));
  }
}

}  // namespace orrery::store
