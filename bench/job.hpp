#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "support/files.hpp"

namespace bench {

struct Cost {
  double nanoseconds;  ///< Of CPU time, on all threads.
  double bytes;        ///< The most that were resident.
};

/// One run of the `orrery` program.
class Job {
 public:
  explicit Job(std::vector<std::string> arguments);
  ~Job();
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  /// Waits for the address that a server prints.
  std::string link() const;
  void interrupt() const;
  /// Waits for its end. Throws if it failed.
  Cost finish();

 private:
  orrery::test::TempDir folder_;
  pid_t id_ = 0;
};

}  // namespace bench
