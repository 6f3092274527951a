#pragma once

#include <chrono>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <orrery/host/host.hpp>
#include <orrery/server/options.hpp>

namespace orrery {

class Store;

/// Steps a host's worlds in real time, and serves each as a room. See docs/deployment.md.
///
/// It has no thread of its own. Sockets are served between ticks, on the calling thread, and never waited
/// for. One thread at a time may use a server and its host.
class Server {
 public:
  /// Starts listening. Clients make rooms of `game`. Throws `Code::invalid_argument` for a wrong option and
  /// `Code::unavailable` for an address that cannot be had. `host` must outlive the server, and may gain and
  /// lose worlds between ticks.
  Server(Host& host, const Game& game, const ServerOptions& options = {});
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  /// Keeps rooms, sessions and profiles in the host's store, and loads the rooms that were running. If the
  /// store is a node, so is the server. Call it before serving, and close the server before the store.
  void use_store(Store& store);
  /// For the rooms that are made from now on, as after `Host::reload`.
  void set_game(const Game& game);

  /// With the real port.
  const Address& address() const;
  /// Whether some client is in this world.
  bool has_clients(const std::string& world) const;

  /// Ticks each world at its own pace, and then calls `close`, also if it throws. `keep_going` is asked
  /// before each `Host::advance` and at least 20 times a second. `after_tick` gets the new failures.
  void run(FunctionRef<bool()> keep_going, FunctionRef<void(std::span<const Failure>)> after_tick);

  // The parts of `run`, for a loop of your own

  /// Steps each running world once, and queues the updates. Returns the new failures.
  std::vector<Failure> tick();
  /// Serves the sockets until `deadline`. If that has passed, it does briefly what needs no waiting.
  void serve_until(std::chrono::steady_clock::time_point deadline);
  /// Stops listening, tells the clients to resume, and gives them up to a second to take what is queued.
  void close();

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace orrery
