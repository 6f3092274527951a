#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <boost/asio/any_completion_handler.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>

#include <orrery/core/bytes.hpp>
#include <orrery/net/address.hpp>

#include "net/socket/tls.hpp"

namespace orrery::net {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;
using Executor = asio::io_context::executor_type;
using Socket = asio::basic_stream_socket<tcp, Executor>;

class Link;

/// The events of one thread. It never runs out of work, so it need not be restarted.
class Loop {
 public:
  Loop();
  ~Loop();

  /// Hands what each link has gathered to the system, in one call for each.
  void flush();

  asio::io_context io;

 private:
  friend class Link;
  std::vector<std::shared_ptr<Link>> unflushed_;
};

/// A buffered TCP connection, with TLS or without. No call waits, or calls back before it returns.
/// Its owner must end it with `drop`, since what waits on it may keep it alive.
class Link : public std::enable_shared_from_this<Link> {
 public:
  using Callback = asio::any_completion_handler<void()>;

  static std::shared_ptr<Link> accept(Loop& loop, Socket socket, std::optional<Cipher> cipher);
  /// What is written waits until the connection is made.
  static std::shared_ptr<Link> connect(Loop& loop, const Address& address, std::optional<Cipher> cipher);
  Link(Loop& loop, Socket socket, std::optional<Cipher> cipher);

  Executor executor() const { return loop_.io.get_executor(); }

  ByteView input() const { return ByteView{input_}.subspan(consumed_); }
  void consume(std::size_t size);
  /// Calls back once there may be more input, or there will be none. Nothing is read but for this.
  void read(Callback callback);
  bool input_ended() const { return input_ended_ || finishing_; }
  std::uint64_t bytes_read() const { return bytes_read_; }

  /// Saves the call that follows each read to look for the end of the input. An end that came with the last
  /// bytes is then noticed only by `look_for_end`, or after a write.
  void read_frugally() { frugal_ = true; }
  void look_for_end();

  /// Where to append output, for the loop's next flush.
  Bytes& output();
  void write(ByteView bytes);
  /// Calls back once the system has taken all output, or will take no more.
  void when_written(Callback callback);
  bool output_ended() const { return output_ended_; }
  std::size_t waiting_bytes() const { return plain_.size() + wire_.size() - sent_; }
  std::uint64_t bytes_written() const { return bytes_written_; }

  /// Ends the output after what waits, and discards input until the other end closes. Closing sooner could
  /// make that end's system throw away what it had not yet read.
  void finish();
  void drop(const std::string& cause);
  /// Calls back once the socket is closed.
  void when_gone(Callback callback) { gone_ = std::move(callback); }
  /// The first reason why the input or the output ended.
  const std::string& cause() const { return cause_; }

 private:
  friend class Loop;

  void connect_to(const std::vector<tcp::endpoint>& endpoints);
  void connected();
  void receive();
  void received(error_code error, std::size_t size);
  void decrypt(ByteView wire);
  void end_input(const std::string& cause);
  void end_output(const std::string& cause);
  void flush_soon();
  void flush();
  bool send_waiting();
  void call(Callback& callback);

  Loop& loop_;
  Socket socket_;
  std::optional<Cipher> cipher_;
  Bytes chunk_;  ///< What a read fills.
  Bytes input_;
  Bytes plain_;  ///< Output that is yet to be encrypted.
  Bytes wire_;
  std::size_t consumed_ = 0;  ///< Of `input_`.
  std::size_t sent_ = 0;      ///< Of `wire_`.
  std::uint64_t bytes_read_ = 0;
  std::uint64_t bytes_written_ = 0;
  Callback reader_;
  Callback writer_;
  Callback gone_;
  std::string cause_;
  bool connected_ = false;
  bool receiving_ = false;
  bool end_may_be_missed_ = false;
  bool frugal_ = false;
  bool listed_ = false;   ///< For the next flush.
  bool blocked_ = false;  ///< The system has no room for output.
  bool finishing_ = false;
  bool input_ended_ = false;
  bool output_ended_ = false;
};

}  // namespace orrery::net
