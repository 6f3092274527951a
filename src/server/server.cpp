#include <orrery/server/server.hpp>

#include <algorithm>
#include <optional>
#include <utility>

#include <orrery/core/error.hpp>

#include "server/metrics.hpp"

namespace orrery {
namespace {

using namespace std::chrono_literals;
using protocol::Goodbye;
using protocol::Reason;
using Clock = std::chrono::steady_clock;

}  // namespace

class Server::Parts {
 public:
  Parts(Host& served, const ServerOptions& options)
      : host(served),
        listener(options.listen, options.handshake_timeout,
                 {[this](std::string_view path) { return page(path); },
                  [this](const std::shared_ptr<Peer>& peer, ByteView message, bool first) {
                    if (const auto refusal = admit(peer, message, first)) dismiss(*peer, *refusal);
                  }}),
        options_(options) {}

  std::vector<Failure> round(FunctionRef<std::vector<Failure>(Host&)> step) {
    const auto start = Clock::now();
    std::vector<Failure> failures = step(host);
    send_updates();
    ++totals.ticks;
    totals.seconds += std::chrono::duration<double>{Clock::now() - start}.count();
    return failures;
  }

  void send_updates() {
    struct Followed {
      Room* room;
      const World* world;
      bool at_rest;
    };
    std::vector<Followed> followed;
    for (auto entry = rooms_.begin(); entry != rooms_.end();) {
      auto& [name, room] = *entry;
      if (const auto refusal = why_not_served(name)) room.dismiss_all(*refusal);
      if (room.clients() == 0) {
        entry = rooms_.erase(entry);
      } else {
        followed.push_back({&room, host.find(name), host.status(name).state != WorldState::running});
        ++entry;
      }
    }
    host.workers().run([&] {
      parallel_for(followed.size(), [&](std::size_t i) {
        followed[i].room->prepare(*followed[i].world, followed[i].at_rest);
      });
    });
    for (auto& [name, room] : rooms_) room.send(options_.max_queued_bytes, traffic_);
  }

  bool has_clients(const std::string& world) const { return rooms_.contains(world); }

  void close() {
    for (auto& [name, room] : rooms_) room.dismiss_all({Reason::stopping, "the server is stopping"});
    rooms_.clear();
    listener.close(Clock::now() + 1s);
  }

  Host& host;
  Listener listener;
  TickTotals totals;

 private:
  Page page(std::string_view path) const {
    if (path == "/healthz") return {200, "ok\n"};
    if (path == "/metrics") return metrics_page(host, rooms_, totals, traffic_);
    return {404, "This Orrery server has /healthz, /metrics and a WebSocket at /.\n"};
  }

  /// Lets a client into the world that its hello names, or says why not.
  std::optional<Goodbye> admit(const std::shared_ptr<Peer>& peer, ByteView message, bool first) {
    if (!first) return Goodbye{Reason::bad_message, "a client sends nothing after its hello"};
    protocol::Hello hello;
    try {
      hello = protocol::decode_hello(message);
    } catch (const Error& error) {
      return Goodbye{Reason::bad_message, std::string{"the first message must be a hello: "} + error.what()};
    }
    if (hello.version != protocol::version) {
      return Goodbye{Reason::wrong_version, "the server speaks version " + std::to_string(protocol::version) +
                                                " of the protocol, and the client " +
                                                std::to_string(hello.version) + ". Update the older one"};
    }
    try {
      host.load(hello.world);
    } catch (const Error&) {
      return Goodbye{Reason::world_failed, "the world '" + hello.world + "' cannot be loaded from its store"};
    }
    if (auto refusal = why_not_served(hello.world)) return refusal;

    std::size_t clients = 0;
    for (const auto& [name, room] : rooms_) clients += room.clients();
    if (clients >= options_.max_clients) {
      return Goodbye{Reason::full, "the server has its limit of " + std::to_string(options_.max_clients) +
                                       " clients. Try again later"};
    }
    rooms_.try_emplace(hello.world, *host.find(hello.world)).first->second.join(peer, traffic_);
    return std::nullopt;
  }

  std::optional<Goodbye> why_not_served(const std::string& name) const {
    const World* world = host.find(name);
    const auto room = rooms_.find(name);
    if (!world || (room != rooms_.end() && !room->second.can_follow(*world))) {
      return Goodbye{Reason::unknown_world,
                     "the server has no world named '" + name + "'. Its /metrics page lists those it has"};
    }
    if (const Failure* failure = host.failure(name))
      return Goodbye{Reason::world_failed, to_string(*failure)};
    return std::nullopt;
  }

  ServerOptions options_;
  Rooms rooms_;  // After the listener, so that its peers are let go first.
  Traffic traffic_;
};

Server::Server(Host& host, const ServerOptions& options) : parts_(std::make_unique<Parts>(host, options)) {}
Server::~Server() = default;

const Address& Server::address() const { return parts_->listener.address(); }
bool Server::has_clients(const std::string& world) const { return parts_->has_clients(world); }
void Server::serve_until(Clock::time_point deadline) { parts_->listener.serve_until(deadline); }
void Server::close() { parts_->close(); }

std::vector<Failure> Server::tick() {
  return parts_->round([](Host& host) { return host.step(); });
}

void Server::run(FunctionRef<bool()> keep_going, FunctionRef<void(std::span<const Failure>)> after_tick) {
  while (true) {
    serve_until(std::min(parts_->host.next_due(), Clock::now() + 40ms));
    if (!keep_going()) break;
    if (Clock::now() < parts_->host.next_due()) continue;
    after_tick(parts_->round([](Host& host) { return host.advance(); }));
  }
  close();
}

}  // namespace orrery
