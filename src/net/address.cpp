#include <orrery/net/address.hpp>

#include <charconv>

#include <orrery/core/error.hpp>

namespace orrery {

Address parse_address(std::string_view text) {
  const auto refuse = [text](const std::string& why) {
    return Error{Code::invalid_argument, "the address '" + std::string{text} + "' " + why +
                                             ". Write HOST:PORT, such as 127.0.0.1:7477 or [::1]:7477"};
  };
  constexpr std::string_view scheme = "ws://";
  if (text.starts_with(scheme)) text.remove_prefix(scheme.size());
  if (text.ends_with('/')) text.remove_suffix(1);
  if (text.find("://") != std::string_view::npos) throw refuse("has a scheme other than ws://");

  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos || text.ends_with(']')) throw refuse("has no port");
  std::string_view host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) {
    host = host.substr(1, host.size() - 2);
  } else if (host.find(':') != std::string_view::npos) {
    throw refuse("has more than one colon outside brackets");
  }
  if (host.empty()) throw refuse("has no host");

  Address address{std::string{host}};
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data() + colon + 1, last, address.port);
  if (error != std::errc{} || end != last) throw refuse("has a port that is not a number from 0 to 65535");
  return address;
}

std::string to_string(const Address& address) {
  const bool needs_brackets = address.host.find(':') != std::string::npos;
  return (needs_brackets ? "[" + address.host + "]" : address.host) + ":" + std::to_string(address.port);
}

}  // namespace orrery
