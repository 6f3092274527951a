#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <orrery/host/host.hpp>
#include <orrery/store/archive.hpp>

namespace orrery {

class Store;

namespace store {
class Commons;
class Parts;
Commons& commons_of(Store& store);
}  // namespace store

struct NodeOptions {
  /// From the death or the freezing of this node until its worlds run on the others.
  Seconds takeover{10};
};

struct StoreOptions {
  /// The longest that a change waits for its commit to begin, while the host is being stepped or run.
  Seconds commit_every{0.05};
  /// Ticks between the states that are kept. So is each at a commit, and before and after an input or an
  /// edit.
  std::uint32_t keep_every = 1;
  /// Ticks between a world's exact snapshots, which bounds the log that a recovery reads. The default is the
  /// game's `Rates::snapshot`, or else 1,200.
  std::optional<std::uint64_t> snapshot_every = {};
  /// History older than this is deleted. The default keeps all.
  std::optional<Seconds> keep_for = {};

  /// How many commits may wait for the database. Then the worlds wait too.
  std::size_t backlog = 20;
  /// How long `flush` and `close` wait for a database that fails, and how long one may be silent before it
  /// counts as failing.
  Seconds patience{30};

  /// Unloads a world that has been idle this long, and has had no input. The default never does.
  std::optional<Seconds> unload_after = {};
  /// The default is whether it sleeps. A paused or failed world is never idle, nor one that waits for work.
  std::function<bool(const World&)> is_idle = {};

  /// For a world that is loaded, by its name. The defaults are the store's game, and `WorldSettings{}` with
  /// no template.
  std::function<Game(const std::string&)> game_of = {};
  std::function<WorldSettings(const std::string&)> settings_of = {};
  DataLoss loss = DataLoss::refuse;

  /// Is told, on the host's thread, of what has no caller to go to: a database that fails or is back, damage,
  /// and what a load has migrated. The default writes to standard error.
  std::function<void(const std::string&)> on_notice = {};

  /// Shares a Postgres store with other processes, each a node that has some of the worlds. SQLite ignores
  /// it.
  std::optional<NodeOptions> node = {};
};

struct StoredWorld {
  std::string name;
  bool made_by_rules = false;
  bool recovered = false;  ///< It was rebuilt from the log when the store was opened.
};

/// Keeps a host's worlds across stops and crashes. It commits by itself, off the tick threads, and loads a
/// stored world when the host is asked for it. One process at a time has a store open, unless all are nodes.
/// Use it on the host's thread, between ticks. Every `Error` names the store, the cause and the remedy.
///
///     Host host;
///     Store store{"game.db", host, game};
///     if (!host.load("lobby")) host.create("lobby", game);
///     ...
///     store.close();
class Store {
 public:
  /// `location` is a SQLite file, which is made if it is missing, or a `postgres://` URL. Worlds that a crash
  /// left are recovered, which runs no game code. A store that is refused is left untouched.
  Store(const std::string& location, Host& host, const Game& game, StoreOptions options = {});
  /// Closes, but can only tell `on_notice` of a failure.
  ~Store();
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;

  /// Loaded or not, in the order of their names.
  std::vector<StoredWorld> worlds() const;
  /// For the worlds that are loaded from now on, as after `Host::reload`.
  void set_game(const Game& game);

  /// The world's tick in the last commit that has reached the disk. Nothing if it is in none.
  std::optional<std::uint64_t> durable_tick(const std::string& world) const;
  /// The age of the oldest change that is not yet durable.
  Seconds lag() const;
  /// Commits now, and waits. False if the time ran out. The world must have reached the tick.
  bool wait_until_durable(const std::string& world, std::uint64_t tick, Seconds timeout);
  /// Commits now, and waits until all is durable: states, and the inputs, messages and alarms that wait.
  void flush();
  /// For a loop that is not stepping the host, which otherwise sees to commits, waking and unloading.
  void poll();

  /// Notes that a program keeps about the whole store. One that is set goes with the next commit.
  std::optional<std::string> setting(const std::string& key) const;
  void set_setting(const std::string& key, const std::string& value);

  // Each of these is durable when it returns.

  /// Deletes a world and all its history, and removes it from the host.
  void erase(const std::string& world);
  /// Starts an epoch from an earlier state, and keeps the old history. With `as` the branch is a new world,
  /// and the original goes on. A loaded world is loaded anew, and the inputs that wait for it are dropped.
  void rewind(const std::string& world, const When& when, const std::optional<std::string>& as = {});
  /// Moves every world that is not loaded to its game, in one transaction, as loading each would. A
  /// node moves none, since worlds migrate as they are loaded, but throws if one could not be moved.
  MigrationReport migrate();

  /// Writes exact snapshots, flushes, and lets another process in. The host keeps its worlds. If it throws,
  /// the store stays open. The other nodes take up the worlds that a node had loaded.
  void close();

 private:
  friend class store::Parts;
  friend store::Commons& store::commons_of(Store& store);
  store::Parts& parts() const;

  std::unique_ptr<store::Parts> parts_;
};

}  // namespace orrery
