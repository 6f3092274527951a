#include "server/edge/origins.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <cctype>

#include <orrery/core/error.hpp>

namespace orrery::server {
namespace {

/// As a browser writes it.
std::string canonical(std::string_view origin) {
  std::string text{origin};
  std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::tolower(letter); });
  if (text.ends_with('/')) text.pop_back();
  if ((text.starts_with("http:") && text.ends_with(":80")) ||
      (text.starts_with("https:") && text.ends_with(":443"))) {
    text.erase(text.rfind(':'));
  }
  return text;
}

bool names_loopback(std::string_view authority) {
  const std::string host{authority.ends_with(']') ? authority : authority.substr(0, authority.rfind(':'))};
  in_addr ip{};
  if (inet_pton(AF_INET, host.c_str(), &ip) == 1) return ntohl(ip.s_addr) >> 24U == IN_LOOPBACKNET;
  return host == "[::1]" || host == "localhost" || host.ends_with(".localhost");
}

}  // namespace

Origins::Origins(const std::vector<std::string>& listed, bool on_loopback) : on_loopback_(on_loopback) {
  for (const std::string& given : listed) {
    const std::string origin = canonical(given);
    const std::size_t scheme_end = origin.find("://");
    const bool well_formed = scheme_end != std::string::npos && scheme_end > 0 && !origin.starts_with("ws") &&
                             origin.find_first_of("/?#*@, ", scheme_end + 3) == std::string::npos;
    if (!well_formed && origin != "*" && origin != "null") {
      throw Error{
          Code::invalid_argument,
          "the origin '" + given +
              "' is not one that a browser sends. Write the page's scheme, host and port and no more, such "
              "as https://example.com or http://localhost:5173, or * for all"};
    }
    listed_.insert(origin);
  }
}

bool Origins::allow(std::string_view origin, std::string_view host) const {
  if (origin.empty() || listed_.contains("*")) return true;
  const std::string page = canonical(origin);
  if (listed_.contains(page)) return true;
  const std::string scheme = page.starts_with("https:") ? "https://" : "http://";
  if (page != canonical(scheme + std::string{host})) return false;
  // Any site can make its own name resolve to loopback.
  return !on_loopback_ || (page.starts_with(scheme) && names_loopback(page.substr(scheme.size())));
}

}  // namespace orrery::server
