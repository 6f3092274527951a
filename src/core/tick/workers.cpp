/// The only file that uses oneTBB.

#include <orrery/core/workers.hpp>

#include <exception>
#include <mutex>
#include <utility>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <orrery/core/error.hpp>

#ifdef ORRERY_ANNOTATE_THREADS
#include <sanitizer/tsan_interface.h>
#endif

namespace orrery {
namespace {

/// ThreadSanitizer cannot see into oneTBB. So it does not check this file, and is told of each hand-over.
class HandOver {
 public:
#ifdef ORRERY_ANNOTATE_THREADS
  void give() { __tsan_release(this); }
  void take() { __tsan_acquire(this); }
#else
  void give() {}
  void take() {}
#endif
};

/// Runs numbered tasks on any thread, and keeps the exception of the lowest number.
class Tasks {
 public:
  Tasks() { start_.give(); }

  void run(FunctionRef<void(std::size_t)> work, std::size_t index) noexcept {
    start_.take();
    try {
      work(index);
    } catch (...) {
      const std::scoped_lock lock{mutex_};
      if (!error_ || index < error_index_) {
        error_ = std::current_exception();
        error_index_ = index;
      }
    }
    end_.give();
  }

  void finish() {
    end_.take();
    if (error_) std::rethrow_exception(error_);
  }

 private:
  HandOver start_;
  HandOver end_;
  std::mutex mutex_;
  std::exception_ptr error_;
  std::size_t error_index_ = 0;
};

/// oneTBB starts no more threads than there are cores unless told to, and obeys the lowest limit it was
/// given.
void allow_threads(unsigned threads) {
  constexpr auto limit = tbb::global_control::max_allowed_parallelism;
  static std::mutex mutex;
  static tbb::global_control* raised = nullptr;
  const std::scoped_lock lock{mutex};
  if (threads <= tbb::global_control::active_value(limit)) return;
  delete std::exchange(raised, new tbb::global_control{limit, threads});
}

}  // namespace

struct Workers::Arena : tbb::task_arena {
  using task_arena::task_arena;
};

Workers::Workers(unsigned threads) {
  if (threads > max_threads) {
    throw Error{Code::limit, "at most 1,024 threads can work together, not " + std::to_string(threads)};
  }
  if (threads == 0) threads = tbb::info::default_concurrency();
  allow_threads(threads);
  arena_ = std::make_unique<Arena>(static_cast<int>(threads));
}

Workers::~Workers() = default;

unsigned Workers::threads() const { return arena_->max_concurrency(); }

void Workers::run(FunctionRef<void()> work) {
  Tasks tasks;
  arena_->execute([&] { tasks.run([&](std::size_t) { work(); }, 0); });
  tasks.finish();
}

unsigned available_threads() { return tbb::this_task_arena::max_concurrency(); }

void parallel_for(std::size_t count, FunctionRef<void(std::size_t)> work) {
  Tasks tasks;
  if (count <= 1 || available_threads() == 1) {
    for (std::size_t index = 0; index < count; ++index) tasks.run(work, index);
  } else {
    // Isolated, so that a thread that waits here does not start on another world with this one half done.
    tbb::this_task_arena::isolate([&] {
      tbb::parallel_for(std::size_t{0}, count, [&](std::size_t index) { tasks.run(work, index); });
    });
  }
  tasks.finish();
}

}  // namespace orrery
