#pragma once

#include <chrono>

#include "core/world/internals.hpp"

namespace orrery::detail {

template <class Work>
float nanoseconds_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<float, std::nano>{std::chrono::steady_clock::now() - start}.count();
}

inline void charge(const TickWatch& watch, const System& system, float nanoseconds) {
  if (watch.system_seconds)
    (*watch.system_seconds)[system.position] += static_cast<double>(nanoseconds) * 1e-9;
}

/// Does some of a system's work, and reads the clock only if the watch wants times.
template <class Work>
void run_charged(const TickWatch& watch, const System& system, Work work) {
  watch.system_seconds ? charge(watch, system, nanoseconds_of(work)) : work();
}

}  // namespace orrery::detail
