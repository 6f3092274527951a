#include "server/edge/listener.hpp"

#include <fcntl.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>

#include <boost/asio/ip/host_name.hpp>
#include <boost/asio/post.hpp>

#include <orrery/core/error.hpp>

#include "server/edge/connection.hpp"

namespace orrery::server {
namespace {

namespace asio = boost::asio;
using namespace std::chrono_literals;
using net::error_code;
using net::tcp;

/// Sockets beyond the limit of connections, so that a full server still answers requests and says that it is
/// full.
constexpr std::size_t spare_sockets = 256;
/// How long ready sockets are served when the caller's time is up.
constexpr auto overtime = 5ms;
constexpr auto longest_watch_interval = 200ms;
/// Waking costs more than a message does, and a socket that is read just before a tick is still in the cache
/// for its update. So a busy listener lets messages gather, though never past its caller's deadline.
constexpr auto longest_gathering = 50ms;
/// While a relay or a request may be waiting.
constexpr auto brief_gathering = 5ms;
/// As many as fit in `overtime`.
constexpr int most_gathered = 512;
/// It is busy at one message in this time.
constexpr auto busy_interval = 500us;
/// How long `close` waits for peers to hang up, once the system has taken everything for them.
constexpr auto parting_time = 200ms;

tcp::endpoint endpoint_of(const Address& address) {
  error_code error;
  const auto ip = asio::ip::make_address(address.host == "localhost" ? "127.0.0.1" : address.host, error);
  if (error) {
    throw Error{
        Code::invalid_argument,
        "cannot listen on '" + address.host +
            "', which is not an IP address. Use 127.0.0.1 for this machine alone, or 0.0.0.0 for all"};
  }
  return {ip, address.port};
}

Address address_of(const tcp::endpoint& endpoint) {
  return {endpoint.address().to_string(), endpoint.port()};
}

std::optional<net::TlsContext> tls_of(const ServerOptions& options) {
  if (options.tls) return net::TlsContext::serving(options.tls->certificate, options.tls->key);
  if (!options.listen.tls) return std::nullopt;
  throw Error{Code::invalid_argument, "cannot listen on " + to_url(options.listen) +
                                          " without a certificate. Give --tls-cert and --tls-key"};
}

}  // namespace

class Listener::Sockets {
 public:
  Sockets(const ServerOptions& options, const Log& log, Handlers handlers, std::chrono::milliseconds silence)
      : board{std::move(handlers), log, options.limits,
              Origins{options.origins, endpoint_of(options.listen).address().is_loopback()}, silence},
        tls_(tls_of(options)),
        watch_interval_(
            std::clamp(std::min(options.limits.handshake, silence) / 8, 1ms, longest_watch_interval)) {
    try {
      acceptor_ = {loop_.io, endpoint_of(options.listen)};
    } catch (const boost::system::system_error& error) {
      throw Error{Code::unavailable,
                  "cannot listen on " + to_string(options.listen) + ": " + error.code().message() +
                      ". Choose another address of this machine; port 0 takes a free port"};
    }
    fcntl(acceptor_.native_handle(), F_SETFD, FD_CLOEXEC);  // Or a child process would keep the port.
    address = address_of(acceptor_.local_endpoint());
    address.tls = tls_.has_value();

    Address advertised = options.advertise.value_or(address);
    if (!options.advertise && acceptor_.local_endpoint().address().is_unspecified()) {
      advertised.host = asio::ip::host_name();
    }
    if (advertised.port == 0) advertised.port = address.port;
    advertised.tls |= address.tls;
    contact = to_url(advertised) + (tls_ ? "#" + tls_->fingerprint() : "");
    accept_next();
  }

  ~Sockets() {
    for (const auto& connection : all()) connection->abandon();
    board.admitted.clear();
    board.dialled.clear();
    board.passing.clear();
  }

  Sockets(const Sockets&) = delete;
  Sockets& operator=(const Sockets&) = delete;

  std::shared_ptr<Peer> dial(const std::string& other) {
    const std::size_t mark = other.find('#');
    const Address there = parse_address(other.substr(0, mark));
    std::optional<net::Cipher> cipher;
    if (there.tls) {
      if (!trust_) trust_ = net::TlsContext::trusting({});
      cipher = trust_->connect(there.host, mark == std::string::npos ? "" : other.substr(mark + 1));
    }
    return Connection::dial(board, net::Link::connect(loop_, there, std::move(cipher)), to_string(there));
  }

  void serve_until(Clock::time_point deadline) {
    board.called_handler = false;
    do {
      serve_once(woken_ ? Clock::time_point{} : deadline);
    } while (!woken_.exchange(false) && !board.called_handler && Clock::now() < deadline);
  }

  void wake() {
    const std::scoped_lock lock{waking_mutex_};
    if (woken_.exchange(true)) return;
    asio::post(loop_.io, [] {});
    waking_.notify_one();
  }

