#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include <orrery/core/bytes.hpp>

namespace orrery::net {

class Link;

/// Either end of a WebSocket, over a `Link`. No call waits, or calls its owner before it returns.
class Channel {
 public:
  /// Hears one of these for the handshake, and one for each `read`.
  class Owner {
   public:
    virtual void opened() = 0;
    /// Good until the next `read`.
    virtual void received(ByteView message) = 0;
    virtual void met_too_large() = 0;
    virtual void ended(const std::string& cause) = 0;

   protected:
    ~Owner() = default;
  };
  enum class Closing : std::uint16_t { normal = 1000, too_large = 1009 };

  Channel(std::shared_ptr<Link> link, Owner& owner, std::size_t max_message_bytes);
  /// The owner hears nothing more.
  ~Channel();
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  /// Answers a request to upgrade, which had this Sec-WebSocket-Key.
  void accept(const std::string& key);
  void request(const std::string& host);
  /// Answers pings meanwhile.
  void read();

  /// These three wait for the end of the handshake.
  void send(ByteView message);
  void ping();
  /// Finishes the link.
  void close(Closing code);
  std::size_t waiting_bytes() const;

 private:
  class Frames;
  std::shared_ptr<Frames> frames_;
};

}  // namespace orrery::net
