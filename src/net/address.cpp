#include <orrery/net/address.hpp>

#include <algorithm>
#include <charconv>

#include <orrery/core/error.hpp>

namespace orrery {

Address parse_address(std::string_view text) {
  const auto refuse = [text](const std::string& why) {
    return Error{Code::invalid_argument, "the address '" + std::string{text} + "' " + why +
                                             ". Write HOST:PORT, such as 127.0.0.1:7477 or [::1]:7477"};
  };
  Address address;
  const std::size_t scheme_end = text.find("://");
  const bool has_scheme = scheme_end != std::string_view::npos;
  if (has_scheme) {
    const std::string_view scheme = text.substr(0, scheme_end);
    address.tls = scheme == "wss" || scheme == "https";
    if (!address.tls && scheme != "ws" && scheme != "http") {
      throw refuse("has a scheme other than ws://, wss://, http:// or https://");
    }
    address.port = address.tls ? 443 : 80;
    text.remove_prefix(scheme_end + 3);
  }
  if (text.ends_with('/')) text.remove_suffix(1);
  if (text.find_first_of("/?#@") != std::string_view::npos) throw refuse("has more than a host and a port");

  const std::size_t colon = text.ends_with(']') ? std::string_view::npos : text.rfind(':');
  if (colon == std::string_view::npos && !has_scheme) throw refuse("has no port");
  std::string_view host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) {
    host = host.substr(1, host.size() - 2);
  } else if (host.find(':') != std::string_view::npos) {
    throw refuse("has more than one colon outside brackets");
  }
  if (host.empty()) throw refuse("has no host");
  if (std::ranges::any_of(host, [](unsigned char letter) { return letter <= ' ' || letter > '~'; })) {
    throw refuse("has a host with a space, or a character that is not printable ASCII");
  }
  address.host = host;
  if (colon == std::string_view::npos) return address;

  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data() + colon + 1, last, address.port);
  if (error != std::errc{} || end != last) throw refuse("has a port that is not a number from 0 to 65535");
  return address;
}

std::string to_string(const Address& address) {
  const bool needs_brackets = address.host.find(':') != std::string::npos;
  return (needs_brackets ? "[" + address.host + "]" : address.host) + ":" + std::to_string(address.port);
}

std::string to_url(const Address& address) { return (address.tls ? "wss://" : "ws://") + to_string(address); }

}  // namespace orrery
