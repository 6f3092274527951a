#include "cli/playback.hpp"

#include <algorithm>
#include <format>
#include <utility>

namespace orrery::cli {
namespace {

constexpr double most_speed = 64;
constexpr std::chrono::duration<double> longest_lag{0.25};
constexpr std::chrono::milliseconds most_work{50};

}  // namespace

void Playback::advance(FunctionRef<void()> tick) {
  const Clock::time_point now = Clock::now();
  const std::chrono::duration<double> elapsed = now - std::exchange(last_, now);
  for (; steps_ > 0; --steps_) tick();
  if (paused_) {
    progress_ = 1;
    return;
  }
  progress_ += std::min(elapsed, longest_lag).count() * speed_ * tick_rate_;
  while (progress_ >= 1) {
    tick();
    progress_ -= 1;
    if (Clock::now() - now > most_work) break;
  }
  progress_ = std::min(progress_, 1.0);
}

void Playback::step() {
  if (std::exchange(paused_, true)) ++steps_;
}

void Playback::double_speed() { speed_ = std::min(speed_ * 2, most_speed); }
void Playback::halve_speed() { speed_ = std::max(speed_ / 2, 1 / most_speed); }

std::chrono::duration<double> Playback::until_next_tick() const {
  return paused_ ? std::chrono::hours{1}
                 : std::chrono::duration<double>{(1 - progress_) / speed_ / tick_rate_};
}

std::string Playback::description() const {
  const std::string speed = speed_ == 1  ? ""
                            : speed_ > 1 ? std::format("{}x", speed_)
                                         : std::format("1/{}x", 1 / speed_);
  return paused_ ? speed + (speed.empty() ? "paused" : ", paused") : speed;
}

}  // namespace orrery::cli
