#pragma once

/// A world's log is a series of steps, numbered from 1.

#include <orrery/store/archive.hpp>

#include "core/schema/binary.hpp"
#include "host/hosted.hpp"
#include "store/format/rules.hpp"

namespace orrery::store {

enum class StepKind : std::uint8_t {
  epoch,    ///< A whole, exact state.
  rules,    ///< The game has met more types.
  tick,     ///< One tick's inputs, and its events unless its state follows.
  state,    ///< The difference that ticks have made.
  edit,     ///< The difference that was made between two ticks.
  waiting,  ///< The inputs and alarms that now wait.
};

struct Step {
  StepKind kind = StepKind::epoch;
  std::uint64_t number = 0;
  std::uint64_t time = 0;
  ByteView body;
};

/// One world's steps in one log row.
struct Run {
  std::uint64_t world = 0;
  std::uint64_t first_step = 0;
  ByteView steps;
};

void write_run(ByteWriter& out, const Run& run);
/// Of a row's data, once it is decompressed.
std::vector<Run> runs_in(ByteView plain);
void each_step(const Run& run, std::uint64_t time, FunctionRef<void(const Step&)> visit);

/// What comes before the state, in an epoch's step and in a snapshot.
struct EpochMark {
  std::uint64_t number = 0;
  Epoch::Cause cause = Epoch::Cause::start;
  std::uint64_t rules = 0;
};

void write_whole(ByteWriter& out, const EpochMark& epoch, const Snapshot& exact);
void write_value_of(ByteWriter& out, const Type& type, const void* value);
/// Empty if nothing waits.
Bytes encode_waiting(const std::vector<Value>& inputs, const std::vector<detail::Alarm>& alarms);

/// `stored` has the types that wrote the values. With `into`, they are read in that game's, which must fit.
detail::Waiting decode_waiting(ByteView bytes, const Game& stored, const Game* into = nullptr);

struct LoggedTick {
  std::uint64_t number = 0;
  std::vector<Value> inputs;
  std::vector<Value> events;
};
LoggedTick read_tick(const Step& step, const Game& stored, const Game* into = nullptr);

/// A world as of some step, in a game with no code.
struct Head {
  /// From a snapshot. Like `take`, it throws `Code::bad_data`.
  static Head of(const SnapshotRow& row, RuleBook& book);

  /// The step must be the next.
  void take(const Step& next, RuleBook& book);
  /// `take` leaves this to its caller, since hashing costs as much as all the rest.
  void require_logged_hash() const;

  std::uint64_t step = 0;
  EpochMark epoch = {};
  Snapshot state = {};
  bool exact = false;  ///< The state has its side states.
  std::uint64_t logged_hash = 0;
  Bytes waiting = {};
};

/// What a `state` or an `edit` makes of `base`, in the game of `base`.
Snapshot state_after(const Step& step, const Snapshot& base);

}  // namespace orrery::store
