#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <orrery/host/host.hpp>
#include <orrery/store/store.hpp>

#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "cli/games.hpp"

namespace orrery::cli {

/// The worlds of one `run`, `serve` or `view`, and their store. Nothing is written before the first
/// `commit_if_due`.
class Session {
 public:
  /// Checks `--set`. It opens nothing and makes no world.
  Session(const LoadedGame& game, const Arguments& arguments);

  /// Resumes the worlds that the store holds, and starts the others.
  void open(const Console& console);
  /// Commits, if the last commit is long enough ago. Call it between ticks.
  void commit_if_due();
  /// Saves exact snapshots and closes the store.
  void close();

  Host& host() { return host_; }
  /// Those that started.
  std::vector<const World*> world_list() const;
  /// For each world asked for, in order. One that could not start is empty.
  std::vector<Snapshot> snapshots() const;
  /// Adds the worlds, with as much of their costs as will be shown.
  void report_worlds(Report& report) const;
  /// What became of the store, for people.
  std::string store_summary() const;

 private:
  using Clock = std::chrono::steady_clock;

  void require_same_start();
  void start_world(std::uint64_t number);
  void add_world(const std::string& name, World world);

  const LoadedGame& game_;
  const Arguments& arguments_;
  std::string parameters_;  ///< As JSON, defaults included.
  Host host_;
  std::optional<Store> store_;
  std::map<std::string, std::string> failed_starts_;
  std::uint64_t resumed_ = 0;
  Clock::time_point last_commit_;
};

}  // namespace orrery::cli
