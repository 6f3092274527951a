#include "store/writer.hpp"

#include <utility>

#include "store/records.hpp"

namespace orrery::store {

Writer::Writer(Backend& backend, std::uint64_t last_entry, std::size_t backlog)
    : backend_(backend), last_entry_(last_entry), backlog_(backlog), thread_([this] { run(); }) {}

Writer::~Writer() {
  {
    const std::scoped_lock lock{mutex_};
    stopping_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void Writer::submit(Commit commit) {
  {
    std::unique_lock lock{mutex_};
    changed_.wait(lock, [&] { return failure_ || waiting_.size() < backlog_; });
    if (failure_) std::rethrow_exception(failure_);
    waiting_.push_back(std::move(commit));
  }
  changed_.notify_all();
}

void Writer::wait_until_idle() {
  std::unique_lock lock{mutex_};
  changed_.wait(lock, [&] { return failure_ || (waiting_.empty() && !writing_); });
  if (failure_) std::rethrow_exception(failure_);
}

void Writer::throw_if_failed() {
  const std::scoped_lock lock{mutex_};
  if (failure_) std::rethrow_exception(failure_);
}

void Writer::run() {
  std::unique_lock lock{mutex_};
  while (!failure_) {
    changed_.wait(lock, [&] { return stopping_ || !waiting_.empty(); });
    if (waiting_.empty()) return;
    std::vector<Commit> commits = std::exchange(waiting_, {});
    writing_ = true;
    lock.unlock();
    changed_.notify_all();

    std::exception_ptr failure;
    try {
      write(commits);
    } catch (...) {
      failure = std::current_exception();
    }
    commits.clear();

    lock.lock();
    failure_ = std::move(failure);
    writing_ = false;
    changed_.notify_all();
  }
}

void Writer::write(const std::vector<Commit>& commits) {
  Batch batch;
  for (const Commit& commit : commits) {
    for (const Commit::Item& item : commit.worlds) append(item, batch);
    for (const auto& [key, value] : commit.settings) batch.settings[key] = value;
  }
  for (const Commit& commit : commits) {
    for (const Commit::Item& item : commit.worlds) {
      if (std::exchange(item.tail->head_moved, false)) batch.heads.push_back(item.tail->head);
    }
  }
  if (!batch.heads.empty() || !batch.settings.empty()) backend_.write(batch);
}

void Writer::append(const Commit::Item& item, Batch& batch) {
  Tail& tail = *item.tail;
  Head& head = tail.head;
  const std::uint64_t hash = item.state.hash();
  const bool changed =
      !item.changed_game && tail.state && (hash != head.hash || item.state.tick() != head.tick);
  if (!changed && !item.changed_game && (tail.has_snapshot || !item.exact)) return;

  if (std::exchange(tail.starts_epoch, false) || item.changed_game) {
    ++head.epoch;
    if (changed) batch.snapshots.push_back(snapshot_record(head, *tail.state));
  }
  // Also beside a snapshot, so that the log alone leads past a damaged one.
  if (changed) {
    batch.entries.push_back(entry_record(head, ++last_entry_, diff(*tail.state, item.state)));
    head.entry = last_entry_;
  }
  if (item.exact) batch.snapshots.push_back(snapshot_record(head, item.state));
  head.tick = item.state.tick();
  head.hash = hash;
  tail.head_moved = true;
  tail.state = item.state;
  tail.has_snapshot = item.exact;
}

}  // namespace orrery::store
