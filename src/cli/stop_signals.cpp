#include "cli/stop_signals.hpp"

#include <atomic>
#include <cstdint>
#include <ctime>

namespace orrery::cli {
namespace {

/// On the monotonic clock; 0 until a signal comes.
std::atomic<std::int64_t> first_signal_ms{0};

void on_signal(int number) {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const std::int64_t now_ms = now.tv_sec * 1000 + now.tv_nsec / 1'000'000 + 1;
  std::int64_t first_ms = 0;
  if (first_signal_ms.compare_exchange_strong(first_ms, now_ms) || now_ms - first_ms < 1000) return;
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

StopSignals::StopSignals() {
  first_signal_ms = 0;
  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, &former_interrupt_);
  sigaction(SIGTERM, &action, &former_terminate_);
}

StopSignals::~StopSignals() {
  sigaction(SIGINT, &former_interrupt_, nullptr);
  sigaction(SIGTERM, &former_terminate_, nullptr);
}

bool StopSignals::received() const { return first_signal_ms != 0; }

}  // namespace orrery::cli
