/// A real server takes the bytes that the clients of the recorded exchanges sent.

#include <fstream>

#include <orrery/host/rooms.hpp>

#include "net/exchange.hpp"
#include "net/exchange_game.hpp"
#include "server/serving.hpp"

namespace orrery::test {
namespace {

using Kind = protocol::Message;

struct DuelRules {
  std::int32_t lives = 3;
  std::string map = "field";
};

class RecordedClient : public Serving {
 protected:
  RecordedClient() {
    Game game = recorded::exchange_game();
    game.parameters<DuelRules>();
    add_room_kind(game, {.name = "room"});
    add_room_kind(game, {.name = "duel", .options = {"lives", "map"}});
    listen(game);
  }

  static std::vector<Bytes> sent_in(const std::string& name) {
    const Json exchange = Json::parse(std::ifstream{exchanges / (name + ".json")});
    std::vector<Bytes> messages;
    for (const Json& step : exchange["steps"]) {
      if (step.contains("sent")) messages.push_back(from_hex(step["sent"]));
    }
    return messages;
  }
  WebSocket greet(const Bytes& hello) {
    return meanwhile([&] {
      WebSocket socket{server->address(), patience};
      socket.send(hello, patience);
      return socket;
    });
  }
};

TEST_F(RecordedClient, JoinsSendsItsInputsAndLeaves) {
  const std::vector<Bytes> sent = sent_in("inputs");
  WebSocket socket = greet(sent.front());
  const Seating seating = protocol::decode_seating(receive(socket, Kind::welcome));
  receive(socket, Kind::baseline);
  for (std::size_t at = 1; at + 1 < sent.size(); ++at) socket.send(sent[at], patience);
  const World& room = *host.find(seating.room);
  serve_until([&] { return room.get<PlayerSeat>(seating.entity).last_input == 4; });
  EXPECT_EQ(room.get<PlayerSeat>(seating.entity).name, "Ada");
  EXPECT_EQ(room.get<Place>(seating.entity).x, 6);

  socket.send(sent.back(), patience);
  EXPECT_EQ(goodbye_on(socket).reason, Reason::left);
}

TEST_F(RecordedClient, MakesAPrivateRoomWithItsOptions) {
  WebSocket socket = greet(sent_in("new_room").front());
  EXPECT_EQ(protocol::decode_seating(receive(socket, Kind::welcome)).kind, "duel");
  const World& room = *host.find("den");
  EXPECT_EQ(to_json(room.resource<DuelRules>()), R"({"lives":5,"map":"moor"})");
  EXPECT_TRUE(room.resource<RoomState>().is_private);
}

TEST_F(RecordedClient, ListsTheRoomsThatFitAndWatchesOne) {
  const Client first = join({.want = Want::new_room, .room = "hall", .kind = "duel"});
  const Client second = join({.want = Want::new_room, .kind = "duel", .options = {{"lives", "1"}}});
  WebSocket lobby = greet(sent_in("list").front());
  EXPECT_THAT(protocol::decode_rooms(receive(lobby, Kind::rooms)),
              testing::ElementsAre(testing::Field(&RoomListing::name, "hall")));

  WebSocket spectator = greet(sent_in("spectator").front());
  const Seating seating = protocol::decode_seating(receive(spectator, Kind::welcome));
  EXPECT_EQ(seating.room, "hall");
  EXPECT_EQ(seating.session, "");
}

TEST_F(RecordedClient, IsToldThatAnotherServersSessionHasExpired) {
  WebSocket socket = greet(sent_in("resume").back());
  EXPECT_EQ(goodbye_on(socket).reason, Reason::expired);
}

}  // namespace
}  // namespace orrery::test
