#include <set>

#include <orrery/store/store.hpp>

#include "server/serving.hpp"
#include "support/databases.hpp"

namespace orrery::test {
namespace {

class Keeping : public Serving, public testing::WithParamInterface<Backend> {
 protected:
  ~Keeping() override { stop(); }

  void start(const std::string& place, StoreOptions options = {}) {
    options.on_notice = [](const std::string&) {};
    store.emplace(place, host, game, std::move(options));
    listen(game);
    server->use_store(*store);
  }
  void stop() {
    server.reset();
    store.reset();
    host.destroy(all_worlds);
  }
  /// What a kill would leave of the store at this moment.
  std::string crash_image() {
    std::string copy = (folder / ("image" + std::to_string(++images_) + ".db")).string();
    Archive{location}.copy_to(copy);
    return copy;
  }

  TempDir folder;
  std::string location = new_store(GetParam(), folder);
  Game game = ledger_game({{.name = "room", .empty_for = 0s},
                           {.name = "brief", .when_empty = WhenEmpty::erase, .empty_for = 0s}});
  std::optional<Store> store;

 private:
  int images_ = 0;
};

INSTANTIATE_TEST_SUITE_P(, Keeping, testing::Values(Backend::sqlite, Backend::postgres),
                         testing::PrintToStringParamName());

TEST_P(Keeping, AnInputIsCalledDurableOnlyOnceItIs) {
  start(location, {.commit_every = 1h});
  auto joining = std::async(std::launch::async, [&] {
    return Client{server->address(), {}, {.types = ledger_types(), .timeout = patience}};
  });
  serve_until([&] {
    store->flush();
    return joining.wait_for(0s) == std::future_status::ready;
  });
  Client client = joining.get();
  client.send(Add{3});
  follow(client, [&] { return client.progress().applied == 1; });
  for (int count = 0; count < 5; ++count) update(client);
  EXPECT_EQ(client.progress().durable, 0U);
  store->flush();
  settle(client, 1);

  const std::string image = crash_image();
  stop();
  start(image);
  const Client again = join(resuming(client.seating().session));
  EXPECT_EQ(again.seating().entity, client.seating().entity);
  EXPECT_EQ(again.world().get<Tally>(again.player()), (Tally{1, 3}));
}

TEST_P(Keeping, AKillAtAnyStepOfAMoveLeavesThePlayerAndItemsInOneWorld) {
  start(location);
  for (const char* name : {"a", "b"}) host.create(name, game);
  Client client = join(named("a"));
  ticks_by_itself = false;
  std::vector<std::string> images;
  const auto kill_here = [&] {
    images.push_back(crash_image());
    store->flush();
    images.push_back(crash_image());
  };
  kill_here();
  client.send(Go{"b"});
  serve_until([&] { return host.status("a").waiting > 0; });
  kill_here();
  for (int tick = 0; tick < 3; ++tick) {
    server->tick();
    kill_here();
  }
  follow(client, [&] { return client.seating().room == "b"; });
  kill_here();

  ticks_by_itself = true;
  std::set<std::string> outcomes;
  for (const std::string& image : images) {
    stop();
    start(image);
    ASSERT_TRUE(host.load("a") && host.load("b"));
    Client again = join(resuming(client.seating().session));
    settle(again, again.send(Add{1}));
    const std::string room = again.seating().room;
    outcomes.insert(room);
    EXPECT_EQ(count_of<PlayerSeat>(*host.find(room)), 1U) << image;
    EXPECT_EQ(count_of<Item>(again.world()), 3U) << image;
    EXPECT_EQ(host.find(room == "a" ? "b" : "a")->size(), 0U) << image;
  }
  EXPECT_EQ(outcomes.size(), 2U);
}

TEST_P(Keeping, AnEmptyRoomIsUnloadedOrErasedAndProfilesOutliveBoth) {
  start(location);
  Client first = join({.want = Want::new_room, .room = "home"});
  const std::string key = first.seating().guest_key;
  first.send(Add{4});
  leave(first);
  Client second = join({.want = Want::new_room, .room = "match", .kind = "brief", .token = key});
  second.send(Add{5});
  leave(second);
  serve_until([&] { return host.names().empty(); });
  stop();

  start(location);
  EXPECT_THAT(host.names(), testing::IsEmpty());
  EXPECT_THAT(rooms(), testing::ElementsAre(testing::Field(&RoomListing::name, "home")));
  EXPECT_THAT([&] { join(named("match")); }, is_dismissed(Reason::unknown_room, "'match'"));
  const Client third = join({.token = key});
  EXPECT_EQ(third.seating().room, "home");
  EXPECT_EQ(third.world().get<Savings>(third.player()).total, 9U);
  EXPECT_THAT(request("GET /status.json"), HasSubstr(R"("store":{"error":null,"lag_seconds":)"));
}

TEST_P(Keeping, ARoomThatFailsOnAJoinIsUnloadedAndRunsAgainWithoutIt) {
  on_join(game, [](World& world, Entity player) {
    if (world.get<PlayerSeat>(player).name == "Jinx") throw std::runtime_error{"bad luck"};
  });
  start(location);
  EXPECT_THAT([&] { join({.want = Want::new_room, .room = "home", .name = "Jinx"}); },
              is_dismissed(Reason::room_failed, "bad luck"));
  serve_until([&] { return host.names().empty(); });
  EXPECT_EQ(count_of<Tally>(join(named("home")).world()), 1U);
}

TEST_P(Keeping, AGracePeriodRunsOnAfterARestart) {
  game = ledger_game({{.grace = 200ms}});
  start(location);
  Client client = join();
  settle(client, client.send(Add{2}));
  stop();

  start(location);
  const World& world = *host.find(client.seating().room);
  EXPECT_EQ(count_of<PlayerSeat>(world), 1U);
  serve_until([&] { return world.size() == 0; });
  EXPECT_THAT([&] { join(resuming(client.seating().session)); }, is_dismissed(Reason::expired, ""));
  const Client again = join({.token = client.seating().guest_key});
  EXPECT_EQ(again.world().get<Savings>(again.player()).total, 2U);
}

TEST_P(Keeping, AProfileThatAChangedGameHasNoPlaceForIsRefusedAndKept) {
  start(location);
  Client client = join({.kind = "brief"});
  const std::string key = client.seating().guest_key;
  client.send(Add{6});
  leave(client);
  serve_until([&] { return host.names().empty(); });
  stop();

  const Game original = std::exchange(game, Game{});
  add_profile(game, record_type("Savings", {{"visits", type_of<std::uint32_t>()}}));
  start(location);
  EXPECT_THAT([&] { join({.token = key}); }, is_dismissed(Reason::refused, "Savings.total"));
  serve_until([&] { return host.names().empty() || host.find(host.names()[0])->size() == 0; });
  stop();

  game = original;
  start(location, {.loss = DataLoss::allow});
  const Client again = join({.kind = "brief", .token = key});
  EXPECT_EQ(again.world().get<Savings>(again.player()).total, 6U);
}

TEST_P(Keeping, AClientFollowsARewindOfItsRoom) {
  start(location);
  Client client = join();
  settle(client, client.send(Add{1}));
  const std::uint64_t tick = client.tick();
  settle(client, client.send(Add{2}));
  store->rewind(client.seating().room, {tick});
  follow(client, [&] { return client.progress().applied == 1; });
  settle(client, client.send(Add{3}));
  EXPECT_EQ(client.world().get<Tally>(client.player()), (Tally{2, 31 + 3}));
}

}  // namespace
}  // namespace orrery::test
