#include <orrery/net/client.hpp>

namespace orrery {

Client::Client(const Address& server, const std::string& world, const ClientOptions& options)
    : socket_(server, options.timeout) {
  socket_.send(encode(protocol::Hello{.world = world}), options.timeout);
  if (const std::optional<ByteView> message = receive(options.timeout)) {
    const protocol::Welcome welcome = protocol::decode_welcome(*message);
    tick_rate_ = welcome.tick_rate;
    mirror_.emplace(welcome, options.components);
    if (update(options.timeout)) return;
  }
  throw Error{Code::unavailable, "the server at " + to_string(server) + " did not send world '" + world +
                                     "' in time. Try again, or raise ClientOptions::timeout"};
}

bool Client::update(std::chrono::milliseconds timeout) {
  const std::optional<ByteView> message = receive(timeout);
  if (message) mirror_->apply(*message);
  return message.has_value();
}

std::optional<ByteView> Client::receive(std::chrono::milliseconds timeout) {
  if (!goodbye_) {
    const std::optional<ByteView> message = socket_.receive(timeout);
    if (!message || protocol::kind_of(*message) != protocol::Message::goodbye) return message;
    goodbye_ = protocol::decode_goodbye(*message);
  }
  throw Disconnected{*goodbye_};
}

}  // namespace orrery
