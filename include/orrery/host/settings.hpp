#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace orrery {

class World;

using Seconds = std::chrono::duration<double>;
using WallTime = std::chrono::system_clock::time_point;

/// A tick that ends over one of these limits fails, and is undone.
struct Budget {
  std::optional<std::size_t> entities = {};
  /// Own and shared together, so that what others hold cannot make a world fail.
  std::optional<std::size_t> bytes = {};
  /// On the wall clock. It cannot interrupt a system.
  std::optional<Seconds> tick_time = {};
};

/// What follows a tick that failed and was undone.
enum class OnFailure : std::uint8_t {
  stop,
  /// Drops each input that makes the tick fail. A tick that fails with no inputs stops the world.
  drop_input,
  /// Goes back to the template, up to `WorldSettings::max_restarts` times, and then stops.
  restart,
};

/// How a host treats one world. None of it is part of the world's state.
struct WorldSettings {
  std::vector<std::string> labels = {};

  /// False runs the world as fast as it can, in the time that real-time worlds leave.
  bool real_time = true;
  /// At 2, ticks come twice as often. `Tick::dt` stays, and so do the hashes. From 0.001 to 1,000.
  double time_scale = 1;
  /// Under overload, the lowest is slowed first.
  int priority = 0;
  /// Is asked at the end of each tick, as a part of it. True puts the world to sleep.
  std::function<bool(const World&)> sleeps_when = {};

  Budget budget = {};
  std::map<std::string, Budget> system_budgets = {};  ///< By the system's name.
  OnFailure on_failure = OnFailure::stop;
  std::uint32_t max_restarts = 3;
  /// The template is the state in which the world came to the host. Without one, which saves that memory, a
  /// reset or a restart runs the game's start hooks. It is read only when the world comes.
  bool keeps_template = true;

  /// How many inputs and messages may wait for the next tick.
  std::size_t max_waiting = 1024;
  /// What a muted world sends is discarded.
  bool muted = false;
  /// Set for a world from `create_world`. Such worlds count against `HostOptions::max_made_by_rules`.
  bool made_by_rules = false;
  /// False keeps the world out of the host's store. It cannot be changed once the world has come.
  bool kept = true;
};

struct HostOptions {
  unsigned threads = 0;  ///< 0 means one for each core.
  /// One tick in this many is timed, since reading the clock costs as much as stepping a small world. A prime
  /// does not fall into step with a system that runs every few ticks.
  std::uint32_t time_every = 61;
  /// What real-time worlds follow.
  std::function<std::chrono::steady_clock::time_point()> clock = [] {
    return std::chrono::steady_clock::now();
  };
  /// What alarms and a store's history follow.
  std::function<WallTime()> wall_clock = [] { return std::chrono::system_clock::now(); };
  /// How many worlds from `create_world` the host may have at once.
  std::size_t max_made_by_rules = 1000;
  /// How many pieces of agents' slow work run at once. Their threads start when they are first needed.
  unsigned work_threads = 8;
};

}  // namespace orrery
