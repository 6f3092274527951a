#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <orrery/host/host.hpp>

#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "cli/games.hpp"
#include "cli/keeping.hpp"

namespace orrery::cli {

/// The worlds of one `run`, `serve` or `view`, and their store.
class Session {
 public:
  /// Checks `--set`. It opens nothing and makes no world.
  Session(LoadedGame game, const Arguments& arguments);

  /// Resumes the worlds that the store holds, and starts the others.
  /// `is_idle` is for `--unload-after`.
  void open(const Console& console, std::function<bool(const World&)> is_idle = {});
  /// Moves all the worlds to this game, or throws and moves none. Those that could not start try again.
  void reload(const Game& game, const Console& console);
  /// For a loop that may go on without stepping the worlds.
  void poll_store();
  /// Saves exact snapshots and closes the store.
  void close();

  const Game& game() const { return game_.game; }
  Host& host() { return host_; }
  /// Null if there is none.
  Store* store() { return keeping_ ? &keeping_->store() : nullptr; }
  /// False if every world that was asked for failed to start.
  bool has_started() const { return failed_starts_.size() < arguments_.worlds; }
  /// Whether a loaded world was not asked for, as one that rules made.
  bool goes_along(const std::string& name) const;
  /// For each world asked for, in order, and then those that rules made. One that could not start is empty.
  std::vector<Snapshot> snapshots() const;
  /// Adds the worlds, with as much of their costs as will be shown.
  void report_worlds(Report& report) const;
  /// What became of the store, for people.
  std::string store_summary() const;

 private:
  std::string world_name(std::uint64_t number) const;
  /// In the order of `snapshots`.
  std::vector<std::string> names() const;
  void start_world(std::uint64_t number);
  void show_failed_starts(const Console& console) const;

  LoadedGame game_;
  const Arguments& arguments_;
  Host host_;
  std::optional<Keeping> keeping_;
  std::map<std::string, std::string> failed_starts_;
  std::uint64_t resumed_ = 0;
};

}  // namespace orrery::cli
