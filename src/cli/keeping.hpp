#pragma once

#include <optional>
#include <string>
#include <vector>

#include <orrery/host/host.hpp>
#include <orrery/store/store.hpp>

#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "cli/games.hpp"

namespace orrery::cli {

/// `--store`: the store, and the notes by which it knows its game and its worlds again.
class Keeping {
 public:
  /// Refuses a store that was started another way. `game` may be replaced later: see `note_reload`.
  Keeping(const LoadedGame& game, const Arguments& arguments, const Console& console);

  /// Nothing if the store lacks it. One that was stored under another script is migrated.
  std::optional<World> load(const std::string& name);
  bool was_made_by_rules(const std::string& name);
  /// Of the worlds that the store held when it was opened, in order.
  const std::vector<std::string>& first_names() const { return first_names_; }
  /// Says what the loads have met.
  void finish_loading();

  /// The host's worlds have moved to the game's new version.
  void note_reload(const Host& host);
  /// The host may gain worlds between these calls, but not lose any.
  void commit(Host& host);
  void close(Host& host);

 private:
  void require_same_start();
  /// Sets the notes that go with the host's next commit.
  std::vector<const World*> prepare(const Host& host);

  const LoadedGame& game_;
  const Arguments& arguments_;
  const Console& console_;
  std::string parameters_;  ///< As JSON.
  std::string rules_;
  Store store_;
  std::vector<std::string> first_names_;
  bool is_new_;
  std::optional<Migration> migration_;
  std::uint64_t migrated_ = 0;
  std::uint64_t inexact_ = 0;
  std::size_t noted_ = 0;  ///< How many of the host's worlds have their notes.
};

/// Calls `migrate`, and adds to an error about lost data that `--drop-data` allows that.
void offering_to_drop_data(const Arguments& arguments, FunctionRef<void(DataLoss)> migrate);

}  // namespace orrery::cli
