#pragma once

#include <atomic>
#include <deque>
#include <map>

#include <orrery/host/host.hpp>

#include "core/storage/cells.hpp"
#include "store/read/recovery.hpp"

namespace orrery {
namespace store {

struct GameRecord;

/// An unloaded world whose last commit may not be durable yet.
struct Parked {
  Snapshot state;
  Bytes waiting;
  std::uint64_t commit = 0;
};

/// The steps that another writer left after a world's newest snapshot.
struct Tail {
  std::uint64_t end = 0;                    ///< A commit.
  std::optional<Recovered> recovered = {};  ///< If they have been read.
};

/// What the encoder has made of one world so far.
struct Written {
  WorldRow row;
  std::uint64_t step = 0;
  std::uint64_t last_commit = 0;  ///< That holds a step of its.
  EpochMark epoch = {};
  // These are set while the world is loaded.
  std::shared_ptr<GameRecord> game = {};
  detail::StateRef state = {};
  std::uint64_t tick = 0;
  std::uint64_t seed = 0;
  std::uint64_t hash = 0;
  std::optional<Snapshot> in_sql_tables = {};  ///< Nothing if its rows must be filled anew.
  // These are about the commit that is being made.
  Bytes run = {};
  std::uint64_t run_start = 0;
  bool row_changed = false;
  bool is_listed = false;
};

}  // namespace store

/// A stored world. Each part belongs to one thread.
struct detail::Track {
  static constexpr std::uint64_t never = ~std::uint64_t{0};

  explicit Track(const store::WorldRow& row)
      : name(row.name),
        id(row.id),
        made_by_rules(row.made_by_rules),
        waking(row.waking),
        written{row, row.step, 0, {row.epoch}} {}

  // The host's thread. What each commit looks at comes first.
  std::size_t inputs_noted = 0;
  std::size_t alarms_noted = 0;
  std::uint64_t changed_in = 0;  ///< The last commit with a step of its, or 0 if its snapshot is newer.
  std::uint64_t commits_since_snapshot = 0;
  std::uint64_t snapshot_due = 0;  ///< A tick.
  std::uint64_t snapshot_every = 0;
  std::optional<Host::Clock::time_point> idle_since;
  std::optional<Game> game;  ///< While it is loaded.

  const std::string name;
  const std::uint64_t id;
  const bool made_by_rules;
  bool recovered = false;
  store::Waking waking;
  std::unique_ptr<store::Parked> parked;
  std::unique_ptr<store::Tail> tail;

  // The encoder's thread
  alignas(cache_line) store::Written written;

  // The writer's thread, and any may read it
  std::atomic<std::uint64_t> durable_tick = never;
};

namespace store {

using detail::Track;

/// Something that happened to a world, as the tick threads hand it to the encoder.
struct Moment {
  enum class Kind : std::uint8_t {
    state,
    edit,
    tick,
    epoch,
    waiting,
    // The rest add no step.
    snapshot,
    sealed,  ///< A snapshot ends its `Tail`, so that its next steps can be in this writer's rows.
    loaded,  ///< It goes on from `exact`, which is its stored state.
    unloaded,
    erased,
  };
  struct Details {
    std::vector<Value> inputs = {};
    std::vector<detail::Ref<detail::SharedValues>> events = {};
    Snapshot exact = {};
    EpochMark epoch = {};  ///< A new one's cause, or all of a loaded world's unless the encoder has it.
    Bytes waiting = {};
    Waking waking = {};
    std::uint64_t last_step = 0;  ///< These two are of a tail.
    std::uint64_t last_commit = 0;
  };

  Track* track = nullptr;
  Kind kind = Kind::state;
  std::uint32_t entities = 0;  ///< Of `state`.
  std::unique_ptr<Details> details = {};
  detail::StateRef state = {};
  std::uint64_t tick = 0;
  std::uint64_t seed = 0;
};

using Moments = std::vector<Moment>;

/// All that one commit holds, before it is encoded.
struct Batch {
  bool is_empty() const { return moments.empty() && settings.empty() && writes.empty() && !is_marked; }

  std::uint64_t number = 0;
  std::uint64_t time = 0;
  Moments moments;
  std::map<std::string, std::string> settings;
  std::vector<Bytes> rules;
  std::vector<Write> writes;
  std::vector<std::uint64_t> scrubbed;  ///< Shelves from whose rows the steps of erased worlds are taken.
  bool has_mail = false;
  bool is_marked = false;  ///< Someone waits for its number, even if it holds nothing.
  std::size_t weight = 0;  ///< About how many entities its states hold.
};

/// For a list of things, each with the number of its commit.
template <class T>
void forget_up_to(std::deque<std::pair<std::uint64_t, T>>& list, std::uint64_t commit) {
  while (!list.empty() && list.front().first <= commit) list.pop_front();
}

}  // namespace store
}  // namespace orrery
