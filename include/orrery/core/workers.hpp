#pragma once

#include <cstddef>
#include <memory>

#include <orrery/core/function_ref.hpp>

namespace orrery {

/// A number of threads for the work inside `run`. Outside any `run`, work may use every core.
class Workers {
 public:
  static constexpr unsigned max_threads = 1024;

  /// 0 means one for each core.
  explicit Workers(unsigned threads = 0);
  ~Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  unsigned threads() const;
  /// Calls `work` and waits. Its ticks and its `parallel_for` calls share these threads.
  void run(FunctionRef<void()> work);

 private:
  struct Arena;
  std::unique_ptr<Arena> arena_;
};

/// How many threads `parallel_for` would use here.
unsigned available_threads();

/// Calls `work` once for each index below `count`, and waits. If some throw, the rest still run, and the
/// exception of the lowest index is thrown.
void parallel_for(std::size_t count, FunctionRef<void(std::size_t)> work);

/// Gives the system the memory that this thread and the process keep for reuse.
void release_spare_memory();

}  // namespace orrery
