#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <orrery/core/usage.hpp>
#include <orrery/host/settings.hpp>

namespace orrery {

/// A tick that was undone, and what came of it.
struct Failure {
  enum class Outcome : std::uint8_t { stopped, dropped_input, restarted };

  std::string world;
  std::uint64_t tick = 0;  ///< The tick that failed.
  std::string system;      ///< Empty if no system is to blame.
  std::string message;     ///< What was thrown.
  Outcome outcome = Outcome::stopped;
};

/// For people: "world 'w3' failed at tick 50 in system 'move': out of fuel".
std::string to_string(const Failure& failure);

enum class WorldState : std::uint8_t {
  running,
  paused,    ///< Until it is resumed.
  sleeping,  ///< Until it is resumed, or an input or a message comes.
  failed,    ///< At its last good tick, until it is resumed or reset.
};

struct WorldStatus {
  WorldState state = WorldState::running;
  std::size_t waiting = 0;  ///< Inputs and messages for the next tick.
  std::uint32_t restarts = 0;
  std::uint64_t dropped_inputs = 0;
  Seconds lag{};                    ///< How overdue its next real-time tick is.
  std::uint64_t skipped_ticks = 0;  ///< How many ticks' worth of real time it has given up.
};

/// What a world costs. Times come from the ticks that were timed: see `HostOptions::time_every`.
struct WorldUsage {
  struct System : SystemUsage {
    Seconds tick_time{};  ///< The mean, summed over threads.
  };

  std::size_t entities = 0;
  MemoryUsage memory = {};
  Seconds tick_time{};  ///< The mean.
  Seconds longest_tick{};
  std::vector<System> systems = {};  ///< In the order in which they run.
};

}  // namespace orrery
