#pragma once

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <system_error>

namespace orrery::test {

/// Sends `request` to a port on loopback, and returns all that comes back until the server hangs up.
inline std::string ask(std::uint16_t port, std::string_view request) {
  const int link = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
  if (connect(link, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    const int cause = errno;
    close(link);
    throw std::system_error{cause, std::generic_category(), "connect"};
  }
  send(link, request.data(), request.size(), MSG_NOSIGNAL);
  std::string answer;
  char part[4096];
  for (ssize_t size = 0; (size = read(link, part, sizeof part)) > 0;) answer.append(part, size);
  close(link);
  return answer;
}

inline std::string http_get(std::uint16_t port, const std::string& path) {
  return ask(port, "GET " + path + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n");
}

}  // namespace orrery::test
