#include "host/side_threads.hpp"

namespace orrery::detail {

SideThreads::~SideThreads() {
  {
    const std::scoped_lock lock{mutex_};
    stopping_ = true;
  }
  changed_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void SideThreads::run(std::function<void()> job) {
  if (unfinished_ >= threads_.size() && threads_.size() < most_) threads_.emplace_back([this] { serve(); });
  {
    const std::scoped_lock lock{mutex_};
    waiting_.push_back(std::move(job));
    ++unfinished_;
  }
  changed_.notify_one();
}

void SideThreads::serve() {
  while (true) {
    std::unique_lock lock{mutex_};
    changed_.wait(lock, [&] { return stopping_ || !waiting_.empty(); });
    if (stopping_) return;
    const std::function<void()> job = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    job();
    --unfinished_;
  }
}

}  // namespace orrery::detail
