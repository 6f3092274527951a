#pragma once

#include <orrery/store/store.hpp>

#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "cli/games.hpp"

namespace orrery::cli {

/// `--store`: the store, and the notes by which it knows its game again.
class Keeping {
 public:
  /// Refuses a store that was started another way, and migrates one whose rules have changed.
  Keeping(Host& host, const LoadedGame& game, const Arguments& arguments, const Console& console,
          std::function<bool(const World&)> is_idle);

  Store& store() { return store_; }
  /// Adds a world that the store lacks, unless another node has it.
  void start(const std::string& name, World&& world);
  /// The host's worlds have moved to the game's new version.
  void note_reload();

 private:
  void require_same_start() const;
  void migrate(const Console& console);

  Host& host_;
  const LoadedGame& game_;
  const Arguments& arguments_;
  std::string parameters_;  ///< As JSON.
  Store store_;
  bool is_new_;
};

DataLoss allowed_loss(const Arguments& arguments);

/// "2 worlds and 1 profile". Empty if nothing moved.
std::string moved_by(const MigrationReport& done);

}  // namespace orrery::cli
