#pragma once

#include <chrono>
#include <string>

#include <orrery/core/function_ref.hpp>

namespace orrery::cli {

/// Says when to tick while the user pauses, steps and changes the speed.
class Playback {
 public:
  using Clock = std::chrono::steady_clock;

  Playback(double tick_rate, bool paused) : tick_rate_(tick_rate), paused_(paused) {}

  /// Calls `tick` for each that is due. Worlds that cannot keep up run slowly, and the window goes on.
  void advance(FunctionRef<void()> tick);

  void set_tick_rate(double rate) { tick_rate_ = rate; }
  void toggle_pause() { paused_ = !paused_; }
  /// Pauses, after one more tick if it was paused already.
  void step();
  void double_speed();
  void halve_speed();

  bool paused() const { return paused_; }
  /// For `Renderer::update`.
  float blend() const { return static_cast<float>(progress_); }
  /// Long while it is paused.
  std::chrono::duration<double> until_next_tick() const;
  /// "paused", "2x" or "1/4x", or nothing at the usual speed.
  std::string description() const;

 private:
  double tick_rate_;
  bool paused_;
  double speed_ = 1;
  double progress_ = 1;  ///< Towards the next tick.
  int steps_ = 0;
  Clock::time_point last_ = Clock::now();
};

}  // namespace orrery::cli
