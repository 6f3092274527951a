#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <future>

#include <orrery/net/client.hpp>
#include <orrery/server/server.hpp>

#include "net/messages.hpp"
#include "net/web_socket.hpp"
#include "server/ledger_game.hpp"
#include "server/plain_socket.hpp"

namespace orrery::test {

using namespace std::chrono_literals;
using protocol::Reason;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using testing::ThrowsMessage;
using Want = Join::Want;

/// Only a broken test waits this long.
inline constexpr std::chrono::milliseconds patience = 60s;

inline auto is_dismissed(Reason reason, const std::string& text) {
  return testing::Throws<Disconnected>(AllOf(testing::Property(&Disconnected::reason, reason),
                                             testing::Property(&Disconnected::what, HasSubstr(text))));
}

inline Join named(const std::string& room, const std::string& token = {}) {
  return {.want = Want::named, .room = room, .token = token};
}
inline Join watching(const std::string& room) {
  return {.want = Want::named, .room = room, .spectates = true};
}
inline Join resuming(const std::string& session) { return {.want = Want::resume, .token = session}; }

/// A server on a free loopback port, on the test's own thread.
class Serving : public testing::Test {
 protected:
  void listen(const Game& game, ServerOptions options = {}) {
    options.listen = {"127.0.0.1", 0};
    options.log = [this](std::string_view line) { log += std::string{line} + "\n"; };
    server.emplace(host, game, options);
  }

  void turn() {
    if (ticks_by_itself) server->tick();
    server->serve_until(std::chrono::steady_clock::now() + 1ms);
  }
  /// Serves while another thread does a client's work.
  template <class F>
  auto meanwhile(F work) {
    auto result = std::async(std::launch::async, work);
    while (result.wait_for(0s) != std::future_status::ready) turn();
    return result.get();
  }
  /// Serves until `is_done`, which is asked on this thread.
  template <class F>
  void serve_until(F is_done) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (!is_done()) {
      ASSERT_LT(std::chrono::steady_clock::now(), deadline);
      turn();
    }
  }
  /// Applies updates until `is_done`.
  template <class F>
  void follow(Client& client, F is_done) {
    serve_until([&] {
      while (!is_done() && client.update()) {
      }
      return is_done();
    });
  }
  void follow_to_the_end(Client& client) {
    follow(client, [] { return false; });
  }
  void update(Client& client) {
    serve_until([&] { return client.update(); });
  }
  void settle(Client& client, std::uint64_t input) {
    follow(client, [&] { return client.progress().durable >= input; });
  }
  void leave(Client& client) {
    meanwhile([&] { client.leave(); });
  }

  Client join(const Join& wanted = {}) {
    return meanwhile([&] {
      return Client{
          server->address(), wanted, {.types = client_types, .timeout = patience, .reconnect_for = 0s}};
    });
  }
  std::vector<RoomListing> rooms(const std::string& kind = {}, const std::vector<Parameter>& filters = {}) {
    return meanwhile([&] { return list_rooms(server->address(), kind, filters); });
  }

  /// For a client that breaks the rules, or keeps them in its own way.
  WebSocket open(const Join& wanted) {
    return meanwhile([&] {
      WebSocket socket{server->address(), patience};
      socket.send(encode(protocol::Hello{wanted}), patience);
      return socket;
    });
  }
  /// Passes over messages of other kinds.
  Bytes receive(WebSocket& socket, protocol::Message kind) {
    return meanwhile([&] {
      while (true) {
        const ByteView message = socket.receive(patience).value();
        if (protocol::kind_of(message) == kind) return Bytes{message.begin(), message.end()};
      }
    });
  }
  protocol::Goodbye goodbye_on(WebSocket& socket) {
    return protocol::decode_goodbye(receive(socket, protocol::Message::goodbye));
  }

  std::string request(const std::string& line, const std::string& token = {}, const std::string& body = {}) {
    const std::string authorization = token.empty() ? "" : "Authorization: Bearer " + token + "\r\n";
    return meanwhile([&] {
      return ask(server->address().port,
                 line + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n" + authorization +
                     "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body);
    });
  }
  double metric(const std::string& name) {
    const std::string page = request("GET /metrics");
    return std::stod(page.substr(page.find("\n" + name + " ") + name.size() + 2));
  }

  World& room_of(const Client& client) { return *host.find(client.seating().room); }

  bool ticks_by_itself = true;
  std::vector<const Type*> client_types = ledger_types();
  std::string log;
  Host host{1};
  std::optional<Server> server;
};

}  // namespace orrery::test
