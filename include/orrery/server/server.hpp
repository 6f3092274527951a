#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include <orrery/host/host.hpp>
#include <orrery/net/address.hpp>

namespace orrery {

struct ServerOptions {
  /// An IP address or "localhost". Port 0 takes any free port.
  Address listen = {};
  std::size_t max_clients = 1000;
  /// Once this much waits for a client it gets no more deltas, and a new baseline when it has caught up.
  std::size_t max_queued_bytes = std::size_t{1} << 20U;
  /// From connecting to the hello, or to the end of an HTTP answer.
  std::chrono::milliseconds handshake_timeout = std::chrono::seconds{10};
};

/// Steps a host's worlds in real time and sends them to clients. It also answers `/healthz` and `/metrics`.
///
/// It has no thread of its own. Sockets are served between ticks, on the calling thread, and never waited
/// for; ticks and encoding use the host's threads. One thread at a time may use a server and its host.
class Server {
 public:
  /// Starts listening. Throws `Code::invalid_argument` for a host name and `Code::unavailable` for an address
  /// that cannot be had. `host` must outlive the server, and may gain and lose worlds between ticks.
  explicit Server(Host& host, const ServerOptions& options = {});
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  /// With the real port.
  const Address& address() const;
  /// Whether some client has joined this world.
  bool has_clients(const std::string& world) const;

  /// Ticks each world at its own pace, and then calls `close`. `keep_going` is asked before each
  /// `Host::advance` and at least 20 times a second between them. `after_tick` gets the new failures.
  void run(FunctionRef<bool()> keep_going, FunctionRef<void(std::span<const Failure>)> after_tick);

  // The parts of `run`, for a loop of your own

  /// Steps each running world once, and queues the updates. Returns the new failures.
  std::vector<Failure> tick();
  /// Serves the sockets until `deadline`. If that has passed, it does briefly what needs no waiting.
  void serve_until(std::chrono::steady_clock::time_point deadline);
  /// Stops listening, tells the clients, and gives them up to a second to take what is queued.
  void close();

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace orrery
