#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include <orrery/core/error.hpp>
#include <orrery/net/mirror.hpp>
#include <orrery/net/web_socket.hpp>

namespace orrery {

/// The server ended the connection, and said why.
class Disconnected : public Error {
 public:
  explicit Disconnected(const protocol::Goodbye& goodbye)
      : Error(Code::unavailable, goodbye.text), reason_(goodbye.reason) {}
  protocol::Reason reason() const noexcept { return reason_; }

 private:
  protocol::Reason reason_;
};

struct ClientOptions {
  /// Such as `game.replicated()`. Joining then fails by name if the server's differ. See `Mirror`.
  std::vector<const Type*> components = {};
  /// For each step of joining.
  std::chrono::milliseconds timeout = std::chrono::seconds{10};
};

/// Mirrors one world of a server. One thread at a time may use a client.
///
///     Client client{parse_address("127.0.0.1:7477"), "w0"};
///     while (client.update(1s)) client.world().each([](const Transform& transform) { ... });
///
/// The constructor and `update` throw `Disconnected` with the server's reason, `Code::unavailable` when the
/// connection is lost without one, and `Code::bad_data` when the mirror differs from the server's view.
class Client {
 public:
  /// Returns once the mirror holds the baseline.
  Client(const Address& server, const std::string& world, const ClientOptions& options = {});

  /// Applies the next update. False if none came in time; with no timeout it does not wait.
  /// A server drops a client that has not called this for a minute.
  bool update(std::chrono::milliseconds timeout = {});

  const Mirror& mirror() const { return *mirror_; }
  const World& world() const { return mirror_->world(); }
  std::uint64_t tick() const { return mirror_->tick(); }
  /// The server's ticks a second.
  double tick_rate() const { return tick_rate_; }

 private:
  std::optional<ByteView> receive(std::chrono::milliseconds timeout);

  WebSocket socket_;
  std::optional<Mirror> mirror_;
  std::optional<protocol::Goodbye> goodbye_;
  double tick_rate_ = 0;
};

}  // namespace orrery
