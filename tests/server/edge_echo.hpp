#pragma once

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <chrono>
#include <future>
#include <stdexcept>
#include <string>
#include <vector>

#include "net/web_socket.hpp"
#include "server/edge/listener.hpp"

namespace orrery::test::edge {

inline constexpr std::chrono::seconds patience{30};

inline ByteView bytes_of(std::string_view text) { return std::as_bytes(std::span{text}); }
inline std::string text_of(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}
inline std::string next_text(WebSocket& socket) { return text_of(socket.receive(patience).value()); }

inline ServerOptions on_any_port() { return {.listen = {"127.0.0.1", 0}}; }

/// A listener that returns each message, and describes each request. "close" and "throw" make it do that.
class Echo {
 public:
  explicit Echo(const ServerOptions& options = on_any_port(),
                std::chrono::milliseconds silence = std::chrono::seconds{60})
      : listener(options, server::Log{[this](std::string_view line) { log += line; }},
                 {describe, [this](const auto& peer, ByteView first) { greet(peer, first); }}, silence) {}

  void serve_until(const auto& condition) {
    const auto deadline = server::Listener::Clock::now() + patience;
    while (!condition()) {
      if (server::Listener::Clock::now() > deadline) throw std::runtime_error{"it did not happen"};
      listener.serve_until(server::Listener::Clock::now() + std::chrono::milliseconds{2});
    }
  }

  /// Serves on this thread while a client works on another.
  auto serving(const auto& client) {
    auto result = std::async(std::launch::async, client);
    serve_until([&] { return result.wait_for(std::chrono::seconds{0}) == std::future_status::ready; });
    return result.get();
  }

  WebSocket join(const std::filesystem::path& ca_file = {}) {
    return serving([&] {
      WebSocket socket{listener.address(), patience, ca_file};
      socket.send(bytes_of("hello"), patience);
      if (next_text(socket) != "hello") throw std::runtime_error{"it was refused"};
      return socket;
    });
  }

  std::uint16_t port() const { return listener.address().port; }

  std::string log;
  int lost = 0;
  server::Listener listener;
  std::vector<std::shared_ptr<server::Peer>> peers;

 private:
  static server::Page describe(const server::Request& request) {
    if (request.path == "/throw") throw std::runtime_error{"a page's fault"};
    if (request.path == "/large") return {200, std::string(std::size_t{64} << 20U, 'x')};
    std::string text = request.method + " " + request.path;
    for (const auto& [name, value] : request.query) text += " [" + name + "=" + value + "]";
    return {
        200, text + " <" + request.bearer + "> " + request.body, "text/plain", {{"X-Path", request.path}}};
  }

  void greet(const std::shared_ptr<server::Peer>& peer, ByteView first) {
    peers.push_back(peer);
    const auto answer = [peer](ByteView message) {
      if (text_of(message) == "throw") throw std::runtime_error{"a handler's fault"};
      peer->send(message);
      if (text_of(message) == "close") peer->close();
    };
    peer->listen({answer, [this] { ++lost; }});
    answer(first);
  }
};

/// A TCP connection to loopback that sends whatever it is told.
class RawSocket {
 public:
  explicit RawSocket(std::uint16_t port) {
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
    const timeval timeout{patience.count(), 0};
    setsockopt(descriptor_, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    if (connect(descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
      close(descriptor_);
      throw std::runtime_error{"cannot connect"};
    }
  }
  ~RawSocket() { close(descriptor_); }
  RawSocket(const RawSocket&) = delete;
  RawSocket& operator=(const RawSocket&) = delete;

  bool send(std::string_view bytes) const {
    return ::send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL) > 0;
  }
  void hang_up() const { shutdown(descriptor_, SHUT_WR); }

  /// Up to the end of the connection, or until `marker` has come.
  std::string read(std::string_view marker = {}) const {
    std::string text;
    char part[4096];
    while (marker.empty() || text.find(marker) == std::string::npos) {
      const ssize_t size = recv(descriptor_, part, sizeof part, 0);
      if (size <= 0) break;
      text.append(part, size);
    }
    return text;
  }

 private:
  int descriptor_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
};

inline std::string upgrade_request(const std::string& headers = "Host: localhost\r\n") {
  return "GET / HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
         "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n" +
         headers + "\r\n";
}

/// A client's short frame, with a mask of zeros.
inline std::string frame(const std::string& payload, char first_byte = '\x82') {
  return std::string{first_byte, static_cast<char>(0x80U | payload.size()), 0, 0, 0, 0} + payload;
}

}  // namespace orrery::test::edge
