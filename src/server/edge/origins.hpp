#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace orrery::server {

/// Which pages may open a WebSocket.
class Origins {
 public:
  /// Throws `Code::invalid_argument` for one that no browser would send.
  Origins(const std::vector<std::string>& listed, bool on_loopback);

  /// Takes the headers Origin, empty if there is none, and Host.
  bool allow(std::string_view origin, std::string_view host) const;

 private:
  std::set<std::string> listed_;
  bool on_loopback_;
};

}  // namespace orrery::server
