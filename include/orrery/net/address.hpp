#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace orrery {

/// Where a server listens. The default is reachable from this machine alone.
struct Address {
  std::string host = "127.0.0.1";
  std::uint16_t port = 7477;
  bool tls = false;

  friend bool operator==(const Address&, const Address&) = default;
};

/// Reads "HOST:PORT" or "[IPv6]:PORT". After "ws://", "wss://", "http://" or "https://" the port may be left
/// out for the scheme's own. Throws `Code::invalid_argument`.
Address parse_address(std::string_view text);
/// "127.0.0.1:7477" or "[::1]:7477".
std::string to_string(const Address& address);
/// "ws://127.0.0.1:7477" or "wss://[::1]:7477".
std::string to_url(const Address& address);

}  // namespace orrery
