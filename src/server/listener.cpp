#include "server/listener.hpp"

#include <deque>
#include <unordered_set>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/stream.hpp>

#include <orrery/core/error.hpp>
#include <orrery/net/protocol.hpp>

namespace orrery {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
namespace websocket = boost::beast::websocket;
using namespace std::chrono_literals;
using asio::ip::tcp;
using boost::system::error_code;
using Socket = asio::basic_stream_socket<tcp, asio::io_context::executor_type>;

constexpr auto silence_timeout = 60s;
constexpr auto closing_timeout = 5s;
/// How long ready sockets are served when a tick is already due.
constexpr auto overtime = 5ms;
/// So that a queue of tiny messages is bounded by its memory too.
constexpr std::size_t bytes_around_a_message = 96;

class Connection;

/// What the connections of a listener share.
struct Site {
  Listener::Handlers handlers;
  std::chrono::milliseconds handshake_timeout;
  std::unordered_set<Connection*> connections;
};

/// One HTTP request, which may turn into a WebSocket. Its pending operations keep it alive.
class Connection final : public Peer, public std::enable_shared_from_this<Connection> {
 public:
  Connection(Socket socket, Site& site)
      : site_(site), stream_(std::move(socket)), deadline_(stream_.get_executor()) {
    site_.connections.insert(this);
  }
  ~Connection() override { site_.connections.erase(this); }

  void start() {
    drop_after(site_.handshake_timeout);
    request_.body_limit(protocol::max_client_message_bytes);
    http::async_read(stream_.next_layer(), buffer_, request_, Then{shared_from_this(), &Connection::answer});
  }

  void drop() {
    state_ = State::lost;
    deadline_.cancel();
    error_code ignored;
    stream_.next_layer().close(ignored);  // NOLINT(*-return-value)
  }

  bool closing() const { return state_ == State::closing; }
  bool open() const override { return state_ == State::open; }
  bool all_written() const override { return queue_.empty(); }
  std::size_t waiting_bytes() const override { return waiting_bytes_; }

  void send(SharedMessage message) override {
    if (!open()) return;
    waiting_bytes_ += message->size() + bytes_around_a_message;
    queue_.push_back(std::move(message));
    if (queue_.size() == 1) write_next();
  }

  void close() override {
    if (!open()) return;
    state_ = State::closing;
    drop_after(closing_timeout);
    if (queue_.empty()) write_next();
  }

 private:
  enum class State : std::uint8_t { request, open, closing, lost };

  /// Goes on with a member if the operation worked. One handler type for all keeps Beast quick to compile.
  struct Then {
    std::shared_ptr<Connection> connection;
    void (Connection::*next)();

    void operator()(error_code error, std::size_t = 0) const {
      const bool lost = error || connection->state_ == State::lost;
      (*connection.*(lost ? &Connection::drop : next))();
    }
  };

  void drop_after(std::chrono::milliseconds delay) {
    deadline_.expires_after(delay);
    deadline_.async_wait([self = shared_from_this()](error_code cancelled) {
      if (!cancelled) self->drop();
    });
  }

  void answer() {
    const auto& request = request_.get();
    if (websocket::is_upgrade(request)) return upgrade();

    const bool is_head = request.method() == http::verb::head;
    const std::string_view target = request.target();
    Page page = is_head || request.method() == http::verb::get
                    ? site_.handlers.page(target.substr(0, target.find('?')))
                    : Page{405, "Use GET or HEAD.\n"};
    response_.result(page.status);
    response_.set(http::field::content_type, page.content_type);
    response_.set(http::field::allow, "GET, HEAD");
    response_.keep_alive(false);
    response_.content_length(page.body.size());
    if (!is_head) response_.body() = std::move(page.body);
    http::async_write(stream_.next_layer(), response_, Then{shared_from_this(), &Connection::drop});
  }

  void upgrade() {
    error_code ignored;
    stream_.next_layer().set_option(tcp::no_delay{true}, ignored);  // NOLINT(*-return-value)
    stream_.set_option(websocket::stream_base::timeout{site_.handshake_timeout, silence_timeout, true});
    stream_.read_message_max(protocol::max_client_message_bytes);
    stream_.auto_fragment(false);
    stream_.binary(true);
    stream_.async_accept(request_.get(), Then{shared_from_this(), &Connection::opened});
  }

