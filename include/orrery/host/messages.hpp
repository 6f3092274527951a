#pragma once

/// Messages between the worlds of a host. A system sends through `Resource<Outbox>` and receives
/// `Events<Message>`.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <orrery/core/game.hpp>
#include <orrery/core/value_view.hpp>

namespace orrery {

/// Lets the game's worlds send and receive. Call it before adding a start hook that uses the `Outbox`.
/// A world can send `outbox_capacity` messages a tick. A second call does nothing.
void add_messages(Game& game, std::uint32_t outbox_capacity = 1024);

enum class Audience : std::uint8_t { world, topic, all };

struct Message {
  /// Nothing if it holds another type. Throws `Code::type_conflict` if the name fits and the fields do not.
  template <class T>
  std::optional<T> read() const {
    const std::optional<Value> value = read(type_of<T>());
    return value ? std::optional{value->as<T>()} : std::nullopt;
  }
  std::optional<Value> read(const Type& wanted) const;

  Audience audience = Audience::world;
  std::string to;              ///< A world or a topic. The empty world is host code.
  std::string from;            ///< The host fills it in. Empty for host code.
  std::uint64_t number = 0;    ///< Each sender counts from 1.
  std::uint64_t reply_to = 0;  ///< The number of the message that this answers, or 0.
  std::string type;
  std::uint64_t shape = 0;
  std::vector<std::uint8_t> body;
};

/// The host's reply to a message that some world did not get.
struct Undelivered {
  enum class Reason : std::uint8_t {
    full,      ///< Too much already waits for the world.
    unknown,   ///< There is no such world.
    deaf,      ///< Its game takes no messages.
    failed,    ///< It has stopped.
    gone,      ///< It was removed, reset or restarted before its next tick.
    rejected,  ///< The message made its tick fail, and was dropped.
  };
  Reason reason = Reason::full;
  std::string world;         ///< Of several, the first by name.
  std::uint32_t worlds = 1;  ///< How many missed it.
};

/// The resource through which a world sends. It is state, so a tick that is undone has sent nothing.
/// Each way to send returns the message's number, and throws `Code::limit` if the outbox is `full`.
struct Outbox {
  /// An empty name sends to host code.
  std::uint64_t send(std::string world, ValueView payload);
  std::uint64_t publish(std::string topic, ValueView payload);
  /// To every other world that takes messages, and to host code.
  std::uint64_t broadcast(ValueView payload);
  std::uint64_t reply(const Message& message, ValueView payload);
  bool full() const { return messages.size() >= capacity; }

  /// These hold from the end of this tick, for what is published in it too.
  void subscribe(std::string topic);
  void unsubscribe(std::string_view topic);

  std::uint32_t capacity = 0;
  std::uint64_t sent = 0;
  std::vector<Message> messages;    ///< Until the tick after the host took them.
  std::vector<std::string> topics;  ///< In order.
};

// These leave the plain names to games.
template <>
inline constexpr std::string_view declared_name<Message> = "BusMessage";
template <>
inline constexpr std::string_view declared_name<Outbox> = "BusOutbox";

}  // namespace orrery
