#pragma once

#include <list>
#include <memory>
#include <optional>
#include <string>

#include <orrery/net/protocol.hpp>

#include "net/socket/channel.hpp"
#include "net/socket/link.hpp"
#include "server/edge/http.hpp"
#include "server/edge/listener.hpp"
#include "server/edge/origins.hpp"

namespace orrery::server {

class Connection;

/// What the connections of a listener share.
struct Switchboard {
  using Connections = std::list<std::shared_ptr<Connection>>;

  Listener::Handlers handlers;
  Log log;
  ServerLimits limits;
  Origins origins;
  std::chrono::milliseconds silence;

  /// Each connection is in one of these until its socket is closed.
  Connections admitted = {};  ///< Open WebSockets that count against the limit.
  Connections dialled = {};
  Connections passing = {};  ///< Requests, handshakes and farewells, the oldest first.

  std::size_t answer_bytes = 0;  ///< Of all the answers that are being written.
  std::uint64_t refused = 0;
  std::int64_t messages = 0;  ///< Since the last watch.
  Listener::Clock::time_point next_warning = {};
  Listener::Clock::time_point next_dial_warning = {};
  bool called_handler = false;
};

/// Whether a warning may be logged now. If so, it puts off the next one.
bool is_due(Listener::Clock::time_point& next_warning);

/// HTTP requests, of which one may turn it into a WebSocket. Or a WebSocket to another node.
class Connection final : public Peer, net::Channel::Owner, public std::enable_shared_from_this<Connection> {
 public:
  using Clock = Listener::Clock;

  static void accept(Switchboard& board, std::shared_ptr<net::Link> link, std::string address);
  static std::shared_ptr<Connection> dial(Switchboard& board, std::shared_ptr<net::Link> link,
                                          std::string address);
  Connection(Switchboard& board, std::shared_ptr<net::Link> link, std::string address);

  void listen(Handlers handlers) override;
  bool open() const override { return state_ == State::open || state_ == State::dialling; }
  void send(ByteView message) override;
  void close() override;
  std::size_t waiting_bytes() const override;
  const std::string& address() const override { return address_; }

  /// Keeps its deadlines, so that a message costs no work on a timer.
  void watch(Clock::time_point now);
  bool closing() const { return state_ == State::closing; }
  bool dropped() const { return dropped_; }
  /// Closes the socket now. `lost` is called later.
  void drop(const std::string& cause);
  /// Lets go of the handlers, which may own this connection.
  void abandon();

 private:
  enum class State : std::uint8_t { asking, answering, greeting, dialling, open, closing, gone };

  void enter(State state, Clock::duration time);
  void move_to(Switchboard::Connections& list);
  void gone();

  void read_request();
  void answer(const Page& page, const Asked& asked);
  void hold_answer(std::size_t bytes);
  void upgrade(const Asked& asked);
  void refuse(protocol::Reason reason, const std::string& why,
              net::Channel::Closing code = net::Channel::Closing::normal);
  void finish();
  void overdue();
  void guarded(const auto& call);

  void opened() override;
  void received(ByteView message) override;
  void met_too_large() override;
  void ended(const std::string& cause) override;

  Switchboard& board_;
  Switchboard::Connections* list_ = nullptr;
  Switchboard::Connections::iterator place_;
  std::shared_ptr<net::Link> link_;
  std::string address_;
  std::optional<RequestReader> reader_;
  std::optional<net::Channel> channel_;
  std::shared_ptr<Handlers> handlers_;
  State state_ = State::asking;
  Clock::time_point deadline_;
  std::uint64_t progress_ = 0;  ///< The bytes read, or of an answer written, at the last look.
  std::size_t answer_bytes_ = 0;
  bool pinged_ = false;
  bool dropped_ = false;
};

}  // namespace orrery::server
