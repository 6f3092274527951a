#include <orrery/server/server.hpp>

#include <algorithm>

#include <orrery/store/store.hpp>

#include "server/pages/pages.hpp"
#include "server/site/site.hpp"

namespace orrery {
namespace {

using namespace std::chrono_literals;
using namespace server;

constexpr auto longest_wait = 40ms;
/// Just after a round the rooms are in the cache, so tending waits a while longer for one.
constexpr auto between_tendings = 70ms;
constexpr auto wait_for_a_round = 50ms;

ServerOptions checked(ServerOptions options) {
  const ServerLimits& limits = options.limits;
  if (limits.input_rate == 0 || limits.input_window == 0)
    throw Error{Code::invalid_argument, "a server's input_rate and input_window must be 1 or more"};
  return options;
}

}  // namespace

class Server::Parts {
 public:
  Parts(Host& host, const Game& game, const ServerOptions& options)
      : site_(checked(options)),
        listener_log_(options.log),
        listener(options, listener_log_,
                 {[this](const Request& request) { return page(request); },
                  [this](const std::shared_ptr<Peer>& peer, ByteView hello) { door_.greet(peer, hello); }}),
        premises(host, game, options),
        rooms(premises),
        door_(premises, rooms, listener) {
    premises.commons->set_contact(listener.contact());
  }
  ~Parts() { leave_store(); }
  Parts(const Parts&) = delete;
  Parts& operator=(const Parts&) = delete;

  void use_store(Store& store) {
    if (premises.store || has_served_)
      throw Error{Code::misuse, "a server takes one store, before it serves. Make a new server"};
    premises.store = &store;
    premises.commons = &store::commons_of(store);
    premises.commons->on_news([this] { listener.wake(); });
    premises.commons->set_contact(listener.contact());
    door_.listen_to_commons();
    rooms.resume_stored();
  }

  std::vector<Failure> round(FunctionRef<std::vector<Failure>(Host&)> step) {
    const auto start = Clock::now();
    std::vector<Failure> failures = step(premises.host);
    for (const Failure& failure : failures)
      premises.log.write(Level::error, "tick_failed",
                         {{"room", failure.world}, {"text", to_string(failure)}});
    const double seconds = Seconds{catch_up({}) - start}.count();
    Totals& totals = premises.totals;
    ++totals.rounds;
    totals.round_seconds += seconds;
    for (std::size_t at = 0; at < Totals::round_bounds.size(); ++at)
      totals.rounds_within[at] += seconds <= Totals::round_bounds[at];
    totals.recent_round_seconds += (seconds - totals.recent_round_seconds) /
                                   static_cast<double>(std::min<std::uint64_t>(totals.rounds, 100));
    return failures;
  }

  /// Until then, or until there is news.
  void serve_once(Clock::time_point deadline) {
    listener.serve_until(std::min({deadline, tend_at_ + wait_for_a_round, door_.next_try()}));
    catch_up(wait_for_a_round);
  }

  void close() {
    door_.dismiss_all({Reason::stopping, "the server is stopping"});
    leave_store();
    listener.close(Clock::now() + 1s);
  }

 private:
  /// Returns the time at its end.
  Clock::time_point catch_up(Clock::duration patience) {
    has_served_ = true;
    const Clock::time_point now = Clock::now();
    door_.poll(now);
    premises.commons->poll();
    rooms.flush(now);
    if (now >= tend_at_ + patience) {
      door_.tend(now);
      rooms.tend(now);
      tend_at_ = now + between_tendings;
    }
    return Clock::now();
  }

  void leave_store() {
    if (!premises.store) return;
    premises.commons->on_news({});
    premises.commons->on_release_asked({});
    premises.store = nullptr;
    premises.commons = premises.own_commons.get();
  }

  Page page(const Request& request) {
    const Running server{premises, rooms, door_, listener};
    if (request.path.starts_with("/admin/")) return admin_page(server, request);
    if (request.method != "GET")
      return {.status = 405, .body = "Use GET.\n", .headers = {{"Allow", "GET, HEAD"}}};
    if (request.path == "/healthz")
      return premises.host.held_up_by().empty() ? Page{200, "ok\n"}
                                                : Page{503, "The rooms wait for the store.\n"};
    if (request.path == "/metrics") return metrics_page(server);
    if (request.path == "/status.json") {
      if (request.bearer.empty()) return status_page(server, false);
      std::optional<Page> refusal = refuse_unless_admin(premises, request);
      return refusal ? *std::move(refusal) : status_page(server, true);
    }
    return site_.find(request, premises.game)
        .value_or(Page{404, "There is no such page. This server has /, /status, /healthz and /metrics.\n"});
  }

  // The listener outlives all that holds a peer.
  Site site_;
  Log listener_log_;

 public:
  Listener listener;
  Premises premises;
  Rooms rooms;

 private:
  Door door_;
  Clock::time_point tend_at_;
  bool has_served_ = false;
};

Server::Server(Host& host, const Game& game, const ServerOptions& options)
    : parts_(std::make_unique<Parts>(host, game, options)) {}
Server::~Server() = default;

void Server::use_store(Store& store) { parts_->use_store(store); }
void Server::set_game(const Game& game) { parts_->premises.game = game; }
const Address& Server::address() const { return parts_->listener.address(); }
void Server::close() { parts_->close(); }

bool Server::has_clients(const std::string& world) const {
  const LiveRoom* room = parts_->rooms.find(world);
  return room && room->has_clients();
}

std::vector<Failure> Server::tick() {
  return parts_->round([](Host& host) { return host.step(); });
}

void Server::serve_until(Clock::time_point deadline) {
  do {
    parts_->serve_once(std::min(deadline, Clock::now() + longest_wait));
  } while (Clock::now() < deadline);
  // What that has queued.
  parts_->listener.serve_until({});
}

void Server::run(FunctionRef<bool()> keep_going, FunctionRef<void(std::span<const Failure>)> after_tick) {
  Host& host = parts_->premises.host;
  try {
    while (true) {
      parts_->serve_once(std::min(host.next_due(), Clock::now() + longest_wait));
      if (!keep_going()) break;
      if (Clock::now() >= host.next_due()) after_tick(parts_->round([](Host& own) { return own.advance(); }));
    }
  } catch (...) {
    close();
    throw;
  }
  close();
}

}  // namespace orrery
