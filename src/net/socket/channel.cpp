#include "net/socket/channel.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <openssl/rand.h>
#include <boost/asio/post.hpp>
#include <boost/beast/core/bind_handler.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "net/socket/link.hpp"

namespace orrery::net {
namespace {

namespace beast = boost::beast;
namespace websocket = beast::websocket;

constexpr std::size_t smallest_buffer = 128;
constexpr std::size_t largest_kept_buffer = std::size_t{1} << 20U;
/// Each ping costs a pong, so a peer that sends them and reads nothing could take any amount of memory.
constexpr int most_waiting_pongs = 256;

/// A link as Beast wants it. A write is whole at once, so Beast's frames and those of `Frames` never mix.
struct LinkStream {
  using executor_type = Executor;  // NOLINT(*-identifier-naming)

  Executor get_executor() const { return link->executor(); }

  template <class Buffers, class Handler>
  struct Reading {
    Link* link;
    Buffers buffers;
    Handler handler;

    void operator()() {
      const ByteView input = link->input();
      if (input.empty() && !link->input_ended()) return link->read(std::move(*this));
      const std::size_t size = asio::buffer_copy(buffers, asio::const_buffer{input.data(), input.size()});
      const error_code error = input.empty() ? error_code{asio::error::eof} : error_code{};
      link->consume(size);
      std::move(handler)(error, size);
    }
  };

  template <class Buffers, class Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    Reading<Buffers, std::decay_t<Handler>> reading{link.get(), buffers, std::forward<Handler>(handler)};
    if (link->input().empty()) return link->read(std::move(reading));
    asio::post(get_executor(), std::move(reading));
  }

  template <class Buffers, class Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    const std::size_t size = asio::buffer_size(buffers);
    Bytes& out = link->output();
    out.resize(out.size() + size);
    asio::buffer_copy(asio::mutable_buffer{out.data() + out.size() - size, size}, buffers);
    asio::post(get_executor(), beast::bind_front_handler(std::forward<Handler>(handler), error_code{}, size));
  }

  std::shared_ptr<Link> link;
};

[[maybe_unused]] void beast_close_socket(LinkStream& stream) { stream.link->finish(); }

template <class Handler>
void async_teardown(beast::role_type, LinkStream& stream, Handler&& handler) {
  stream.link->finish();
  asio::post(stream.get_executor(), beast::bind_front_handler(std::forward<Handler>(handler), error_code{}));
}

}  // namespace

/// Beast shakes hands and reads. Frames are written straight into the link, so that many go out in one call.
class Channel::Frames : public std::enable_shared_from_this<Frames> {
 public:
  enum class Opcode : std::uint8_t { binary = 2, close = 8, ping = 9 };

  Frames(std::shared_ptr<Link> link, Owner& listener, std::size_t max_message_bytes)
      : owner(&listener), link_(*link), stream_(LinkStream{std::move(link)}), limit_(max_message_bytes) {
    stream_.read_message_max(0);  // Beast would close at once, with no chance to say why.
    stream_.control_callback([this](websocket::frame_type, beast::string_view) {
      waiting_pongs_ = link_.waiting_bytes() == 0 ? 0 : waiting_pongs_ + 1;
      if (waiting_pongs_ > most_waiting_pongs) link_.drop("it sent pings faster than it read the answers");
    });
  }

  void accept(const std::string& key) {
    namespace http = beast::http;
    http::request<http::empty_body> request{http::verb::get, "/", 11};
    request.set(http::field::host, "orrery");
    request.set(http::field::connection, "upgrade");
    request.set(http::field::upgrade, "websocket");
    request.set(http::field::sec_websocket_version, "13");
    request.set(http::field::sec_websocket_key, key);
    stream_.async_accept(request, Then{shared_from_this(), &Frames::opened});
  }

  void request(const std::string& host) {
    masked_ = true;
    stream_.async_handshake(host, "/", Then{shared_from_this(), &Frames::opened});
  }

  void read() {
    if (message_.size() > largest_kept_buffer) message_ = Bytes{};
    filled_ = 0;
    read_more();
  }

