#pragma once

/// What passes between a host's bus and the system that `add_messages` gives a game.

#include <orrery/core/value_view.hpp>
#include <orrery/core/world.hpp>
#include <orrery/host/messages.hpp>

namespace orrery::detail {

/// The bus's one kind of input, so that all it tells a world stays in order.
struct BusDelivery {
  enum class Kind : std::uint8_t {
    message,
    resent,  ///< It was in the outbox when its sender came to the host, so the receiver may have had it.
    taken,   ///< The outbox may drop all up to `message.number`.
    forget,  ///< The sender `message.from` is gone, and its name may count from 1 again.
    mailed,  ///< It came through the store, which never repeats one.
  };
  Kind kind = Kind::message;
  Message message;

  /// The bus's own bookkeeping, which no game sees.
  bool is_notice() const { return kind == Kind::taken || kind == Kind::forget; }
};

/// Null for any other input.
inline const BusDelivery* as_delivery(const Value& input) {
  return &input.type() == &type_of<BusDelivery>() ? &input.as<BusDelivery>() : nullptr;
}

inline bool is_notice(const Value& input) {
  const BusDelivery* delivery = as_delivery(input);
  return delivery && delivery->is_notice();
}

/// A resource: the last number from each sender, by which repeats are dropped.
struct BusSenders {
  struct Sender {
    std::string name;
    std::uint64_t number = 0;
  };
  std::vector<Sender> senders;  ///< In the order of their names.
};

bool takes_messages(const Game& game);

/// Takes the messages up to this number out of the world's outbox.
void drop_sent(World& world, std::uint64_t number);

/// A value's binary form, as a message or a player's input holds it.
std::vector<std::uint8_t> body_of(ValueView value);
/// Throws `Code::bad_data`.
Value read_body(const Type& type, std::span<const std::uint8_t> body);

/// As `Message::read`, but a type of that name with other fields is just another type.
template <class T>
std::optional<T> read_if(const Message& message) {
  return message.shape == type_of<T>().shape ? message.read<T>() : std::nullopt;
}

/// With no sender and no number yet.
Message make_message(Audience audience, std::string to, ValueView payload, std::uint64_t reply_to = 0);

}  // namespace orrery::detail
