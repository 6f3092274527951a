#pragma once

/// HTTP and WebSocket for the server, behind a face that needs no Beast.

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include <orrery/net/address.hpp>
#include <orrery/net/feed.hpp>

namespace orrery {

/// The far end of a WebSocket. No call waits for it.
class Peer {
 public:
  virtual ~Peer() = default;

  /// False once it is lost or `close` was called. Messages are then dropped.
  virtual bool open() const = 0;
  virtual void send(SharedMessage message) = 0;
  /// Ends the connection after what is queued, or after a few seconds.
  virtual void close() = 0;

  /// The memory of the messages behind the one that is being written.
  virtual std::size_t waiting_bytes() const = 0;
  virtual bool all_written() const = 0;
};

struct Page {
  unsigned status = 200;
  std::string body;
  std::string content_type = "text/plain; charset=utf-8";
};

class Listener {
 public:
  using Clock = std::chrono::steady_clock;

  /// These run inside `serve_until` and `close`.
  struct Handlers {
    std::function<Page(std::string_view path)> page;
    std::function<void(const std::shared_ptr<Peer>&, ByteView message, bool first)> message;
  };

  Listener(const Address& address, std::chrono::milliseconds handshake_timeout, Handlers handlers);
  /// Every `Peer` must have been let go.
  ~Listener();

  const Address& address() const;
  void serve_until(Clock::time_point deadline);
  /// Takes no more connections, and serves those that are closing until they end or the deadline comes.
  void close(Clock::time_point deadline);

 private:
  class Sockets;
  std::unique_ptr<Sockets> sockets_;
};

}  // namespace orrery
