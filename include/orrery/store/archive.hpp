#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <orrery/core/migrate.hpp>
#include <orrery/host/settings.hpp>

namespace orrery {

/// A point in a world's history. A rewind makes ticks repeat, so the default epoch is the newest that has the
/// tick. The default tick is the last.
struct When {
  std::optional<std::uint64_t> tick = {};
  std::optional<std::uint64_t> epoch = {};
};

/// A stretch of a world's history in which each state follows from the one before, the inputs and the edits.
struct Epoch {
  enum class Cause : std::uint8_t {
    start,
    recovery,   ///< After a crash.
    migration,  ///< It was loaded by other rules.
    reload,
    rewind,
    restore,  ///< Host code restored, reset or replaced it, or edited a state that was not kept.
    failure,  ///< A tick was undone, and a solver may have restarted.
  };

  std::uint64_t number = 0;  ///< From 1.
  Cause cause = Cause::start;
  std::uint64_t fingerprint = 0;  ///< See `fingerprint_of`.
  std::uint64_t first_tick = 0;   ///< The first that `keep_for` has left.
  std::uint64_t last_tick = 0;
};

std::string to_string(Epoch::Cause cause);

struct LogEntry {
  enum class Kind : std::uint8_t { epoch, input, event, spawn, despawn, change };

  std::string world;
  std::uint64_t epoch = 0;
  std::uint64_t tick = 0;
  WallTime time = {};  ///< Of its commit.
  Kind kind = Kind::epoch;
  /// Who sent an input: "player ID", "admin", "world NAME" or "host". For what a tick did, all who sent it an
  /// input, which is nobody if the rules did it alone. An edit between ticks is by "host".
  std::vector<std::string> by = {};
  Entity entity = {};      ///< Null for a resource.
  std::string type = {};   ///< Or an epoch's cause.
  std::string field = {};  ///< Empty where a whole value came or went.
  /// As JSON, and empty where there is none. An input's or an event's value is `after`.
  std::string before = {};
  std::string after = {};
};

std::string to_string(LogEntry::Kind kind);

/// An entry must pass each part that is set.
struct LogFilter {
  std::optional<std::string> world = {};
  std::uint64_t first_tick = 0;
  std::uint64_t last_tick = ~std::uint64_t{0};
  std::optional<std::string> player = {};
  std::optional<Entity> entity = {};  ///< An input or an event passes if it refers to the entity.
  std::vector<LogEntry::Kind> kinds = {};
  std::optional<std::string> type = {};
  std::optional<std::string> field = {};  ///< A whole value that came or went passes too.
};

/// What came of running one epoch's inputs again.
struct Replay {
  struct Difference {
    std::uint64_t tick = 0;
    Entity entity = {};
    std::string type = {};
    std::string field = {};
    std::string logged = {};  ///< As JSON, and empty where there is none.
    std::string replayed = {};
    std::string error = {};  ///< Set if the tick failed, or the game cannot hold the logged world.
  };

  Epoch epoch;
  bool same_rules = true;  ///< By their fingerprints.
  std::optional<Difference> difference = {};
};

struct Verification {
  std::uint64_t worlds = 0;
  std::uint64_t snapshots = 0;
  std::uint64_t states = 0;
  std::vector<std::string> problems;
};

struct MigrationReport {
  std::vector<std::string> worlds;  ///< Those that other rules had stored.
  std::vector<MigrationChange> changes;
  std::size_t profiles = 0;  ///< How many saved profiles were moved.
};

/// Reads a store, also while another process keeps worlds in it, and never changes it. Each call sees the
/// store as of one commit. One thread at a time may use it. Every `Error` names the store and the cause.
class Archive {
 public:
  /// `location` is a SQLite file or a `postgres://` URL. Throws `Code::not_found` if there is no store.
  explicit Archive(const std::string& location);
  Archive(Archive&& other) noexcept;
  Archive& operator=(Archive&& other) noexcept;
  ~Archive();

  /// In order.
  std::vector<std::string> names();
  std::optional<std::string> setting(const std::string& key);
  std::vector<Epoch> epochs(const std::string& world);

  /// A kept state, in the types that it was stored with. It runs no game code.
  Snapshot read(const std::string& world, const When& when = {});
  /// In the game's types. A tick whose state was not kept is reached by replay, which needs the same rules.
  Snapshot read(const std::string& world, const When& when, const Game& game);

  /// World by world, oldest first.
  void log(const LogFilter& filter, FunctionRef<void(const LogEntry&)> visit);
  /// Runs each epoch, or just one, from its own start, and up to its first difference. Nothing is delivered.
  std::vector<Replay> replay(const std::string& world, const Game& game,
                             std::optional<std::uint64_t> epoch = {});
  /// Checks every checksum, rebuilds every state, and holds each against its hash and the snapshots.
  Verification verify();

  /// What `Store::migrate` would do. It throws what that would throw.
  MigrationReport plan_migration(const Game& game, DataLoss loss = DataLoss::refuse);
  /// Copies all of it, or nothing, to a place of either kind that holds no store.
  void copy_to(const std::string& location);

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace orrery
