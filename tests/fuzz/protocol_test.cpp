#include <gtest/gtest.h>

#include <orrery/net/feed.hpp>

#include "compatibility/1.0/formats/game.hpp"
#include "fuzz/fuzzer/fuzzer.hpp"
#include "host/player_command.hpp"
#include "net/conversation.hpp"
#include "net/mirror/sent_view.hpp"

namespace orrery::fuzz {
namespace {

using namespace protocol;

Bytes encoded_again(ByteView message) {
  switch (kind_of(message)) {
    case protocol::Message::hello:
      return encode(decode_hello(message));
    case protocol::Message::goodbye:
      return encode(decode_goodbye(message));
    case protocol::Message::welcome:
      decode_seating(message);
      return encode(decode_welcome(message));
    case protocol::Message::input:
      return encode(decode_input(message));
    case protocol::Message::leave:
      return encode_leave(decode_leave(message));
    default:
      return encode(decode_rooms(message));
  }
}

/// Follows a connection as a client does, and writes the hash that each update then needs.
void reseal_updates(Parts& messages) {
  Schema schema;
  std::optional<SentView> view;
  for (Bytes& message : messages) {
    if (kind_of(message) == protocol::Message::welcome) {
      schema = decode_welcome(message).schema;
      view.emplace(schema.components, schema.resources);
      continue;
    }
    ByteReader in{ByteView{message}.subspan(1)};
    in.varint();
    const std::size_t hash_at = message.size() - in.remaining();
    in.fixed<std::uint32_t>();
    in.varint();
    in.varint();
    for (std::size_t left = in.count(); left > 0; --left) {
      const std::uint64_t place = in.varint();
      if (place >= schema.events.size()) return;
      read_value(in, *schema.events[place], Value{*schema.events[place]}.data());
    }
    if (!view) return;
    std::vector<SentView::Touch> touched;
    view->read(in, kind_of(message) == protocol::Message::baseline, touched);
    const std::uint32_t hash = view->hash();
    std::memcpy(&message[hash_at], &hash, sizeof hash);
  }
}

class FuzzProtocol : public testing::Test {
 protected:
  Bytes welcome(std::uint64_t last_input = 0) const {
    return encode(
        Welcome{{"hall", "room", "ada", "session", "key", player, last_input, 4, 100}, feed.schema()});
  }
  Bytes update(InputProgress progress = {}) {
    feed.hand_out_events(world, std::array{&viewer});
    feed.advance(world.light_snapshot());
    const ByteView bytes = feed.update_for(viewer, progress);
    return {bytes.begin(), bytes.end()};
  }
  Bytes wish() const {
    const Bytes value = to_bytes(fair::Wish{3, fair::full_sampler(player)});
    return encode(Input{1, 4, "Wish", shape_tag(type_of<fair::Wish>()), value});
  }

  World world = fair::make_world(fair::make_game());
  Entity player = find_player(world, "ada");
  Feed feed{world.light_snapshot()};
  Viewer viewer{player};
};

TEST_F(FuzzProtocol, Messages) {
  const std::vector<Parameter> options{{"size", "3"}, {"map", "moor"}};
  const auto take = [](const Parts& input) {
    const Bytes again = encoded_again(input[0]);
    must_succeed([&] { require(encoded_again(again) == again, "a message comes back from its bytes"); });
  };
  run({.seeds = {{encode(Hello{{Join::Want::new_room, "hall", "duel", options, "Ada", "key", true, true}})},
                 {welcome()},
                 {wish()},
                 {encode_leave(300)},
                 {encode(Goodbye{Reason::full, "no room"})},
                 {encode(std::vector<RoomListing>{{"hall", "duel", 1, 2, true, options}, {"yard", ""}})}},
       .take = take,
       .batches = 10});
}

TEST_F(FuzzProtocol, WhatAClientReceives) {
  Parts messages{welcome(), update()};
  fair::move_on(world);
  messages.push_back(update({2, 1}));
  world.patch(player, [](fair::Sampler& sampler) { sampler = {.i16 = 5, .text = "new", .at = {9, 9, 9}}; });
  world.despawn(find_named(world, "Tent"));
  world.step();
  messages.push_back(update({3, 3}));
  Parts rejoining = messages;
  viewer = Viewer{player};
  rejoining.push_back(update({3, 3}));
  viewer = Viewer{player};
  rejoining.insert(rejoining.end(), {welcome(1), update({1, 1})});

  const auto take = [](const Parts& input) {
    ClientOptions options;
    if (input[1].size() % 2 == 0) options.types = {&type_of<fair::Sampler>(), &type_of<fair::Bell>()};
    Conversation client{{}, options};
    client.begin();
    Allowance::Time now;
    for (const Bytes& message : input) {
      const auto seen = [&] { return client.mirror() ? client.mirror()->world().hash() : 0; };
      const std::uint64_t before = seen();
      if (!succeeds([&] { client.take(message); })) {
        require(seen() == before, "a refused message changes nothing");
        refuse();
      }
      if (client.mirror()) succeeds([&] { client.send(fair::Wish{}); });
      now += std::chrono::seconds{1};
      while (const auto sent = client.next_to_send(now)) must_succeed([&] { decode_input(*sent); });
    }
    if (!client.mirror()) return;
    const Snapshot view = client.mirror()->world().snapshot();
    must_succeed([&] { Snapshot::decode(view.game(), view.encode()); });
  };
  run({.seeds = {messages, rejoining}, .take = take, .reseal = reseal_updates});
}

TEST_F(FuzzProtocol, WhatAPlayerSends) {
  Mirror mirror{feed.schema()};
  mirror.apply(update());
  const Snapshot start = world.snapshot();
  const auto take = [&](const Parts& message) {
    const Input input = decode_input(message[0]);
    const auto* body = reinterpret_cast<const std::uint8_t*>(input.value.data());
    const detail::PlayerCommand command{.kind = detail::PlayerCommand::Kind::send,
                                        .player = "ada",
                                        .number = input.number,
                                        .type = std::string{input.type},
                                        .shape = type_of<fair::Wish>().shape,
                                        .body = {body, body + input.value.size()},
                                        .seen_tick = input.seen_tick};
    world.restore(start);
    must_succeed([&] {
      world.step({command});
      mirror.apply(update());
    });
    const auto* taken = world.try_get<fair::Sampler>(player);
    require(world.events<InputRefused>().empty() == (taken != nullptr), "an input is taken or else refused");
    if (!taken) refuse();
    must_succeed([&] { to_json(*taken); });
  };
  run({.seeds = {{wish()}}, .take = take});
}

}  // namespace
}  // namespace orrery::fuzz
