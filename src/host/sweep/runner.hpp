#pragma once

#include <atomic>
#include <chrono>
#include <exception>
#include <mutex>
#include <optional>
#include <span>

#include "host/sweep/lone_world.hpp"
#include "host/sweep/plan.hpp"

namespace orrery::sweeps {

/// Plays runs on the threads of the current `Workers`, and reports the progress.
class Runner {
 public:
  /// Throws if the game has compute passes that cannot be run.
  Runner(const Plan& plan, const SweepProgress& start);

  /// Comes first. Throws if the warm-up fails or reaches an ending.
  void warm_up();
  /// Plays a run that does not count as progress. Empty if the sweep was stopped.
  std::optional<SweepRun> replay(std::uint64_t number) { return play(number, false); }
  /// Calls `finished` for each run, on one thread at a time, until all are done or the sweep is stopped.
  void play_all(std::span<const std::uint64_t> numbers, FunctionRef<void(SweepRun)> finished);

 private:
  using Clock = std::chrono::steady_clock;

  std::optional<SweepRun> play(std::uint64_t number, bool counts);
  World start(const SweepRun& run) const;
  /// Steps until `last_tick`, a stop or an ending, which it returns.
  const Ending* advance(LoneWorld& lone, std::uint64_t last_tick, FunctionRef<void()> now_and_then);
  /// Needs the mutex.
  void report();

  const Plan& plan_;
  std::unique_ptr<detail::PassDevice> device_;  ///< Null for a game with no compute passes.
  std::optional<Snapshot> warm_;
  std::atomic<bool> stopped_ = false;

  std::mutex mutex_;
  SweepProgress progress_;
  std::exception_ptr callback_error_;
  Clock::time_point started_;
  double runs_to_play_ = 0;
  double runs_played_ = 0;  ///< With the fractions of those under way.
};

}  // namespace orrery::sweeps
