#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace orrery::detail {

/// Threads for jobs that may block for long, which those of the tick must not. Each starts when it is needed.
class SideThreads {
 public:
  explicit SideThreads(unsigned most) : most_(most) {}
  /// Drops the jobs that wait, and waits for those that run.
  ~SideThreads();
  SideThreads(const SideThreads&) = delete;
  SideThreads& operator=(const SideThreads&) = delete;

  /// Jobs start in order, and must not throw.
  void run(std::function<void()> job);
  std::size_t unfinished() const { return unfinished_; }

 private:
  void serve();

  unsigned most_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> waiting_;
  bool stopping_ = false;
  std::atomic<std::size_t> unfinished_ = 0;
  std::vector<std::thread> threads_;
};

}  // namespace orrery::detail
