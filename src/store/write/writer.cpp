#include "store/write/writer.hpp"

#include <algorithm>
#include <random>

#include "store/write/upkeep.hpp"

namespace orrery::store {
namespace {

using namespace std::chrono_literals;

/// Bounds the memory of states that wait to be encoded, by their entities.
constexpr std::size_t most_weight = 4'000'000;
constexpr auto first_pause = 10ms;
constexpr auto longest_pause = 500ms;
constexpr Seconds longest_between_prunings = 60s;

std::uint64_t microseconds_in(Seconds time) {
  return static_cast<std::uint64_t>(std::min(time.count() * 1e6, 1e18));
}

void put(Catalog& catalog, const Commit& commit) {
  for (const std::uint64_t world : commit.erased) erase_world(catalog, world);
  for (const Bytes& rules : commit.rules) catalog.put_rules(rules);
  for (const LogRow& row : commit.log) catalog.put(row);
  for (const SnapshotRow& row : commit.snapshots) catalog.put(row);
  for (const WorldRow& row : commit.worlds) catalog.put(row);
  for (const Statement& statement : commit.statements) {
    statement.defines ? catalog.connection().define(*statement.sql)
                      : catalog.connection().send(*statement.sql, statement.parameters);
  }
  for (const SqlTable& table : commit.tables) catalog.put(table);
  for (const auto& [key, value] : commit.settings) catalog.put_setting(key, value);
  for (const Write& write : commit.writes) catalog.connection().run(write);
}

}  // namespace

Writer::Writer(Catalog& catalog, const StoreOptions& options)
    : catalog_(catalog), options_(options), encoder_(catalog), stored_(catalog.last_commit()) {
  std::random_device random;
  stored_.owner = std::uint64_t{random()} << 32U | random();
  durable_ = submitted_ = stored_.number;
  for (const auto& [shelf, head] : catalog.shelf_heads()) shelves_.insert(shelf);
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
  if (!options_.retention) return;
  unpruned_.assign(shelves_.begin(), shelves_.end());
  while (!unpruned_.empty()) prune_next(time);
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
      commit_came_.wait(lock, [&] { return stopping_ || !commits_.empty(); });
      if (stopping_) return;
      group.swap(commits_);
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
    if (options_.retention && !is_empty) prune_next(group.back().time);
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
    } catch (const Error& error) {
      if (error.code() == Code::misuse || error.code() == Code::limit) throw;
      std::unique_lock lock{mutex_};
      trouble_ = error;
      if (commit_came_.wait_for(lock, pause, [&] { return stopping_; })) return false;
    }
  }
}

void Writer::write(const std::vector<Commit>& group) {
  const LastCommit next{group.back().number, stored_.owner};
  if (!catalog_.replace_last_commit(stored_.number, next)) {
    // An earlier try went through, and only its answer was lost.
    if (const LastCommit found = catalog_.last_commit();
        found.number == next.number && found.owner == next.owner)
      return;
    throw store_error(
        Code::misuse, catalog_.name(),
        "has been written by another process, or put back, while this one was cut off. Restart this one");
  }
  std::map<std::uint64_t, std::uint64_t> heads;
  for (const Commit& commit : group) {
    put(catalog_, commit);
    for (const LogRow& row : commit.log) heads[row.shelf] = row.commit;
  }
  for (const auto& [shelf, head] : heads) {
    catalog_.put_shelf_head(shelf, head);
    shelves_.insert(shelf);
  }
  for (const Commit& commit : group) {
    for (const std::uint64_t shelf : commit.scrubbed) scrub(catalog_, shelf);
  }
}

/// One shelf at a time, so that no commit waits long.
void Writer::prune_next(std::uint64_t time) {
  if (unpruned_.empty()) {
    if (time < pruned_at_ + microseconds_in(std::min(*options_.retention / 10, longest_between_prunings)))
      return;
    unpruned_.assign(shelves_.begin(), shelves_.end());
    pruned_at_ = time;
  }
  if (unpruned_.empty()) return;
  const std::uint64_t shelf = unpruned_.back();
  unpruned_.pop_back();
  const std::uint64_t horizon = time - std::min(time, microseconds_in(*options_.retention));
  try {
    catalog_.transact(Access::write, [&] { prune(catalog_, shelf, horizon); });
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    // Nothing is lost, the next pruning tries again, and a commit reports a database that fails.
  }
}

}  // namespace orrery::store
