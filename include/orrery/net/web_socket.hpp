#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include <orrery/core/bytes.hpp>
#include <orrery/net/address.hpp>

namespace orrery {

/// The client's end of a WebSocket that carries binary messages. It has no thread of its own: it reads, and
/// answers the server's pings, only inside its calls. A failure throws `Code::unavailable`.
class WebSocket {
 public:
  WebSocket(const Address& server, std::chrono::milliseconds timeout);
  WebSocket(WebSocket&&) noexcept;
  WebSocket& operator=(WebSocket&&) noexcept;
  ~WebSocket();

  void send(ByteView message, std::chrono::milliseconds timeout);
  /// The next message, good until the next call. Empty if none was complete in time.
  std::optional<ByteView> receive(std::chrono::milliseconds timeout);

 private:
  class Stream;
  std::unique_ptr<Stream> stream_;
};

}  // namespace orrery