  void opened() {
    state_ = State::open;
    read_next();
  }

  void read_next() {
    buffer_.clear();
    stream_.async_read(buffer_, Then{shared_from_this(), &Connection::deliver});
  }

  void deliver() {
    if (!open()) return;
    const bool first = !std::exchange(greeted_, true);
    if (first) deadline_.cancel();
    const ByteView message{static_cast<const std::byte*>(buffer_.data().data()), buffer_.size()};
    site_.handlers.message(shared_from_this(), message, first);
    if (open()) read_next();
  }

  void write_next() {
    if (!queue_.empty()) {
      const Bytes& message = *queue_.front();
      waiting_bytes_ -= message.size() + bytes_around_a_message;
      stream_.async_write(asio::const_buffer{message.data(), message.size()},
                          Then{shared_from_this(), &Connection::written});
    } else if (closing()) {
      stream_.async_close(websocket::close_code::normal, Then{shared_from_this(), &Connection::drop});
    }
  }

  void written() {
    queue_.pop_front();
    write_next();
  }

  Site& site_;
  websocket::stream<Socket, false> stream_;
  asio::steady_timer deadline_;
  boost::beast::flat_buffer buffer_;
  http::request_parser<http::string_body> request_;
  http::response<http::string_body> response_;
  std::deque<SharedMessage> queue_;  ///< The first is being written.
  std::size_t waiting_bytes_ = 0;
  State state_ = State::request;
  bool greeted_ = false;
};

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

}  // namespace

class Listener::Sockets {
 public:
  Sockets(const Address& wanted, Site site) : site_(std::move(site)) {
    try {
      acceptor_ = {io_, endpoint_of(wanted)};
    } catch (const boost::system::system_error& error) {
      throw Error{Code::unavailable,
                  "cannot listen on " + to_string(wanted) + ": " + error.code().message() +
                      ". Choose another address of this machine; port 0 takes a free port"};
    }
    address = {acceptor_.local_endpoint().address().to_string(), acceptor_.local_endpoint().port()};
    accept_next();
  }

  void serve_until(Clock::time_point deadline) {
    io_.restart();
    io_.run_until(deadline);
    const auto limit = Clock::now() + overtime;
    while (io_.poll_one() > 0 && Clock::now() < limit) {
    }
  }

  void close(Clock::time_point deadline) {
    acceptor_.close();
    pause_.cancel();
    for (Connection* connection : site_.connections) {
      if (!connection->closing()) connection->drop();
    }
    io_.restart();
    io_.run_until(deadline);  // It returns sooner, once nothing is pending.
    for (Connection* connection : site_.connections) connection->drop();
  }

  Address address;

 private:
  void accept_next() {
    acceptor_.async_accept([this](error_code error, Socket socket) {
      if (!acceptor_.is_open()) return;
      if (!error) {
        std::make_shared<Connection>(std::move(socket), site_)->start();
        return accept_next();
      }
      // Out of descriptors, most likely: trying again at once would spin.
      pause_.expires_after(100ms);
      pause_.async_wait([this](error_code) {
        if (acceptor_.is_open()) accept_next();
      });
    });
  }

  Site site_;  // It outlives the connections, which end with `io_`.
  asio::io_context io_{1};
  asio::basic_socket_acceptor<tcp, asio::io_context::executor_type> acceptor_{io_};
  asio::steady_timer pause_{io_};
};

Listener::Listener(const Address& address, std::chrono::milliseconds handshake_timeout, Handlers handlers)
    : sockets_(std::make_unique<Sockets>(address, Site{std::move(handlers), handshake_timeout, {}})) {}
Listener::~Listener() = default;

const Address& Listener::address() const { return sockets_->address; }
void Listener::serve_until(Clock::time_point deadline) { sockets_->serve_until(deadline); }
void Listener::close(Clock::time_point deadline) { sockets_->close(deadline); }

}  // namespace orrery
