#include "net/web_socket.hpp"

#include <string>

#include <orrery/core/error.hpp>
#include <orrery/net/protocol.hpp>

#include "net/messages.hpp"
#include "net/socket/channel.hpp"
#include "net/socket/link.hpp"

namespace orrery {
namespace {

using Clock = std::chrono::steady_clock;

std::optional<net::Cipher> cipher_for(const Address& server, const std::filesystem::path& ca_file) {
  if (!server.tls) return std::nullopt;
  if (!ca_file.empty()) return net::TlsContext::trusting(ca_file).connect(server.host);
  static const net::TlsContext system = net::TlsContext::trusting({});  // Reading the roots is slow.
  return system.connect(server.host);
}

}  // namespace

class WebSocket::Stream final : net::Channel::Owner {
 public:
  Stream(const Address& server, const std::filesystem::path& ca_file)
      : name_(to_string(server)),
        link_(net::Link::connect(loop_, server, cipher_for(server, ca_file))),
        channel_(link_, *this, protocol::max_server_message_bytes) {}
  ~Stream() { link_->drop("it was closed"); }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  void open(bool tls, Clock::time_point deadline) {
    channel_.request(name_);
    if (wait(deadline, [this] { return open_ || ended_; }) && open_) return;
    throw Error{Code::unavailable,
                "cannot connect to " + name_ + ": " + ended_.value_or("Connection timed out") +
                    ". Check the address, and that an Orrery server runs there " +
                    (tls ? "with TLS and a trusted certificate for that host" : "without TLS")};
  }

  void send(ByteView message, Clock::time_point deadline) {
    if (ended_) fail(*ended_);
    channel_.send(message);
    if (!wait(deadline, [this] { return link_->waiting_bytes() == 0; })) link_->drop("Connection timed out");
    if (link_->output_ended()) fail(link_->cause());
  }

  std::optional<ByteView> receive(Clock::time_point deadline) {
    // A read that ran out of time is still under way.
    if (!ended_ && !std::exchange(reading_, true)) channel_.read();
    if (!wait(deadline, [this] { return message_ || ended_; })) return std::nullopt;
    if (!message_) fail(*ended_);
    reading_ = false;
    return std::exchange(message_, std::nullopt);
  }

 private:
  void opened() override { open_ = true; }
  void received(ByteView message) override { message_ = message; }
  void met_too_large() override { ended_ = "a message was larger than the protocol allows"; }
  void ended(const std::string& cause) override { ended_ = cause; }

  bool wait(Clock::time_point deadline, const auto& done) {
    for (loop_.flush(); !done(); loop_.flush()) {
      if (loop_.io.run_one_until(deadline) == 0 && loop_.io.poll_one() == 0) return false;
    }
    return true;
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw Error{Code::unavailable, "the connection to " + name_ + " ended: " + cause + ". Connect again"};
  }

  std::string name_;
  net::Loop loop_;
  std::shared_ptr<net::Link> link_;
  net::Channel channel_;
  std::optional<ByteView> message_;
  std::optional<std::string> ended_;
  bool open_ = false;
  bool reading_ = false;
};

WebSocket::WebSocket(const Address& server, std::chrono::milliseconds timeout,
                     const std::filesystem::path& ca_file)
    : stream_(std::make_unique<Stream>(server, ca_file)) {
  stream_->open(server.tls, Clock::now() + timeout);
}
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
