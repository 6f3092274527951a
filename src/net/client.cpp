#include <orrery/net/client.hpp>

#include <random>
#include <thread>

#include "net/conversation.hpp"
#include "net/messages.hpp"
#include "net/web_socket.hpp"

namespace orrery {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

constexpr milliseconds longest_silence = 5s;
/// For each node, while there is another to try: one that is frozen takes connections and never answers.
constexpr milliseconds quick_connect = 2s;
constexpr milliseconds first_pause = 50ms;
constexpr milliseconds longest_pause = 1s;
/// How often inputs that wait for the rate are looked at.
constexpr milliseconds pacing = 5ms;

milliseconds until(Clock::time_point time) {
  return std::max(0ms, std::chrono::ceil<milliseconds>(time - Clock::now()));
}

}  // namespace

class Client::Parts {
 public:
  Parts(const Address& server, const Join& join, const ClientOptions& options)
      : conversation(join, options), options_(options), nodes_{server} {
    if (join.want == Join::Want::list) throw Error{Code::invalid_argument, "for the rooms, call list_rooms"};
    nodes_.insert(nodes_.end(), options.other_nodes.begin(), options.other_nodes.end());
    give_up_at_ = Clock::now() + options.timeout;
    if (update(*give_up_at_)) return;
    if (last_trouble_) std::rethrow_exception(last_trouble_);
    throw Error{Code::unavailable, "the server at " + to_string(server) +
                                       " did not answer in time. Try again, or raise ClientOptions::timeout"};
  }

  bool update(Clock::time_point deadline) {
    if (ending_) std::rethrow_exception(ending_);
    do {
      const bool had_socket = socket_.has_value();
      try {
        if (!had_socket && !connect(deadline)) return false;
        if (receive(deadline)) return true;
      } catch (const Disconnected& goodbye) {
        lose_connection(protocol::is_passing(goodbye.reason()));
      } catch (const Error& error) {
        // A first connection that no node takes is likelier a wrong address than an outage.
        const bool is_hopeless =
            !conversation.mirror() && !had_socket && !socket_ && ++refusals_ >= nodes_.size();
        lose_connection(error.code() == Code::unavailable && !is_hopeless);
      }
    } while (Clock::now() < deadline);
    return false;
  }

  /// A failure shows at the next update.
  void flush_quietly() try {
    if (socket_) flush();
  } catch (const Error&) {
    is_broken_ = true;
  }

  void leave() {
    conversation.leave();
    try {
      for (const auto deadline = Clock::now() + options_.timeout; Clock::now() < deadline;) update(deadline);
    } catch (const Disconnected& goodbye) {
      // The answer may have been lost with a connection.
      if (goodbye.reason() == protocol::Reason::left || goodbye.reason() == protocol::Reason::expired) return;
      throw;
    }
    throw Error{Code::unavailable,
                "the server did not confirm the leave in time. The seat ends with its grace period"};
  }

  bool is_connected() const { return socket_ && conversation.is_live(); }

  protocol::Conversation conversation;
  std::uint64_t reconnections = 0;
  std::uint64_t received_bytes = 0;

 private:
  bool connect(Clock::time_point deadline) {
    std::this_thread::sleep_until(std::min(next_try_, deadline));
    if (Clock::now() < next_try_) return false;
    const milliseconds wait = nodes_.size() > 1 || conversation.mirror() ? quick_connect : options_.timeout;
    socket_.emplace(nodes_[node_], wait, options_.ca_file);
    socket_->send(conversation.begin(), wait);
    heard_at_ = Clock::now();
    is_broken_ = false;
    return true;
  }

  void flush() {
    while (const std::optional<Bytes> message = conversation.next_to_send(Clock::now()))
      socket_->send(*message, longest_silence);
  }

  bool receive(Clock::time_point deadline) {
    while (true) {
      // After a failed write, the server's goodbye may still be there to read.
      if (!is_broken_) flush_quietly();
      const milliseconds wait = until(std::min(deadline, heard_at_ + longest_silence));
      const auto message = socket_->receive(conversation.has_unsent() ? std::min(wait, pacing) : wait);
      if (!message) {
        if (Clock::now() < heard_at_ + longest_silence) return false;
        throw Error{Code::unavailable, "the server at " + to_string(nodes_[node_]) + " has fallen silent"};
      }
      heard_at_ = Clock::now();
      received_bytes += message->size();
      const bool is_resuming = give_up_at_ && conversation.mirror();
      if (!conversation.take(*message)) continue;
      reconnections += is_resuming;
      give_up_at_.reset();
      pause_ = 0ms;
      return true;
    }
  }

  /// Inside a handler, whose exception it throws unless another try is worth it.
  void lose_connection(bool may_pass) {
    socket_.reset();
    last_trouble_ = std::current_exception();
    const Clock::time_point now = Clock::now();
    give_up_at_ = give_up_at_.value_or(now + options_.reconnect_for);
    if (!may_pass || now >= *give_up_at_) {
      ending_ = last_trouble_;
      std::rethrow_exception(ending_);
    }
    node_ = (node_ + 1) % nodes_.size();
    // Clients that lost one server together must not all come back together.
    next_try_ = now + pause_ * std::uniform_int_distribution{50, 100}(random_) / 100;
    pause_ = std::clamp(2 * pause_, first_pause, longest_pause);
  }

  ClientOptions options_;
  std::vector<Address> nodes_;
  std::size_t node_ = 0;
  std::optional<WebSocket> socket_;
  Clock::time_point heard_at_;
  bool is_broken_ = false;

  std::optional<Clock::time_point> give_up_at_;  ///< While it is not in its room.
  Clock::time_point next_try_;
  milliseconds pause_{};
  std::size_t refusals_ = 0;
  std::minstd_rand random_{std::random_device{}()};
  std::exception_ptr last_trouble_;
  std::exception_ptr ending_;
};

Client::Client(const Address& server, const Join& join, const ClientOptions& options)
    : parts_(std::make_unique<Parts>(server, join, options)) {}
Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

bool Client::update(milliseconds timeout) { return parts_->update(Clock::now() + timeout); }

std::uint64_t Client::send(ValueView input) {
  const std::uint64_t number = parts_->conversation.send(input);
  parts_->flush_quietly();
  return number;
}

void Client::leave() { parts_->leave(); }
const Mirror& Client::mirror() const { return *parts_->conversation.mirror(); }
const Seating& Client::seating() const { return parts_->conversation.welcome().seating; }
const protocol::Schema& Client::schema() const { return parts_->conversation.welcome().schema; }
InputProgress Client::progress() const { return parts_->conversation.progress(); }
bool Client::is_connected() const { return parts_->is_connected(); }
std::uint64_t Client::reconnections() const { return parts_->reconnections; }
std::uint64_t Client::received_bytes() const { return parts_->received_bytes; }

std::vector<RoomListing> list_rooms(const Address& server, const std::string& kind,
                                    const std::vector<Parameter>& filters, const ClientOptions& options) {
  WebSocket socket{server, options.timeout, options.ca_file};
  socket.send(encode(protocol::Hello{{.want = Join::Want::list, .kind = kind, .options = filters}}),
              options.timeout);
  const std::optional<ByteView> answer = socket.receive(options.timeout);
  if (!answer)
    throw Error{Code::unavailable, "the server at " + to_string(server) + " did not list its rooms in time"};
  if (protocol::kind_of(*answer) == protocol::Message::goodbye)
    throw protocol::decode_goodbye(*answer).error();
  return protocol::decode_rooms(*answer);
}

}  // namespace orrery
