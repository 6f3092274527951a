#pragma once

#include <deque>
#include <optional>

#include <orrery/net/client.hpp>

#include "net/allowance.hpp"
#include "net/messages.hpp"

namespace orrery::protocol {

/// A client's half of the protocol, over any number of connections, without the socket.
class Conversation {
 public:
  Conversation(Join join, const ClientOptions& options) : join_(std::move(join)), known_(options.types) {}

  /// The first message of a new connection.
  Bytes begin();
  /// True for an update. Throws `Disconnected` for a goodbye, and `Code::bad_data`.
  bool take(ByteView message);
  /// What may be sent now, one message at a time.
  std::optional<Bytes> next_to_send(Allowance::Time now);
  bool has_unsent() const { return !kept_.empty() && sent_ < kept_.back().number; }

  std::uint64_t send(ValueView input);
  void leave() { wants_to_leave_ = true; }

  /// Whether this connection has brought a baseline.
  bool is_live() const { return is_live_; }
  /// Null before the first baseline.
  const Mirror* mirror() const { return room_ ? &room_->mirror : nullptr; }
  const Welcome& welcome() const { return room_->welcome; }
  /// A server that has just got the seat may not yet know how much of it is durable.
  InputProgress progress() const { return {room_->mirror.progress().applied, durable_}; }

 private:
  struct Followed {
    Welcome welcome;
    Mirror mirror;
  };
  struct Kept {
    std::uint64_t number;
    std::uint64_t seen_tick;
    const Type* type;
    std::uint32_t shape;
    Bytes value = {};
  };

  void take_welcome(Welcome welcome);

  Join join_;
  std::vector<const Type*> known_;
  std::optional<Followed> room_;
  std::optional<Followed> next_room_;  ///< From its welcome to its baseline.
  std::string guest_key_;
  bool is_live_ = false;

  std::deque<Kept> kept_;  ///< Those after `durable_`.
  std::uint64_t durable_ = 0;
  std::uint64_t sent_ = 0;
  Allowance allowance_;
  bool wants_to_leave_ = false;
  bool has_sent_leave_ = false;
};

}  // namespace orrery::protocol
