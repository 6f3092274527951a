#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>

#include <orrery/core/bytes.hpp>
#include <orrery/net/address.hpp>

namespace orrery {

/// The client's end of a WebSocket that carries binary messages. It has no thread of its own: it reads, and
/// answers the server's pings, only inside its calls. A failure throws `Code::unavailable`.
class WebSocket {
 public:
  /// With TLS, the server's certificate must be for its host, and come from an authority in `ca_file` (PEM)
  /// or, without one, from one that the system trusts.
  WebSocket(const Address& server, std::chrono::milliseconds timeout,
            const std::filesystem::path& ca_file = {});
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
