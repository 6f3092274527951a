#pragma once

#include <algorithm>
#include <chrono>

namespace orrery::protocol {

/// Allows so many things a second, in bursts of a limited size. It starts full.
class Allowance {
 public:
  using Time = std::chrono::steady_clock::time_point;

  bool take(Time now, double rate, double burst) {
    used_ = std::max(0.0, used_ - std::chrono::duration<double>{now - last_}.count() * rate);
    last_ = now;
    if (used_ + 1 > burst) return false;
    ++used_;
    return true;
  }

 private:
  double used_ = 0;
  Time last_;
};

}  // namespace orrery::protocol