  void close(Clock::time_point deadline) {
    acceptor_.close();
    loop_.flush();
    for (const auto& connection : all()) {
      if (!connection->closing()) connection->drop("the server is stopping");
    }
    for (auto left = all(); !left.empty() && Clock::now() < deadline; left = all()) {
      if (std::ranges::all_of(left, [](const auto& one) { return one->waiting_bytes() == 0; })) {
        deadline = std::min(deadline, Clock::now() + parting_time);
      }
      serve_once(deadline);
    }
    for (const auto& connection : all()) connection->drop("the server is stopping");
    loop_.io.poll();
  }

  Switchboard board;
  Address address;
  std::string contact;

 private:
  /// A copy, since a call on one connection may move it or others between the lists.
  std::vector<std::shared_ptr<Connection>> all() const {
    std::vector<std::shared_ptr<Connection>> connections;
    for (const auto* list : {&board.admitted, &board.dialled, &board.passing}) {
      connections.insert(connections.end(), list->begin(), list->end());
    }
    return connections;
  }

  void gather(Clock::time_point deadline) {
    if (message_interval_ > busy_interval) return;
    const bool only_players = board.dialled.empty() && board.passing.empty();
    const Clock::duration longest = only_players ? longest_gathering : brief_gathering;
    const auto end = std::min(deadline, caught_up_at_ + std::min(longest, most_gathered * message_interval_));
    std::unique_lock lock{waking_mutex_};
    if (end > Clock::now()) waking_.wait_until(lock, end, [this] { return woken_.load(); });
  }

  /// Waits for something to happen, and deals with all that is then ready.
  void serve_once(Clock::time_point deadline) {
    loop_.flush();
    gather(deadline);
    loop_.io.run_one_until(std::min(deadline, next_watch_));
    const auto limit = Clock::now() + overtime;
    while (loop_.io.poll_one() > 0 && Clock::now() < limit) {
    }
    const auto now = Clock::now();
    caught_up_at_ = now < limit ? now : Clock::time_point{};
    if (now >= next_watch_) {
      message_interval_ = Clock::duration{watch_interval_} / (std::exchange(board.messages, 0) + 1);
      next_watch_ = now + watch_interval_;
      for (const auto& connection : all()) connection->watch(now);
      if (std::exchange(paused_, false)) accept_next();
    }
    loop_.flush();
  }

  void accept_next() {
    if (!acceptor_.is_open()) return;
    acceptor_.async_accept(caller_, [this](error_code error, net::Socket socket) {
      if (!acceptor_.is_open()) return;
      if (error) return make_do(error);
      if (board.admitted.size() + board.passing.size() >= board.limits.connections + spare_sockets)
        drop_oldest();
      auto cipher = tls_ ? std::optional{tls_->accept()} : std::nullopt;
      Connection::accept(board, net::Link::accept(loop_, std::move(socket), std::move(cipher)),
                         to_string(address_of(caller_)));
      accept_next();
    });
  }

  bool drop_oldest() {
    const auto oldest = std::ranges::find_if(board.passing, [](const auto& one) { return !one->dropped(); });
    if (oldest == board.passing.end()) return false;
    (*oldest)->drop("a newer connection needed its place");
    return true;
  }

  /// Out of descriptors, most likely: with none to take back, trying again at once would spin.
  void make_do(error_code error) {
    if (is_due(board.next_warning)) {
      board.log.write(Level::warning, "accept_failed", {{"text", error.message()}});
    }
    paused_ = board.passing.size() < 2 || !drop_oldest();
    if (!paused_) accept_next();
  }

  net::Loop loop_;
  asio::basic_socket_acceptor<tcp, net::Executor> acceptor_{loop_.io};
  tcp::endpoint caller_;
  std::optional<net::TlsContext> tls_;
  std::optional<net::TlsContext> trust_;
  std::chrono::milliseconds watch_interval_;
  Clock::time_point next_watch_;
  Clock::time_point caught_up_at_;
  Clock::duration message_interval_ = Clock::duration::max();
  std::mutex waking_mutex_;
  std::condition_variable waking_;
  std::atomic<bool> woken_ = false;
  bool paused_ = false;
};

Listener::Listener(const ServerOptions& options, const Log& log, Handlers handlers,
                   std::chrono::milliseconds silence)
    : sockets_(std::make_unique<Sockets>(options, log, std::move(handlers), silence)) {}
Listener::~Listener() = default;

const Address& Listener::address() const { return sockets_->address; }
std::string Listener::contact() const { return sockets_->contact; }
std::shared_ptr<Peer> Listener::dial(const std::string& contact) { return sockets_->dial(contact); }
void Listener::serve_until(Clock::time_point deadline) { sockets_->serve_until(deadline); }
void Listener::wake() { sockets_->wake(); }
std::size_t Listener::connections() const { return sockets_->board.admitted.size(); }
std::uint64_t Listener::refused() const { return sockets_->board.refused; }
void Listener::close(Clock::time_point deadline) { sockets_->close(deadline); }

}  // namespace orrery::server
