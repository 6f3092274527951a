/// The half of the bus that is inside a world.

#include <orrery/host/messages.hpp>

#include <algorithm>

#include "host/bookkeeping.hpp"
#include "host/delivery.hpp"

namespace orrery {

using namespace detail;

namespace {

/// A service that marks a game.
struct TakesMessages {};

std::uint64_t put(Outbox& outbox, Message message) {
  if (outbox.full()) {
    throw Error{Code::limit, "the outbox is full, with " + std::to_string(outbox.messages.size()) +
                                 " messages that no host has taken. Check full() first, or give add_messages"
                                 " a larger capacity"};
  }
  message.number = outbox.sent + 1;
  outbox.messages.push_back(std::move(message));
  return ++outbox.sent;
}

/// Notes the message's number. False for a repeat.
bool is_new(World& world, const BusDelivery& delivery) {
  const Message& message = delivery.message;
  if (message.from.empty()) return true;  // Host code is never run twice.
  bool fresh = false;
  world.patch_resource([&](BusSenders& known) {
    auto sender = std::ranges::lower_bound(known.senders, message.from, {}, &BusSenders::Sender::name);
    if (sender == known.senders.end() || sender->name != message.from)
      sender = known.senders.insert(sender, {message.from});
    fresh = delivery.kind != BusDelivery::Kind::resent || message.number > sender->number;
    if (fresh) sender->number = message.number;
  });
  return fresh;
}

void receive(World& world, const BusDelivery& delivery, const Emit<Message>& emit) {
  const Message& message = delivery.message;
  switch (delivery.kind) {
    case BusDelivery::Kind::message:
    case BusDelivery::Kind::resent:
      if (is_new(world, delivery)) emit(message);
      break;
    case BusDelivery::Kind::mailed:
      emit(message);
      break;
    case BusDelivery::Kind::taken:
      drop_sent(world, message.number);
      break;
    case BusDelivery::Kind::forget:
      world.patch_resource([&](BusSenders& known) {
        std::erase_if(known.senders, [&](const auto& sender) { return sender.name == message.from; });
      });
      break;
  }
}

}  // namespace

bool detail::takes_messages(const Game& game) { return game.service<TakesMessages>() != nullptr; }

void detail::drop_sent(World& world, std::uint64_t number) {
  world.patch_resource([&](Outbox& outbox) {
    std::erase_if(outbox.messages, [&](const Message& sent) { return sent.number <= number; });
  });
}

std::vector<std::uint8_t> detail::body_of(ValueView value) {
  const Bytes bytes = to_bytes(*value.type, value.data);
  const auto* body = reinterpret_cast<const std::uint8_t*>(bytes.data());
  return {body, body + bytes.size()};
}

Value detail::read_body(const Type& type, std::span<const std::uint8_t> body) {
  Value value{type};
  from_bytes(std::as_bytes(body), type, value.data());
  return value;
}

Message detail::make_message(Audience audience, std::string to, ValueView payload, std::uint64_t reply_to) {
  const Type& type = *payload.type;
  return {audience, std::move(to), {}, 0, reply_to, type.name, type.shape, body_of(payload)};
}

void add_messages(Game& game, std::uint32_t outbox_capacity) {
  if (takes_messages(game)) return;
  const auto furnish = [outbox_capacity](World& world) {
    if (!world.try_resource<Outbox>()) world.set_resource(Outbox{outbox_capacity, 0, {}, {}});
    if (!world.try_resource<BusSenders>()) world.set_resource(BusSenders{});
  };
  game.stage_before("messages", "inputs");
  game.on_start(furnish);
  game.system("messages",
              [furnish](World& world, Events<BusDelivery> deliveries, Emit<Message> emit) {
                furnish(world);  // A world may have been saved before its game took messages.
                for (const BusDelivery& delivery : deliveries) receive(world, delivery, emit);
              })
      .in("messages");
  declare_bookkeeping<Message, Outbox, BusDelivery, BusSenders>(game);
  game.provide(std::make_shared<TakesMessages>());
}

std::optional<Value> Message::read(const Type& wanted) const {
  if (wanted.name != type) return std::nullopt;
  if (wanted.shape != shape) {
    throw Error{Code::type_conflict, "the " + type + " from " +
                                         (from.empty() ? "host code" : "'" + from + "'") +
                                         " has other fields than " + describe(wanted) +
                                         ". Give both ends the same fields, or rename one type"};
  }
  return read_body(wanted, body);
}

std::uint64_t Outbox::send(std::string world, ValueView payload) {
  return put(*this, make_message(Audience::world, std::move(world), payload));
}

std::uint64_t Outbox::publish(std::string topic, ValueView payload) {
  return put(*this, make_message(Audience::topic, std::move(topic), payload));
}

std::uint64_t Outbox::broadcast(ValueView payload) {
  return put(*this, make_message(Audience::all, {}, payload));
}

std::uint64_t Outbox::reply(const Message& message, ValueView payload) {
  return put(*this, make_message(Audience::world, message.from, payload, message.number));
}

void Outbox::subscribe(std::string topic) {
  const auto place = std::ranges::lower_bound(topics, topic);
  if (place == topics.end() || *place != topic) topics.insert(place, std::move(topic));
}

void Outbox::unsubscribe(std::string_view topic) { std::erase(topics, topic); }

}  // namespace orrery
