#include "store/write/writer.hpp"

#include <algorithm>
#include <random>

#include "store/node/lease.hpp"
#include "store/write/upkeep.hpp"

namespace orrery::store {
namespace {

using namespace std::chrono_literals;

/// Bounds the memory of states that wait to be encoded, by their entities.
constexpr std::size_t most_weight = 4'000'000;
constexpr auto first_pause = 10ms;
constexpr auto longest_pause = 500ms;

void put(Catalog& catalog, TableEditor& tables, const Commit& commit) {
  for (const std::uint64_t world : commit.erased) erase_world(catalog, world);
  for (const Bytes& rules : commit.rules) catalog.put_rules(rules);
  for (const LogRow& row : commit.log) catalog.put(row);
  for (const SnapshotRow& row : commit.snapshots) catalog.put(row);
  for (const WorldRow& row : commit.worlds) catalog.put(row);
  for (const TableEdit& edit : commit.table_edits) tables.apply(edit);
  for (const auto& [key, value] : commit.settings) catalog.put_setting(key, value);
  for (const Write& write : commit.writes) catalog.connection().run(write);
}

}  // namespace

Writer::Writer(Catalog& catalog, const StoreOptions& options, Lease* lease)
    : catalog_(catalog),
      options_(options),
      lease_(lease),
      encoder_(catalog, lease ? lease->node() : 0),
      tidier_(catalog, options.keep_for),
      stored_(lease ? LastCommit{commits_start(lease->node())} : catalog.last_commit()) {
  std::random_device random;
  stored_.owner = std::uint64_t{random()} << 32U | random();
  durable_ = submitted_ = stored_.number;
}

Writer::~Writer() { stop(); }

void Writer::start() {
  encoding_ = std::thread{[this] { encode_all(); }};
  writing_ = std::thread{[this] { write_all(); }};
}

void Writer::stop() {
  {
    const std::scoped_lock lock{mutex_};
    stopping_ = true;
  }
  batch_came_.notify_one();
  commit_came_.notify_one();
  if (encoding_.joinable()) encoding_.join();
  if (writing_.joinable()) writing_.join();
}

void Writer::finish(std::uint64_t time) {
  stop();
  if (lease_) return;  // Its worlds are waited for.
  for (tidier_.plan(time, true); tidier_.has_work();) tidier_.work();
}

void Writer::submit(Batch batch) {
  batch.number = ++submitted_;
  weight_ += batch.weight;
  {
    const std::scoped_lock lock{mutex_};
    batches_.push_back(std::move(batch));
  }
  batch_came_.notify_one();
}

bool Writer::is_full() const { return submitted_ - durable_ >= options_.backlog || weight_ > most_weight; }

void Writer::require_well() const {
  if (!has_failed_) return;
  const std::scoped_lock lock{mutex_};
  std::rethrow_exception(failure_);
}

bool Writer::has_room(Clock::duration wait) {
  if (!has_failed_ && !is_full()) return true;
  std::unique_lock lock{mutex_};
  progressed_.wait_for(lock, wait, [&] { return failure_ || !is_full(); });
  if (failure_) std::rethrow_exception(failure_);
  return !is_full();
}

bool Writer::wait_until_durable(Clock::time_point deadline) {
  std::unique_lock lock{mutex_};
  for (Clock::time_point last_well = Clock::now(); durable_ < submitted_;) {
    if (failure_) std::rethrow_exception(failure_);
    const Clock::time_point now = Clock::now();
    if (!trouble_) last_well = now;
    if (trouble_ && now - last_well >= options_.patience) throw Error{*trouble_};
    if (now >= deadline) return false;
    progressed_.wait_until(lock, std::min(deadline, now + first_pause));
  }
  return true;
}

std::string Writer::trouble() const {
  const std::scoped_lock lock{mutex_};
  return trouble_ ? trouble_->what() : "";
}

void Writer::on_news(std::function<void()> wake) {
  const std::scoped_lock lock{news_mutex_};
  wake_ = std::move(wake);
}

void Writer::tell_news() {
  const std::scoped_lock lock{news_mutex_};
  if (wake_) wake_();
}

void Writer::fail(std::exception_ptr cause) {
  {
    const std::scoped_lock lock{mutex_};
    if (!failure_) failure_ = std::move(cause);
    has_failed_ = true;
  }
  progressed_.notify_all();
  tell_news();
}

void Writer::encode_all() try {
  std::unique_lock lock{mutex_};
  while (true) {
    batch_came_.wait(lock, [&] { return stopping_ || !batches_.empty(); });
    if (stopping_) return;
    Batch batch = std::move(batches_.front());
    batches_.pop_front();
    weight_ -= batch.weight;
    progressed_.notify_all();
    lock.unlock();
    Commit commit = encoder_.encode(std::move(batch));
    lock.lock();
    commits_.push_back(std::move(commit));
    commit_came_.notify_one();
  }
} catch (...) {
  fail(std::current_exception());
}

void Writer::write_all() try {
  while (true) {
    std::vector<Commit> group;
    {
      std::unique_lock lock{mutex_};
      commit_came_.wait(lock, [&] { return stopping_ || !commits_.empty() || tidier_.has_work(); });
      if (stopping_ || failure_) return;
      group.swap(commits_);
    }
    if (group.empty()) {
      tidier_.work();
      continue;
    }
    const bool is_empty = std::ranges::all_of(group, &Commit::is_empty);
    if (!is_empty && !write_until_done(group)) return;
    for (const Commit& commit : group) {
      for (const auto& [track, tick] : commit.ticks)
        track->durable_tick.store(tick, std::memory_order_release);
    }
    {
      const std::scoped_lock lock{mutex_};
      durable_ = group.back().number;
      trouble_.reset();
    }
    progressed_.notify_all();
    tell_news();
    if (lease_) lease_->bell().ring();
    if (!is_empty) follow_up(group);
  }
} catch (...) {
  fail(std::current_exception());
}

bool Writer::write_until_done(const std::vector<Commit>& group) {
  for (auto pause = first_pause;; pause = std::min(2 * pause, longest_pause)) {
    try {
      catalog_.transact(Access::write, [&] { write(group); });
      stored_.number = group.back().number;
      has_written_ = true;
      return true;
    } catch (const Replaced&) {
      throw;
    } catch (const Error& error) {
      if (error.code() == Code::misuse || error.code() == Code::limit) throw;
      std::unique_lock lock{mutex_};
      trouble_ = error;
      if (commit_came_.wait_for(lock, pause, [&] { return stopping_; })) return false;
    }
  }
}

bool Writer::pass_fence(std::uint64_t commit) {
  if (lease_) return lease_->pass_fence(catalog_, stored_.number, commit);
  const LastCommit next{commit, stored_.owner};
  if (catalog_.replace_last_commit(stored_.number, next)) return true;
  if (const LastCommit found = catalog_.last_commit();
      found.number == next.number && found.owner == next.owner)
    return false;
  throw store_error(
      Code::misuse, catalog_.name(),
      "has been written by another process, or put back, while this one was cut off. Restart this one");
}

void Writer::write(const std::vector<Commit>& group) {
  if (!pass_fence(group.back().number)) return;
  TableEditor tables{catalog_};
  std::map<std::uint64_t, std::uint64_t> heads;
  for (const Commit& commit : group) {
    put(catalog_, tables, commit);
    for (const LogRow& row : commit.log) heads[row.shelf] = row.commit;
  }
  for (const auto& [shelf, head] : heads) catalog_.put_shelf_head(shelf, head);
  for (const Commit& commit : group) {
    for (const std::uint64_t shelf : commit.scrubbed) scrub(catalog_, shelf);
  }
}

void Writer::follow_up(const std::vector<Commit>& group) {
  // Not inside the commit: Postgres lets only one transaction that notifies commit at a time.
  if (lease_ && std::ranges::any_of(group, &Commit::has_mail))
    catalog_.attempt(Access::write, [&] { notify_nodes(catalog_); });
  for (const Commit& commit : group) {
    for (const std::uint64_t world : commit.erased) tidier_.note_erased(world);
  }
  if (!lease_ || lease_->is_eldest()) tidier_.plan(group.back().time, false);
  if (tidier_.has_work()) tidier_.work();
}

}  // namespace orrery::store
