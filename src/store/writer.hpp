#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include <orrery/core/snapshot.hpp>

#include "store/backend.hpp"

namespace orrery::store {

/// Where a world's history ends. It is the writer's while any commit is waiting.
struct Tail {
  Head head;
  std::optional<Snapshot> state;  ///< At `head`. Empty for a world that has never been written.
  bool has_snapshot = false;      ///< Whether a snapshot in the store holds that very state.
  bool starts_epoch = false;      ///< The next write opens a new epoch with a snapshot of that state.
  bool head_moved = false;        ///< Since it was last put in a batch.
};

struct Commit {
  struct Item {
    Tail* tail;
    Snapshot state;
    bool exact;
    bool changed_game;  ///< No delta leads here from the tail, so it is exact too.
  };
  std::vector<Item> worlds;
  Settings settings;
};

/// The thread that diffs, encodes and writes. Commits that are waiting together share one transaction.
/// After a failure it writes nothing more, and each call throws that failure.
class Writer {
 public:
  Writer(Backend& backend, std::uint64_t last_entry, std::size_t backlog);
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  /// Writes what is waiting.
  ~Writer();

  /// Waits while the backlog is full.
  void submit(Commit commit);
  /// On return the backend and the tails are the caller's, until its next `submit`.
  void wait_until_idle();
  void throw_if_failed();

 private:
  void run();
  void write(const std::vector<Commit>& commits);
  void append(const Commit::Item& item, Batch& batch);

  Backend& backend_;
  std::uint64_t last_entry_;
  std::size_t backlog_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Commit> waiting_;
  bool writing_ = false;
  bool stopping_ = false;
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace orrery::store
