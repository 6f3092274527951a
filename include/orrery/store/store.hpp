#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <orrery/core/world.hpp>

namespace orrery {

struct StoreOptions {
  /// Ticks between a world's exact snapshots. It bounds the log that a recovery reads.
  std::uint64_t snapshot_every = 1200;
  /// How many commits may wait for the disk before `commit` waits too. A crash can lose twice as many.
  std::size_t backlog = 4;
};

/// A world as it was last committed.
struct StoredWorld {
  Snapshot snapshot;  ///< `fork()` it, and `rename` the fork to the stored name.
  /// False after a crash, when the log leads past the last exact snapshot: side states then start cold.
  bool exact = true;
  std::uint64_t epoch = 1;  ///< The one that its next commit belongs to.
  /// For the user: damage that the recovery got round without loss.
  std::vector<std::string> warnings;
};

/// Keeps worlds, by `World::name`, across stops and crashes. One process at a time has a store open, and one
/// thread at a time uses this object. Every `Error` names the store, the cause and the remedy.
///
///     Store store{"game.db"};
///     std::optional<StoredWorld> stored = store.load("w0", game);
///     ...
///     store.commit(worlds);      // between ticks, as often as you like
///     store.checkpoint(worlds);  // at a clean stop
///     store.close();
class Store {
 public:
  /// `location` is the name of a SQLite file, which is made if it is missing. If this throws, nothing on disk
  /// has changed.
  explicit Store(const std::string& location, const StoreOptions& options = {});
  Store(Store&& other) noexcept;
  Store& operator=(Store&& other) noexcept;
  /// Finishes the commits that are waiting, but cannot report a failure: call `close`.
  ~Store();

  /// The stored worlds, in the order of their names.
  std::vector<std::string> names();
  /// Empty if there is no such world. Runs no game code and writes nothing. Throws `Code::bad_data` if damage
  /// hides the last committed state.
  std::optional<StoredWorld> load(const std::string& name, const Game& game);

  /// Notes that a program keeps about the whole store, such as what it was started with.
  std::optional<std::string> setting(const std::string& key);
  /// Written in one transaction with the next `commit` or `checkpoint`, or else by `flush` or `close`.
  void set_setting(const std::string& key, const std::string& value);

  /// Hands these worlds' states to the writer thread, which logs all or none of them. No world may be in a
  /// tick, and one that the store already holds must have been loaded first. Once a write has failed, this
  /// and every later call throws that failure, and the store stays at the commit before.
  void commit(std::span<const World* const> worlds);
  /// As `commit`, with an exact snapshot of each world, from which it resumes bit for bit.
  void checkpoint(std::span<const World* const> worlds);
  /// Says that this world has been moved to another game since it was loaded or committed, as by a
  /// `Migration`. Its next commit starts a new epoch, with an exact snapshot. It does nothing for a world
  /// that is not stored.
  void change_game(const std::string& name);
  /// Changes `StoreOptions::snapshot_every`.
  void set_snapshot_every(std::uint64_t ticks);
  /// Waits until everything handed over is durable.
  void flush();
  /// Flushes, and lets another process in. A store that was only read is left byte for byte as it was, and
  /// a new one that got nothing leaves no file.
  void close();

 private:
  class Session;
  Session& session();

  std::unique_ptr<Session> session_;
};

}  // namespace orrery
