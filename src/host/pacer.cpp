#include "host/pacer.hpp"

#include <string>

#include <orrery/core/error.hpp>

namespace orrery {
namespace {

Pacer::Clock::duration period_of(double rate) {
  if (!(rate >= 1e-9 && rate <= 1e9)) {
    throw Error{Code::invalid_argument,
                "cannot pace " + std::to_string(rate) + " ticks a second. Use a rate between 1e-9 and 1e9"};
  }
  return std::chrono::round<Pacer::Clock::duration>(std::chrono::duration<double>{1 / rate});
}

}  // namespace

Pacer::Pacer(double ticks_per_second, Clock::time_point start)
    : period_(period_of(ticks_per_second)), due_(start + period_) {}

void Pacer::ticked(Clock::time_point now) {
  due_ += period_;
  if (now - due_ <= max_lag) return;
  const auto lost = (now - due_) / period_;
  due_ += lost * period_;
  skipped_ += static_cast<std::uint64_t>(lost);
}

}  // namespace orrery
