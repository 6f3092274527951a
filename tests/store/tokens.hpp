#pragma once

#include <orrery/host/players.hpp>
#include <orrery/host/requests.hpp>

#include "store/nodes.hpp"

namespace orrery::test {

struct Token {
  std::uint64_t id = 0;
};

struct Word {
  std::uint64_t number = 0;
};

/// An input: what a world is to do.
struct Order {
  enum Verb : std::uint8_t { send, publish, broadcast, subscribe, create, move };
  Verb verb = send;
  std::string to;
  std::uint64_t number = 0;
};

/// A resource: a line for each message.
struct Heard {
  std::vector<std::string> lines;
};

inline std::vector<std::uint64_t> tokens_in(const WorldView& world) {
  std::vector<std::uint64_t> ids;
  world.each([&](const Token& token) { ids.push_back(token.id); });
  return ids;
}

inline Game talking_game() {
  Game game;
  add_messages(game);
  add_players(game);
  game.on_start([](World& world) { world.set_resource(Heard{}); });
  game.system("hear", [](Events<Message> messages, Resource<Heard> heard) {
    for (const Message& message : messages) {
      if (const auto word = message.read<Word>())
        heard->lines.push_back(message.from + " " + std::to_string(word->number));
      if (const auto why = message.read<Undelivered>()) heard->lines.push_back("undelivered " + why->world);
      if (const auto done = message.read<WorldRequestDone>())
        heard->lines.push_back("done " + done->world + " " + done->error);
    }
  });
  game.system("obey", [](World& world, Events<Order> orders) {
    const std::vector<Entity> tokens = world.entities(world.game().query<With<Token>>());
    for (const Order& order : orders) {
      world.patch_resource([&](Outbox& outbox) {
        if (order.verb == Order::send) outbox.send(order.to, Word{order.number});
        if (order.verb == Order::publish) outbox.publish(order.to, Word{order.number});
        if (order.verb == Order::broadcast) outbox.broadcast(Word{order.number});
        if (order.verb == Order::subscribe) outbox.subscribe(order.to);
        if (order.verb == Order::create) create_world(outbox, {order.to});
        if (order.verb == Order::move) move_to_world(outbox, {tokens.at(0)}, order.to);
      });
    }
  });
  return game;
}

}  // namespace orrery::test
