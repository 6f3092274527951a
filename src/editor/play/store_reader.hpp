#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include <orrery/store/archive.hpp>

namespace orrery::editor {

/// The states of a world's epochs, end to end, so that one number names any of them.
std::uint64_t count_places(std::span<const Epoch> epochs);
/// The last, for a place past the end. There must be an epoch.
When when_at(std::span<const Epoch> epochs, std::uint64_t place);
std::uint64_t place_of(std::span<const Epoch> epochs, const When& when);

/// Also of a location that is only partly typed.
bool may_hold_password(const std::string& location);

/// What a `StoreReader` has found so far.
struct StoreView {
  std::vector<std::string> worlds = {};
  std::string world = {};
  std::vector<Epoch> epochs = {};
  When when = {};  ///< Of `state`.
  /// In the types that it was stored with, where the editor's game cannot hold it.
  std::optional<Snapshot> state = {};
  std::string error = {};  ///< Of the last request, which has left `state` as it was.
  bool is_busy = true;
};

/// Reads a store on a thread of its own, and never changes it. Only the destructor waits, and only while the
/// reader is busy.
class StoreReader {
 public:
  /// `location` is a SQLite file or a `postgres://` URL. It asks for the last state of the first world.
  StoreReader(std::string location, const Game& game);

  /// The location without any password.
  const std::string& name() const { return name_; }
  StoreView view() const;

  /// Takes the place of any request that has not begun. `game` replays to a tick whose state was not kept. A
  /// request for the last state also looks for what has been stored since.
  void ask(std::string world, When when, const Game& game);

 private:
  struct Request {
    std::string world;
    When when;
    Game game;
  };

  void serve(const std::stop_token& stop);
  void answer(const Request& request, StoreView& view);
  Snapshot read(const Request& request, const std::string& world, const When& when);

  const std::string location_;
  const std::string name_;
  std::optional<Archive> archive_;  ///< For the thread alone.

  mutable std::mutex mutex_;
  std::condition_variable_any asked_;
  std::optional<Request> request_;
  StoreView view_;
  std::jthread thread_;
};

}  // namespace orrery::editor
