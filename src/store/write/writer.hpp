#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include <orrery/store/store.hpp>

#include "store/write/encoder.hpp"
#include "store/write/tidier.hpp"

namespace orrery::store {

class Lease;

/// Two threads: one encodes batches, and one writes all the commits that wait, in one transaction. A
/// transaction that fails is tried again for as long as the store is open. The host's thread calls it.
class Writer {
 public:
  using Clock = std::chrono::steady_clock;

  /// The catalog must not be blank, and is the writer's alone from `start` on. A lone writer has no lease.
  Writer(Catalog& catalog, const StoreOptions& options, Lease* lease);
  /// Gives up what is not yet durable.
  ~Writer();
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;

  const SqlTables& tables_before_start() const { return encoder_.tables(); }
  void start();

  std::uint64_t next_commit() const { return submitted_ + 1; }
  std::uint64_t durable() const { return durable_; }
  bool is_full() const;
  bool has_written() const { return has_written_; }
  /// Gives it the number `next_commit`.
  void submit(Batch batch);

  // These throw once the store cannot go on.

  void require_well() const;
  bool has_room(Clock::duration wait);
  /// Waits for all that was submitted. False at the deadline. It throws what the database has kept failing
  /// with for `StoreOptions::patience`.
  bool wait_until_durable(Clock::time_point deadline);

  /// Why the last transaction failed. Empty if it did not.
  std::string trouble() const;
  /// Ends the threads, once all is durable, and prunes.
  void finish(std::uint64_t time);

  /// Once it returns, the one before is no longer being called.
  void on_news(std::function<void()> wake);
  /// These two are for any thread.
  void tell_news();
  void fail(std::exception_ptr cause);

 private:
  void stop();
  void encode_all();
  void write_all();
  /// False if it was told to stop.
  bool write_until_done(const std::vector<Commit>& group);
  /// False if an earlier try went through, and only its answer was lost.
  bool pass_fence(std::uint64_t commit);
  void write(const std::vector<Commit>& group);
  void follow_up(const std::vector<Commit>& group);

  Catalog& catalog_;
  const StoreOptions& options_;
  Lease* lease_;
  Encoder encoder_;
  Tidier tidier_;
  LastCommit stored_;  ///< What the database is known to hold, and this process's own number.

  std::uint64_t submitted_ = 0;
  std::atomic<std::uint64_t> durable_ = 0;
  std::atomic<std::size_t> weight_ = 0;  ///< Of the batches that wait behind the one that is being encoded.
  std::atomic<bool> has_written_ = false;
  std::atomic<bool> has_failed_ = false;

  mutable std::mutex mutex_;
  std::condition_variable batch_came_;
  std::condition_variable commit_came_;
  std::condition_variable progressed_;
  std::deque<Batch> batches_;
  std::vector<Commit> commits_;
  std::optional<Error> trouble_;
  std::exception_ptr failure_;
  bool stopping_ = false;

  std::recursive_mutex news_mutex_;
  std::function<void()> wake_;

  std::thread encoding_;
  std::thread writing_;
};

}  // namespace orrery::store
