#pragma once

#include <chrono>
#include <cstdint>

namespace orrery {

/// Says when ticks are due in real time. A short delay is made up for. Time lost beyond `max_lag` is given
/// up, so that under overload worlds run slowly instead of falling ever further behind.
class Pacer {
 public:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds max_lag{100};

  /// The first tick is due one period after `start`. Throws `Code::invalid_argument` for a rate that is not
  /// between 1e-9 and 1e9.
  Pacer(double ticks_per_second, Clock::time_point start);

  /// When the next tick should begin.
  Clock::time_point due() const { return due_; }
  /// Notes that the due tick ended at `now`.
  void ticked(Clock::time_point now);
  /// How many ticks' worth of time has been given up.
  std::uint64_t skipped() const { return skipped_; }

 private:
  Clock::duration period_;
  Clock::time_point due_;
  std::uint64_t skipped_ = 0;
};

}  // namespace orrery
