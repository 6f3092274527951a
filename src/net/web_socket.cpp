#include <orrery/net/web_socket.hpp>

#include <string>

#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

#include <orrery/core/error.hpp>
#include <orrery/net/protocol.hpp>

namespace orrery {

namespace asio = boost::asio;
namespace websocket = boost::beast::websocket;
using asio::ip::tcp;
using boost::system::error_code;
using Clock = std::chrono::steady_clock;

class WebSocket::Stream {
 public:
  Stream(const Address& server, Clock::time_point deadline) : name_(to_string(server)) {
    error_code error;
    const auto endpoints = tcp::resolver{io_}.resolve(server.host, std::to_string(server.port), error);
    if (!error) {
      asio::async_connect(socket_.next_layer(), endpoints, Note{&written_});
      error = finish_write(deadline);
    }
    if (!error) socket_.next_layer().set_option(tcp::no_delay{true}, error);  // NOLINT(*-return-value)
    if (!error) {
      socket_.async_handshake(name_, "/", Note{&written_});
      error = finish_write(deadline);
    }
    if (error) {
      throw Error{Code::unavailable, "cannot connect to " + name_ + ": " + error.message() +
                                         ". Check the address, and that an Orrery server runs there"};
    }
    socket_.binary(true);
    socket_.read_message_max(protocol::max_server_message_bytes);
  }

  void send(ByteView message, Clock::time_point deadline) {
    socket_.async_write(asio::const_buffer{message.data(), message.size()}, Note{&written_});
    if (const error_code error = finish_write(deadline)) fail(error);
  }

  std::optional<ByteView> receive(Clock::time_point deadline) {
    // A read that ran out of time is still under way.
    if (read_) {
      if (*read_) fail(*read_);
      read_.reset();
      buffer_.clear();
      socket_.async_read(buffer_, Note{&read_});
    }
    if (!wait(read_, deadline)) return std::nullopt;
    if (*read_) fail(*read_);
    return ByteView{static_cast<const std::byte*>(buffer_.data().data()), buffer_.size()};
  }

 private:
  using Outcome = std::optional<error_code>;

  struct Note {
    Outcome* outcome;
    void operator()(error_code error, const auto&...) const { *outcome = error; }
  };

  bool wait(const Outcome& outcome, Clock::time_point deadline) {
    io_.restart();
    while (!outcome && (io_.poll_one() > 0 || io_.run_one_until(deadline) > 0)) {
    }
    return outcome.has_value();
  }

  error_code finish_write(Clock::time_point deadline) {
    written_.reset();
    if (wait(written_, deadline)) return *written_;
    // Half a message may have gone, and the operation still points into the caller's memory.
    socket_.next_layer().close();
    wait(written_, Clock::time_point::max());
    return asio::error::timed_out;
  }

  [[noreturn]] void fail(error_code error) const {
    const std::string cause = error == websocket::error::closed
                                  ? "the server closed it with code " + std::to_string(socket_.reason().code)
                                  : error.message();
    throw Error{Code::unavailable, "the connection to " + name_ + " ended: " + cause + ". Connect again"};
  }

  std::string name_;
  Outcome written_;
  Outcome read_ = error_code{};
  boost::beast::flat_buffer buffer_;
  asio::io_context io_{1};
  websocket::stream<asio::basic_stream_socket<tcp, asio::io_context::executor_type>, false> socket_{io_};
};

WebSocket::WebSocket(const Address& server, std::chrono::milliseconds timeout)
    : stream_(std::make_unique<Stream>(server, Clock::now() + timeout)) {}
WebSocket::WebSocket(WebSocket&&) noexcept = default;
WebSocket& WebSocket::operator=(WebSocket&&) noexcept = default;
WebSocket::~WebSocket() = default;

void WebSocket::send(ByteView message, std::chrono::milliseconds timeout) {
  stream_->send(message, Clock::now() + timeout);
}

std::optional<ByteView> WebSocket::receive(std::chrono::milliseconds timeout) {
  return stream_->receive(Clock::now() + timeout);
}

}  // namespace orrery