  void write(Opcode opcode, ByteView payload) {
    if (closed_) return;
    std::array<std::byte, 14> head{std::byte{0x80} | static_cast<std::byte>(opcode)};
    const std::size_t size = payload.size();
    const std::size_t size_bytes = size < 126 ? 0 : size < 0x10000 ? 2 : 8;
    head[1] = static_cast<std::byte>((masked_ ? 0x80U : 0U) | (size_bytes == 0   ? size
                                                               : size_bytes == 2 ? 126
                                                                                 : 127));
    for (std::size_t i = 0; i < size_bytes; ++i)
      head[1 + size_bytes - i] = static_cast<std::byte>(size >> (8 * i));
    std::byte* const mask = head.data() + 2 + size_bytes;
    if (masked_) RAND_bytes(reinterpret_cast<unsigned char*>(mask), 4);

    Bytes& out = open_ ? link_.output() : early_;
    out.insert(out.end(), head.data(), masked_ ? mask + 4 : mask);
    out.insert(out.end(), payload.begin(), payload.end());
    if (!masked_) return;
    std::byte* const written = out.data() + out.size() - size;
    for (std::size_t i = 0; i < size; ++i) written[i] ^= mask[i % 4];
  }

  void close(std::uint16_t code) {
    write(Opcode::close, std::array{static_cast<std::byte>(code >> 8U), static_cast<std::byte>(code)});
    closed_ = true;
    if (open_) link_.finish();
  }

  std::size_t waiting_bytes() const { return early_.size() + link_.waiting_bytes(); }

  Owner* owner;

 private:
  /// Goes on with a member if the operation worked. One handler type for all keeps Beast quick to compile.
  struct Then {
    std::shared_ptr<Frames> frames;
    void (Frames::*next)(std::size_t);

    void operator()(error_code error, std::size_t size = 0) const {
      if (frames->owner == nullptr) return;
      if (error) return frames->owner->ended(frames->cause_of(error));
      (*frames.*next)(size);
    }
  };

  std::string cause_of(error_code error) const {
    if (error == websocket::error::closed) {
      return "the other end closed it with code " + std::to_string(stream_.reason().code);
    }
    const bool is_of_link = error == asio::error::eof || error == beast::http::error::end_of_stream;
    return is_of_link ? link_.cause() : error.message();
  }

  void opened(std::size_t) {
    open_ = true;
    link_.write(std::exchange(early_, {}));
    if (closed_) return link_.finish();
    owner->opened();
  }

  void read_more() {
    if (filled_ == message_.size())
      message_.resize(std::min(std::max(2 * filled_, smallest_buffer), limit_) + 1);
    stream_.async_read_some(asio::mutable_buffer{message_.data() + filled_, message_.size() - filled_},
                            Then{shared_from_this(), &Frames::read_part});
  }

  void read_part(std::size_t size) {
    filled_ += size;
    if (filled_ > limit_) return owner->met_too_large();
    if (!stream_.is_message_done()) return read_more();
    owner->received({message_.data(), filled_});
  }

  Link& link_;
  websocket::stream<LinkStream, false> stream_;
  std::size_t limit_;
  Bytes message_;
  std::size_t filled_ = 0;
  Bytes early_;  ///< Frames from before the end of the handshake.
  int waiting_pongs_ = 0;
  bool masked_ = false;
  bool open_ = false;
  bool closed_ = false;
};

Channel::Channel(std::shared_ptr<Link> link, Owner& owner, std::size_t max_message_bytes)
    : frames_(std::make_shared<Frames>(std::move(link), owner, max_message_bytes)) {}
Channel::~Channel() { frames_->owner = nullptr; }

void Channel::accept(const std::string& key) { frames_->accept(key); }
void Channel::request(const std::string& host) { frames_->request(host); }
void Channel::read() { frames_->read(); }
void Channel::send(ByteView message) { frames_->write(Frames::Opcode::binary, message); }
void Channel::ping() { frames_->write(Frames::Opcode::ping, {}); }
void Channel::close(Closing code) { frames_->close(static_cast<std::uint16_t>(code)); }
std::size_t Channel::waiting_bytes() const { return frames_->waiting_bytes(); }

}  // namespace orrery::net
