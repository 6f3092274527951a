#include "net/socket/link.hpp"

#include <fcntl.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include <boost/asio/config.hpp>
#include <boost/asio/connect.hpp>
#include <boost/asio/post.hpp>

#include <orrery/core/error.hpp>

namespace orrery::net {
namespace {

constexpr std::size_t smallest_chunk = 1024;
/// Also the most memory that an empty buffer keeps.
constexpr std::size_t largest_chunk = std::size_t{64} << 10U;
/// Linux doubles it. Left alone, it would keep megabytes for a peer that does not read.
constexpr int system_send_bytes = 128 << 10;
constexpr const char* closed_there = "the other end closed it";

void trim(Bytes& buffer) {
  if (buffer.empty() && buffer.capacity() > largest_chunk) buffer = Bytes{};
}

}  // namespace

// The second setting spares a read that could only say that there is nothing more.
Loop::Loop()
    : io(asio::config_from_string{
          "scheduler.concurrency_hint=1\nreactor.reset_edge_on_partial_read=1\nreactor.use_timerfd=0"}) {
  io.get_executor().on_work_started();
}

Loop::~Loop() = default;

void Loop::flush() {
  for (std::size_t at = 0; at < unflushed_.size(); ++at) {
    // The fetching goes on during this one's system call.
    const auto ahead = [&](std::size_t steps) {
      return unflushed_[std::min(at + steps, unflushed_.size() - 1)].get();
    };
    for (std::size_t line = 0; line < sizeof(Link); line += 64)
      __builtin_prefetch(reinterpret_cast<const char*>(ahead(2)) + line);
    __builtin_prefetch(ahead(1)->wire_.data());
    unflushed_[at]->flush();
    unflushed_[at]->listed_ = false;
  }
  unflushed_.clear();
}

Link::Link(Loop& loop, Socket socket, std::optional<Cipher> cipher)
    : loop_(loop), socket_(std::move(socket)), cipher_(std::move(cipher)), chunk_(smallest_chunk) {}

std::shared_ptr<Link> Link::accept(Loop& loop, Socket socket, std::optional<Cipher> cipher) {
  auto link = std::make_shared<Link>(loop, std::move(socket), std::move(cipher));
  link->connected();
  return link;
}

std::shared_ptr<Link> Link::connect(Loop& loop, const Address& address, std::optional<Cipher> cipher) {
  auto link = std::make_shared<Link>(loop, Socket{loop.io}, std::move(cipher));
  error_code not_an_ip;
  const auto ip = asio::ip::make_address(address.host, not_an_ip);
  if (!not_an_ip) {
    link->connect_to({{ip, address.port}});
    return link;
  }
  using Resolver = asio::ip::basic_resolver<tcp, Executor>;
  const auto resolver = std::make_shared<Resolver>(loop.io);
  resolver->async_resolve(address.host, std::to_string(address.port), Resolver::numeric_service,
                          [link, resolver](error_code error, const Resolver::results_type& found) {
                            if (error) return link->drop(error.message());
                            if (!link->output_ended_) link->connect_to({found.begin(), found.end()});
                          });
  return link;
}

void Link::connect_to(const std::vector<tcp::endpoint>& endpoints) {
  asio::async_connect(socket_, endpoints,
                      [self = shared_from_this()](error_code error, const tcp::endpoint&) {
                        if (error || self->output_ended_) return self->drop(error.message());
                        self->connected();
                      });
}

void Link::connected() {
  connected_ = true;
  // Asio leaves it open in a program that this one starts.
  fcntl(socket_.native_handle(), F_SETFD, FD_CLOEXEC);
  error_code ignored;
  socket_.set_option(tcp::no_delay{true}, ignored);                          // NOLINT(*-return-value)
  socket_.set_option(Socket::send_buffer_size{system_send_bytes}, ignored);  // NOLINT(*-return-value)
  flush_soon();
  if (reader_ || finishing_) receive();
}

void Link::call(Callback& callback) {
  if (callback) asio::post(loop_.io, std::exchange(callback, nullptr));
}

void Link::consume(std::size_t size) {
  consumed_ += size;
  if (consumed_ < input_.size()) return;
  input_.clear();
  consumed_ = 0;
}

void Link::read(Callback callback) {
  reader_ = std::move(callback);
  if (input_ended_ || finishing_) return call(reader_);
  receive();
}

void Link::receive() {
  if (!frugal_) look_for_end();
  if (receiving_ || !connected_ || input_ended_) return;
  receiving_ = true;
  socket_.async_read_some(
      asio::mutable_buffer{chunk_.data(), chunk_.size()},
      [self = shared_from_this()](error_code error, std::size_t size) { self->received(error, size); });
}

void Link::look_for_end() {
  if (!std::exchange(end_may_be_missed_, false) || input_ended_) return;
  std::byte next{};
  const ssize_t size = ::recv(socket_.native_handle(), &next, 1, MSG_PEEK | MSG_DONTWAIT);
  if (size > 0 || (size < 0 && errno == EAGAIN)) return;
  if (!receiving_) return end_input(closed_there);
  // The read under way may already hold the last bytes, so it is made to report.
  frugal_ = false;
  error_code ignored;
  socket_.cancel(ignored);  // NOLINT(*-return-value)
}

void Link::received(error_code error, std::size_t size) {
  receiving_ = false;
  if (input_ended_) return;
  if (error == asio::error::eof || error == asio::error::operation_aborted) return end_input(closed_there);
  if (error) return end_input(error.message());
  bytes_read_ += size;
  end_may_be_missed_ = true;
  if (finishing_) return receive();

  input_.erase(input_.begin(), input_.begin() + static_cast<std::ptrdiff_t>(std::exchange(consumed_, 0)));
  if (cipher_) {
    decrypt({chunk_.data(), size});
  } else {
    input_.insert(input_.end(), chunk_.data(), chunk_.data() + size);
  }
  if (size == chunk_.size() && size < largest_chunk) chunk_.resize(2 * size);
  if (reader_) std::exchange(reader_, nullptr)();
}

void Link::decrypt(ByteView wire) {
  try {
    cipher_->decrypt(wire, input_);
  } catch (const Error& error) {
    // The alert tells the other end why.
    cipher_->take_output(wire_);
    if (!blocked_ && !output_ended_) send_waiting();
    cause_ = error.what();
    return drop(cause_);
  }
  flush_soon();
  if (cipher_->heard_farewell()) end_input(closed_there);
}

void Link::end_input(const std::string& cause) {
  if (cause_.empty()) cause_ = cause;
  input_ended_ = true;
  call(reader_);
  if (finishing_ && output_ended_) drop(cause);
}

Bytes& Link::output() {
  flush_soon();
  return cipher_ ? plain_ : wire_;
}

void Link::write(ByteView bytes) {
  Bytes& out = output();
  out.insert(out.end(), bytes.begin(), bytes.end());
}

void Link::when_written(Callback callback) {
  writer_ = std::move(callback);
  flush_soon();
}

void Link::flush_soon() {
  if (!std::exchange(listed_, true)) loop_.unflushed_.push_back(shared_from_this());
}

void Link::flush() {
  if (output_ended_) return end_output(cause_);
  if (!connected_ || blocked_) return;
  try {
    if (cipher_) cipher_->encrypt(plain_, wire_);
    if (cipher_ && finishing_ && plain_.empty()) {
      cipher_->say_farewell();
      cipher_->encrypt(plain_, wire_);
    }
  } catch (const Error& error) {
    return drop(error.what());
  }
  trim(plain_);
  if (!send_waiting()) return;
  if (plain_.empty()) call(writer_);
  if (!finishing_) return;
  ::shutdown(socket_.native_handle(), SHUT_WR);
  end_output("it was closed");
}

bool Link::send_waiting() {
  if (wire_.empty()) return true;
  const ssize_t size = ::send(socket_.native_handle(), wire_.data() + sent_, wire_.size() - sent_,
                              MSG_NOSIGNAL | MSG_DONTWAIT);
  if (size < 0 && errno != EAGAIN) {
    end_output(std::generic_category().message(errno));
    look_for_end();
    return false;
  }
  if (size > 0) {
    sent_ += static_cast<std::size_t>(size);
    bytes_written_ += static_cast<std::size_t>(size);
  }
  if (sent_ >= wire_.size() - sent_) {
    wire_.erase(wire_.begin(), wire_.begin() + static_cast<std::ptrdiff_t>(std::exchange(sent_, 0)));
    trim(wire_);
    if (wire_.empty()) return true;
  }
  blocked_ = true;
  socket_.async_wait(Socket::wait_write, [self = shared_from_this()](error_code) {
    self->blocked_ = false;
    self->flush_soon();
  });
  return false;
}

void Link::end_output(const std::string& cause) {
  if (cause_.empty()) cause_ = cause;
  output_ended_ = true;
  plain_ = Bytes{};
  wire_ = Bytes{};
  sent_ = 0;
  call(writer_);
  if (finishing_ && input_ended_) drop(cause);
}

void Link::finish() {
  if (finishing_ || (input_ended_ && output_ended_ && !socket_.is_open())) return;
  finishing_ = true;
  frugal_ = false;
  consume(input().size());
  call(reader_);
  flush_soon();
  look_for_end();
  receive();
}

void Link::drop(const std::string& cause) {
  finishing_ = false;
  end_input(cause);
  end_output(cause);
  error_code ignored;
  socket_.close(ignored);  // NOLINT(*-return-value)
  call(gone_);
}

}  // namespace orrery::net
