#include "server/serving.hpp"

namespace orrery::test {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

class Rooms : public Serving {
 protected:
  Rooms() { listen(game); }

  static Join new_room(const std::string& kind, const std::string& name = {}) {
    return {.want = Want::new_room, .room = name, .kind = kind};
  }

  Game game = ledger_game(
      {{.name = "duel", .capacity = 2, .spectators = 1, .parameters = {{"house", "7"}}, .options = {"stake"}},
       {.name = "brief", .when_empty = WhenEmpty::erase, .empty_for = 0s},
       {.name = "vault", .made_by_clients = false}});
};

TEST_F(Rooms, AnyRoomFillsOneBeforeItMakesTheNext) {
  const std::array clients{join(), join(), join()};
  EXPECT_EQ(clients[0].seating().room, clients[1].seating().room);
  EXPECT_NE(clients[0].seating().room, clients[2].seating().room);
  EXPECT_NE(room_of(clients[0]).seed(), room_of(clients[2]).seed());
  EXPECT_EQ(clients[2].seating().kind, "duel");
  EXPECT_EQ(room_of(clients[2]).resource<Table>().house, 7);
  EXPECT_THAT(rooms(), ElementsAre(Field(&RoomListing::players, 2), Field(&RoomListing::players, 1)));
  EXPECT_THAT([&] { join(named(clients[0].seating().room)); },
              is_dismissed(Reason::full, "has its 2 players"));
}

TEST_F(Rooms, ACrowdThatComesAtOnceFillsEachRoomExactly) {
  std::vector<std::future<Client>> arrivals(20);
  for (auto& arrival : arrivals)
    arrival =
        std::async(std::launch::async, [&] { return Client{server->address(), {}, {.timeout = patience}}; });
  meanwhile([&] {
    for (const auto& arrival : arrivals) arrival.wait();
  });
  EXPECT_THAT(rooms(), AllOf(testing::SizeIs(10), testing::Each(Field(&RoomListing::players, 2))));
}

TEST_F(Rooms, OptionsSetUpARoomAndFilterRooms) {
  const Client low = join();
  const Client high = join({.options = {{"stake", " 5"}}});
  EXPECT_EQ(room_of(high).resource<Table>().stake, 5);
  EXPECT_NE(low.seating().room, high.seating().room);
  const std::vector<RoomListing> found = rooms("", {{"stake", "5"}});
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0].name, high.seating().room);
  EXPECT_EQ(found[0].options.at(0).value, "5");
  EXPECT_EQ(join({.options = {{"stake", "5"}}}).seating().room, high.seating().room);
  EXPECT_THAT(rooms("brief"), IsEmpty());

  EXPECT_THAT([&] { join({.options = {{"house", "1"}}}); },
              is_dismissed(Reason::refused, "no option 'house'"));
  EXPECT_THAT([&] { join({.options = {{"stake", "10"}}}); }, is_dismissed(Reason::refused, "at most 9"));
  EXPECT_THAT([&] { join({.kind = "dual"}); }, is_dismissed(Reason::refused, "did you mean 'duel'"));
}

TEST_F(Rooms, ANameIsTakenOnceAndMustBePlainText) {
  const Client first = join(new_room("duel", "Café <b>"));
  EXPECT_EQ(join(named("Café <b>")).seating().room, "Café <b>");
  EXPECT_THAT([&] { join(new_room("duel", "Café <b>")); }, is_dismissed(Reason::refused, "already"));
  for (const std::string& name : {std::string{"a\nb"}, std::string{"\xff"}, std::string(129, 'x')}) {
    EXPECT_THAT([&] { join(new_room("duel", name)); },
                is_dismissed(Reason::refused, "a room's name is at most 128 bytes"));
    EXPECT_THAT([&] { join({.name = name}); },
                is_dismissed(Reason::refused, "a player's name is at most 64 bytes"));
  }
}

TEST_F(Rooms, APrivateRoomIsOnlyForThoseWhoKnowItsName) {
  const Client owner = join({.want = Want::new_room, .is_private = true});
  const std::string name = owner.seating().room;
  EXPECT_THAT(rooms(), IsEmpty());
  EXPECT_THAT(request("GET /metrics") + request("GET /status.json"), Not(HasSubstr(name)));
  EXPECT_NE(join().seating().room, name);
  EXPECT_EQ(join(named(name)).seating().room, name);
}

TEST_F(Rooms, ALockedRoomTakesNoNewPlayer) {
  Client owner = join();
  settle(owner, owner.send(Order{Order::What::lock}));
  EXPECT_TRUE(rooms().at(0).is_locked);
  EXPECT_THAT([&] { join(named(owner.seating().room)); }, is_dismissed(Reason::full, "locked"));
  EXPECT_NE(join().seating().room, owner.seating().room);
}

TEST_F(Rooms, ASpectatorSeesWhatIsPublicAndTakesNoSeat) {
  const Client player = join({.name = "Ada"});
  Client spectator = join({.spectates = true});
  EXPECT_EQ(spectator.seating().room, player.seating().room);
  EXPECT_EQ(spectator.player(), Entity{});
  EXPECT_EQ(spectator.world().size(), 1U);
  const Entity ada = spectator.mirror().local_id(player.seating().entity);
  EXPECT_EQ(spectator.world().get<PlayerBadge>(ada).name, "Ada");
  EXPECT_FALSE(spectator.world().has<Savings>(ada));
  EXPECT_EQ(count_of<Item>(player.world()), 3U);
  EXPECT_EQ(rooms().at(0).players, 1U);
  EXPECT_THROW(spectator.send(Add{1}), Error);
  EXPECT_THAT([&] { join(watching(player.seating().room)); },
              is_dismissed(Reason::full, "takes 1 spectators"));
}

TEST_F(Rooms, OnlyTheGameMakesSomeKinds) {
  EXPECT_THAT([&] { join(new_room("vault")); }, is_dismissed(Reason::refused, "only the game makes"));
  EXPECT_THAT([&] { join({.kind = "vault"}); }, is_dismissed(Reason::full, "no room of the kind 'vault'"));
  host.add("v", make_room(game, {"vault"}, {}));
  EXPECT_EQ(join({.kind = "vault"}).seating().room, "v");
}

TEST_F(Rooms, AnEmptyRoomIsErasedIfItsKindSaysSo) {
  Client brief = join(new_room("brief", "b"));
  Client duel = join(new_room("duel", "d"));
  leave(duel);
  leave(brief);
  serve_until([&] { return !host.find("b"); });
  EXPECT_THAT(rooms(), ElementsAre(Field(&RoomListing::name, "d")));
}

TEST_F(Rooms, ClientsMakeNoMoreThanTheLimit) {
  listen(game, {.limits = {.rooms = 1}});
  const Client first = join(new_room("duel"));
  EXPECT_THAT([&] { join(new_room("duel")); }, is_dismissed(Reason::full, "limit of 1 rooms"));
  EXPECT_EQ(join().seating().room, first.seating().room);
}

TEST_F(Rooms, OneThatCannotStartIsLoggedAndLeavesNothing) {
  Game broken = ledger_game();
  broken.on_start([](World&) { throw std::runtime_error{"no floor"}; });
  listen(broken);
  EXPECT_THAT([&] { join(); }, is_dismissed(Reason::room_failed, "could not start"));
  EXPECT_THAT(log, HasSubstr("no floor"));
  EXPECT_THAT(host.names(), IsEmpty());
}

}  // namespace
}  // namespace orrery::test
