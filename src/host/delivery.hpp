#pragma once

/// What passes between a host's bus and the system that `add_messages` gives a game.

#include <orrery/core/world.hpp>
#include <orrery/host/messages.hpp>

namespace orrery::detail {

/// The bus's one kind of input, so that all it tells a world stays in order.
struct BusDelivery {
  enum class Kind : std::uint8_t {
    message,
    taken,   ///< The outbox may drop all up to `message.number`.
    forget,  ///< The sender `message.from` is gone, and its name may count from 1 again.
  };
  Kind kind = Kind::message;
  Message message;
};

/// A resource: the last number from each sender, by which repeats are dropped.
struct BusSenders {
  struct Sender {
    std::string name;
    std::uint64_t number = 0;
  };
  std::vector<Sender> senders;  ///< In the order of their names.
};

bool takes_messages(const Game& game);

/// With no sender and no number yet.
Message make_message(Audience audience, std::string to, const Payload& payload, std::uint64_t reply_to = 0);

}  // namespace orrery::detail
