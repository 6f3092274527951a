#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include <orrery/core/world.hpp>
#include <orrery/host/messages.hpp>
#include <orrery/host/status.hpp>

#include "host/pacer.hpp"

namespace orrery::detail {

/// Sums over the ticks that were timed, each weighed by the number of ticks that it stands for.
struct Timings {
  void add(Seconds tick, std::span<const double> system_seconds, std::uint32_t weight);
  Seconds mean(double sum) const { return Seconds{ticks > 0 ? sum / ticks : 0}; }

  double ticks = 0;
  double seconds = 0;
  std::vector<double> systems;
  Seconds longest{};
};

/// What the bus knows of a world that takes messages.
struct BusMember {
  std::uint64_t came_with = 0;  ///< The last number in the outbox when the world came, or was reset.
  std::uint64_t routed = 0;     ///< The last number that has left, or that never will.
  std::vector<std::string> topics;
  std::set<std::string> heard;  ///< The senders whose numbers the world holds.
};

struct Alarm {
  WallTime time;
  Message message;
};

/// What is on its way to a world.
struct Waiting {
  std::vector<Value> inputs;
  std::vector<Alarm> alarms;
};

/// What a store keeps about a world.
struct Track;

/// What a store looks at in each tick. It lies beside the world, for the cache's sake.
struct TrackMarks {
  std::uint64_t kept_tick = 0;
  std::uint32_t revision = 0;
  std::uint16_t life = 0;
  bool ahead = false;        ///< The world has ticked since its last kept state.
  bool took_inputs = false;  ///< Since the last commit.
  std::uint32_t until_kept = 1;
  std::uint32_t keep_every = 1;
};

/// A world with all that its host keeps about it. During a round, one thread has it alone.
struct Hosted {
  Hosted(std::string given_name, World&& given_world)
      : world(std::move(given_world)), name(std::move(given_name)) {}

  /// Tries one tick inside the error boundary. True if the host must see to the world before the next.
  bool tick() {
    if (!plain || !inputs.empty() || until_timed == 1) [[unlikely]] {
      return careful_tick();
    }
    --until_timed;
    try {
      world.step();
      return false;
    } catch (const std::exception&) {
      note_failure();
      return true;
    }
  }

  /// Starts to fetch what a plain tick reads, and with `is_kept` what a store does.
  void prefetch(bool is_kept) const {
    __builtin_prefetch(&world);
    __builtin_prefetch(&inputs);
    if (!is_kept) return;
    __builtin_prefetch(&marks);
    __builtin_prefetch(&name);  // Where `alarms` ends.
  }

  /// The settings must be valid.
  void configure(WorldSettings changed);
  void go_to_template();
  WorldUsage usage() const;

  // A plain tick reads only these.
  World world;
  bool plain = true;  ///< Nothing needs a look at its ticks.
  WorldState state = WorldState::paused;
  std::uint32_t until_timed = 1;
  std::vector<Value> inputs;
  std::unique_ptr<BusMember> member;

  Track* track = nullptr;  ///< Null unless a store keeps it.
  TrackMarks marks;
  std::vector<Alarm> alarms;  ///< The first to ring comes first.

  std::string name;
  WorldSettings settings;
  std::optional<Snapshot> start;
  std::uint64_t serial = 0;
  std::size_t place = 0;          ///< Among all worlds.
  std::size_t running_place = 0;  ///< Among the running ones.
  std::size_t waiting = 0;        ///< The inputs that count against `max_waiting`.
  std::uint32_t restarts = 0;
  std::uint64_t dropped_inputs = 0;
  std::unique_ptr<Failure> failure;

  std::uint32_t time_every = 1;
  std::uint32_t timing_gap = 1;  ///< From the last timed tick to the next.
  Timings timings;

  std::optional<Pacer> pacer;  ///< While the timetable has it.
  double paced_rate = 0;
  Pacer::Clock::time_point due;
  std::uint64_t skipped_ticks = 0;

  // What a tick leaves for the host
  std::vector<Failure> failures;
  std::vector<Value> rejected;
  std::vector<Value> taken;  ///< Its inputs, if it has a `track`.
  bool drowsy = false;

 private:
  bool careful_tick();
  /// Throws if the tick fails. With `rehearsal` it always throws, and first sets that if all went well.
  void step(std::span<const Value> given, bool* rehearsal);
  /// The first input with which the tick fails, unless it fails with none or no longer does. If there is one,
  /// `how` becomes its failure.
  std::optional<std::size_t> find_offender(Failure& how);
  /// Of the exception that is being handled.
  void note_failure();
};

}  // namespace orrery::detail
