#pragma once

#include <chrono>
#include <csignal>
#include <optional>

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

/// When `--for` is over, counted from now. With no seconds it never is.
class Deadline {
 public:
  explicit Deadline(std::optional<double> seconds) : seconds_(seconds) {}

  bool passed() const {
    return seconds_ && std::chrono::duration<double>{Clock::now() - start_}.count() >= *seconds_;
  }

 private:
  using Clock = std::chrono::steady_clock;
  std::optional<double> seconds_;
  Clock::time_point start_ = Clock::now();
};

}  // namespace orrery::cli
