#include <atomic>

#include <orrery/host/rates.hpp>

#include "core/schema/binary.hpp"
#include "net/busy_game.hpp"
#include "net/messages.hpp"
#include "server/serving.hpp"

namespace orrery::test {
namespace {

using testing::EndsWith;

/// It ticks only when the test says so.
class Watching : public Serving {
 protected:
  Watching() {
    ticks_by_itself = false;
    host.add("w0", World{game});
    listen(game);
  }

  /// Past the deltas that only show that the server lives.
  void next_tick(Client& client) {
    follow(client, [&client, from = client.tick()] { return client.tick() != from; });
  }
  protocol::Goodbye answer_to(const Bytes& message) {
    return meanwhile([&] {
      WebSocket socket{server->address(), patience};
      socket.send(message, patience);
      return protocol::decode_goodbye(socket.receive(patience).value());
    });
  }

  Game game = busy_game();
};

TEST_F(Watching, AClientThatJoinsAtAnyTickMirrorsEveryLaterOne) {
  std::vector<Client> clients;
  for (std::uint64_t tick = 1; tick <= 100; ++tick) {
    clients.push_back(join(watching("w0")));
    ASSERT_EQ(view_of(clients.back().mirror()), view_of(*host.find("w0")));
    server->tick();
    const View view = view_of(*host.find("w0"));
    for (Client& client : clients) {
      next_tick(client);
      ASSERT_EQ(client.tick(), tick);
      ASSERT_EQ(view_of(client.mirror()), view);
    }
    if (clients.size() > 3) clients.erase(clients.begin());
  }
}

TEST_F(Watching, RunsInRealTimeAndSaysWhenItStops) {
  std::atomic<bool> stop = false;
  auto watcher = std::async(std::launch::async, [&] {
    const std::shared_ptr<void> stop_at_the_end{nullptr, [&](void*) { stop = true; }};
    Client client{server->address(), {}, {.types = game.replicated(), .reconnect_for = 0s}};
    const std::uint64_t joined = client.tick();
    while (client.tick() < joined + 5) client.update(patience);
    stop = true;
    EXPECT_THAT([&] { while (client.update(patience)); }, is_dismissed(Reason::stopping, "stopping"));
    return client;
  });
  server->run([&] { return !stop; }, [](std::span<const Failure>) {});

  const Client client = watcher.get();
  EXPECT_EQ(client.schema().tick_rate, 60);
  EXPECT_EQ(client.tick(), host.find("w0")->tick());
  EXPECT_EQ(view_of(client.mirror()), view_of(*host.find("w0")));
  EXPECT_THAT([&] { Client{server->address()}; },
              ThrowsMessage<Error>(HasSubstr("cannot connect to " + to_string(server->address()))));
}

struct Clock {
  int hand = 0;
};

Game clock_game(int step, const Rates& rates = {}) {
  Game game;
  game.replicate<Clock>();
  set_rates(game, rates);
  game.on_start([](World& world) { world.spawn(Clock{}); });
  game.system("turn", [step](Clock& clock) { clock.hand += step; });
  return game;
}

std::string clock_of(const Client& client) {
  const Game game = client.world().game();
  const Type& type = game.type("Clock");
  return to_json(type, client.world().get(client.mirror().local_id({0, 1}), type));
}

TEST_F(Watching, UpdatesComeAtTheSendRateAndAWorldAtRestIsSentWhole) {
  host.create("slow", clock_game(1, {.send = 25}));
  Client client = join(watching("slow"));
  for (int tick = 0; tick < 13; ++tick) server->tick();
  host.pause("slow");
  for (const std::uint64_t tick : {3, 5, 8, 10, 12, 13}) {
    next_tick(client);
    EXPECT_EQ(client.tick(), tick);
  }
  update(client);
  EXPECT_EQ(client.tick(), 13U);
}

TEST_F(Watching, AClientFollowsReloadsThatChangeTheRulesOrTheSchema) {
  host.create("clock", clock_game(1));
  Client client = join(watching("clock"));
  host.reload("clock", clock_game(10));
  for (int tick = 0; tick < 3; ++tick) server->tick();
  follow(client, [&] { return client.tick() == 3; });
  EXPECT_EQ(clock_of(client), R"({"hand":30})");

  Game wider;
  wider.replicate(record_type("Clock", {{"hand", type_of<double>()}, {"face", type_of<int>(), "12"}}));
  host.reload("clock", wider);
  server->tick();
  next_tick(client);
  EXPECT_EQ(clock_of(client), R"({"hand":30.0,"face":12})");
}

TEST_F(Watching, AWorldThatFailsTellsItsClientsAndTheOthersGoOn) {
  Game fragile = replicating_game();
  fragile.system("spawn", [](World& world) {
    world.spawn(Place{world.random("x").uniform()});
    if (world.tick() == 50 && world.name() == "r7") throw std::runtime_error{"out of fuel"};
  });
  for (std::uint64_t seed = 0; seed < 100; ++seed)
    host.create("r" + std::to_string(seed), fragile, {.seed = seed});
  Client doomed = join(watching("r7"));
  for (int tick = 0; tick < 60; ++tick) server->tick();

  const auto failed = is_dismissed(Reason::room_failed, "tick 50 in system 'spawn': out of fuel");
  EXPECT_THAT([&] { follow_to_the_end(doomed); }, failed);
  EXPECT_EQ(doomed.tick(), 49U);
  EXPECT_EQ(doomed.world().size(), 49U);
  EXPECT_THAT([&] { join(watching("r7")); }, failed);
  EXPECT_EQ(metric("orrery_failed_rooms"), 1);
  EXPECT_THAT(log, HasSubstr(R"("event":"tick_failed")"));
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    World alone{fragile, {.seed = seed}};
    while (alone.tick() < (seed == 7 ? 49 : 60)) alone.step();
    EXPECT_EQ(host.find("r" + std::to_string(seed))->hash(), alone.hash());
  }
  EXPECT_EQ(view_of(join(watching("r8")).mirror()), view_of(*host.find("r8")));
}

TEST_F(Watching, AnUnknownOrRemovedRoomIsNamed) {
  EXPECT_THAT([&] { join(watching("w9")); }, is_dismissed(Reason::unknown_room, "no room named 'w9'"));
  Client client = join(watching("w0"));
  host.remove("w0");
  EXPECT_THAT([&] { follow_to_the_end(client); }, is_dismissed(Reason::removed, "'w0' is gone"));
}

TEST_F(Watching, ABadMessageEndsOnlyItsOwnConnection) {
  Client client = join(watching("w0"));
  EXPECT_EQ(answer_to({}).reason, Reason::bad_message);
  EXPECT_EQ(answer_to(Bytes(10, std::byte{200})).reason, Reason::bad_message);
  const protocol::Goodbye goodbye = answer_to(encode(protocol::Hello{.join = {}, .version = 2}));
  EXPECT_EQ(goodbye.reason, Reason::wrong_version);
  EXPECT_THAT(goodbye.text, HasSubstr("version 1 of the protocol, and the client 2"));
  for (const Bytes& second :
       {encode(protocol::Hello{}), encode(protocol::Input{1, 0, "Add", 0, {}}), Bytes{std::byte{6}}}) {
    WebSocket socket = open(watching("w0"));
    receive(socket, protocol::Message::baseline);
    socket.send(second, patience);
    EXPECT_EQ(goodbye_on(socket).reason, Reason::bad_message);
  }

  server->tick();
  next_tick(client);
  EXPECT_EQ(view_of(client.mirror()), view_of(*host.find("w0")));
}

TEST_F(Watching, OneOfFiftyThatStopsReadingCostsBoundedMemoryAndCatchesUp) {
  constexpr std::size_t delta_bytes = 20'000;
  Game loud = replicating_game();
  loud.set_tick_rate(20);
  loud.on_start([](World& world) { world.spawn(Label{}); });
  loud.system("rewrite", [](Label& label, const Tick& tick) {
    label.text.assign(delta_bytes, static_cast<char>('a' + tick.number % 26));
  });
  const World& world = host.add("loud", World{loud});
  listen(loud, {.limits = {.queued_bytes = 5 * delta_bytes}});
  Client stalled = join(watching("loud"));
  std::vector<WebSocket> readers;
  for (int count = 0; count < 49; ++count)
    receive(readers.emplace_back(open(watching("loud"))), protocol::Message::baseline);

  // Thirty seconds of the world's time, and far more than the system's socket buffers hold.
  while (world.tick() < 600) {
    server->tick();
    for (WebSocket& reader : readers) {
      std::optional<ByteView> message;
      serve_until([&] { return (message = reader.receive(0ms)) && message->size() > delta_bytes; });
      ASSERT_EQ(protocol::kind_of(*message), protocol::Message::delta);
      ASSERT_EQ(ByteReader{message->subspan(1)}.varint(), world.tick());
    }
  }
  EXPECT_LT(metric("orrery_queued_bytes"), 20 * delta_bytes);

  follow(stalled, [&] { return stalled.tick() == world.tick(); });
  EXPECT_EQ(view_of(stalled.mirror()), view_of(world));
  EXPECT_GE(metric("orrery_catch_ups_total"), 1);
}

TEST_F(Watching, ABaselineOverTheLimitIsFollowedByDeltas) {
  World& world = host.create("large", replicating_game());
  world.spawn(Label{std::string(8'000'000, 'x')});
  listen(game, {.limits = {.queued_bytes = 10'000}});
  WebSocket socket = open(watching("large"));
  serve_until([&] { return metric("orrery_spectators") == 1; });
  for (int tick = 0; tick < 3; ++tick) server->tick();
  receive(socket, protocol::Message::baseline);
  for (std::uint64_t tick = 0; tick < 3;) {
    const Bytes delta = receive(socket, protocol::Message::delta);
    tick = ByteReader{ByteView{delta}.subspan(1)}.varint();
  }
  EXPECT_EQ(metric("orrery_catch_ups_total"), 0);
}

TEST_F(Watching, AnswersHealthAndMetricsOverHttp) {
  host.add("a \"b\"\n", World{Game{}});
  const Client first = join(watching("w0"));
  const Client second = join(watching("w0"));
  server->tick();

  EXPECT_THAT(request("GET /healthz?probe=1"), AllOf(StartsWith("HTTP/1.1 200"), EndsWith("\r\n\r\nok\n")));
  EXPECT_THAT(request("GET /nothing"), AllOf(StartsWith("HTTP/1.1 404"), HasSubstr("/metrics")));
  EXPECT_THAT(request("POST /healthz"), StartsWith("HTTP/1.1 405"));
  EXPECT_EQ(metric("orrery_spectators"), 2);
  EXPECT_EQ(metric("orrery_room_entities{room=\"w0\"}"), host.find("w0")->size());
  EXPECT_EQ(metric(R"(orrery_room_tick{room="a \"b\"\n"})"), 1);
  EXPECT_GT(metric("orrery_sent_bytes_total"), first.received_bytes() + second.received_bytes());
}

TEST_F(Watching, WorldsKeepTheirOwnRates) {
  const World& quick = host.create("quick", replicating_game(), {.tick_rate = 500});
  const World& slow = host.create("slow", replicating_game(), {.tick_rate = 0.001});
  host.pause("w0");
  EXPECT_EQ(join(watching("quick")).schema().tick_rate, 500);
  server->run([&] { return quick.tick() < 10; }, [](std::span<const Failure>) {});
  EXPECT_LE(slow.tick(), 1U);
  EXPECT_EQ(host.find("w0")->tick(), 0U);
}

}  // namespace
}  // namespace orrery::test
