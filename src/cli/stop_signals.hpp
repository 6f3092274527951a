#pragma once

#include <csignal>

namespace orrery::cli {

/// While it lives, SIGINT and SIGTERM ask for a clean stop. Another that comes a second or more after the
/// first ends the process, for a tick that never returns. One that comes sooner is the same request: a
/// wrapper often passes on a signal that the whole process group has had.
class StopSignals {
 public:
  StopSignals();
  ~StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;

  bool received() const;

 private:
  struct sigaction former_interrupt_{};
  struct sigaction former_terminate_{};
};

}  // namespace orrery::cli
