#pragma once

#include <thread>

#include <orrery/host/host.hpp>

namespace orrery::detail {

/// For lockstep, between rounds. Waits up to one tick's length for slow work, so that the world's time does
/// not outrun it: quick work is answered at the next tick, and a timeout is as long as it says.
inline void keep_pace_with_work(const Host& host, double tick_rate) {
  if (host.work_in_progress() == 0) return;
  const auto end = Host::Clock::now() + Seconds{std::min(1 / tick_rate, 1.0)};
  while (host.work_in_progress() > 0 && Host::Clock::now() < end)
    std::this_thread::sleep_for(std::chrono::microseconds{100});
}

}  // namespace orrery::detail
