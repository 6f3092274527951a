#pragma once

/// HTTP and WebSocket for the server, behind a face that needs no Beast.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <orrery/core/bytes.hpp>
#include <orrery/net/address.hpp>
#include <orrery/server/options.hpp>

#include "server/edge/log.hpp"

namespace orrery::server {

/// The far end of a WebSocket. No call waits for it, or calls a handler.
class Peer {
 public:
  struct Handlers {
    std::function<void(ByteView message)> message;
    /// Once, if the connection ends by anything but `close`. No handler is called after either.
    std::function<void()> lost;
  };
  virtual ~Peer() = default;
  /// Also from inside a handler.
  virtual void listen(Handlers handlers) = 0;
  virtual bool open() const = 0;
  /// Copies it, for the next `serve_until` to write. It is dropped once the peer is not open.
  virtual void send(ByteView message) = 0;
  /// Ends the connection after what is queued, or after a few seconds.
  virtual void close() = 0;
  /// The memory of what the system has not yet taken.
  virtual std::size_t waiting_bytes() const = 0;
  /// "203.0.113.7:50112", for logs.
  virtual const std::string& address() const = 0;
};

struct Request {
  std::string method;  ///< HEAD comes as GET.
  std::string path;    ///< Decoded.
  std::map<std::string, std::string> query;
  std::string bearer;  ///< From the Authorization header.
  std::string body;
};

struct Page {
  unsigned status = 200;
  std::string body;
  std::string content_type = "text/plain; charset=utf-8";
  std::vector<std::pair<std::string, std::string>> headers = {};
};

class Listener {
 public:
  using Clock = std::chrono::steady_clock;
  /// These run inside `serve_until` and `close`. What one throws ends that connection alone.
  struct Handlers {
    std::function<Page(const Request&)> page;
    /// With its first message, once origin and limits have let it in.
    std::function<void(const std::shared_ptr<Peer>&, ByteView first)> greeted;
  };
  /// A peer is pinged after a third of `silence`, and dropped after all of it.
  Listener(const ServerOptions& options, const Log& log, Handlers handlers,
           std::chrono::milliseconds silence = std::chrono::seconds{60});
  /// Every `Peer` must have been let go.
  ~Listener();

  const Address& address() const;
  /// What another node gives to `dial`: the advertised address and, with TLS, what identifies the
  /// certificate.
  std::string contact() const;
  /// A connection to another node. It is open at once, and what is sent waits until it is made.
  /// Throws `Code::invalid_argument` for text that is no contact.
  std::shared_ptr<Peer> dial(const std::string& contact);
  /// Returns early after `wake`, and once it has called a handler and nothing more is ready. Above 2,000
  /// messages a second it lets them gather for up to 50 ms, or until the deadline.
  void serve_until(Clock::time_point deadline);
  /// From any thread.
  void wake();
  /// The WebSockets that were let in and are still open.
  std::size_t connections() const;
  /// By limit or origin.
  std::uint64_t refused() const;
  /// Takes no more connections, and serves those that are closing until they end or the deadline comes.
  void close(Clock::time_point deadline);

 private:
  class Sockets;
  std::unique_ptr<Sockets> sockets_;
};

}  // namespace orrery::server
