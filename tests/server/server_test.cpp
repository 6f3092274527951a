#include <orrery/server/server.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <future>

#include <orrery/host/rates.hpp>
#include <orrery/net/client.hpp>
#include <orrery/net/feed.hpp>

#include "net/busy_game.hpp"
#include "server/plain_socket.hpp"

namespace orrery::test {
namespace {

using namespace std::chrono_literals;
using protocol::Reason;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Property;
using testing::StartsWith;
using testing::Throws;
using testing::ThrowsMessage;

/// Only a broken test waits this long.
constexpr std::chrono::milliseconds patience = 30s;

auto is_dismissed(Reason reason, const std::string& text) {
  return Throws<Disconnected>(
      AllOf(Property(&Disconnected::reason, reason), Property(&Disconnected::what, HasSubstr(text))));
}

/// A server on a free loopback port, which ticks only when the test says so.
class Serving : public testing::Test {
 protected:
  Serving() {
    host.add("w0", World{busy_game()});
    listen({});
  }

  void listen(ServerOptions options) {
    options.listen = {"127.0.0.1", 0};
    server.emplace(host, options);
  }

  /// Serves the sockets while another thread does a client's work.
  template <class F>
  auto meanwhile(F work) {
    auto result = std::async(std::launch::async, work);
    while (result.wait_for(0s) != std::future_status::ready) {
      server->serve_until(std::chrono::steady_clock::now() + 200us);
    }
    return result.get();
  }

  Client join(const std::string& world) {
    return meanwhile([&] { return Client{server->address(), world, {.timeout = patience}}; });
  }
  void update(Client& client) {
    ASSERT_TRUE(meanwhile([&] { return client.update(patience); }));
  }
  std::string get(const std::string& path) {
    return meanwhile([&] { return http_get(server->address().port, path); });
  }
  double metric(const std::string& name) {
    const std::string page = get("/metrics");
    return std::stod(page.substr(page.find("\n" + name + " ") + name.size() + 2));
  }
  protocol::Goodbye answer_to(const Bytes& message) {
    return meanwhile([&] {
      WebSocket socket{server->address(), patience};
      socket.send(message, patience);
      return protocol::decode_goodbye(socket.receive(patience).value());
    });
  }

  Host host{2};
  std::optional<Server> server;
};

TEST_F(Serving, AClientThatJoinsAtAnyTickMirrorsEveryLaterOne) {
  std::vector<Client> clients;
  for (std::uint64_t tick = 1; tick <= 100; ++tick) {
    clients.push_back(join("w0"));
    ASSERT_EQ(view_of(clients.back().mirror()), view_of(*host.find("w0")));
    server->tick();
    const View view = view_of(*host.find("w0"));
    for (Client& client : clients) {
      update(client);
      ASSERT_EQ(client.tick(), tick);
      ASSERT_EQ(view_of(client.mirror()), view);
    }
    if (clients.size() > 3) clients.erase(clients.begin());
  }
}

TEST_F(Serving, RunsInRealTimeAndSaysWhenItStops) {
  std::atomic<bool> stop = false;
  auto watching = std::async(std::launch::async, [&] {
    const std::shared_ptr<void> stop_at_the_end{nullptr, [&](void*) { stop = true; }};
    Client client{server->address(), "w0", {.components = replicating_game().replicated()}};
    const std::uint64_t joined = client.tick();
    while (client.tick() < joined + 5) client.update(patience);
    stop = true;
    EXPECT_THAT([&] { while (client.update(patience)); }, is_dismissed(Reason::stopping, "stopping"));
    return client;
  });
  std::uint64_t ticks = 0;
  server->run([&] { return !stop; }, [&](std::span<const Failure>) { ++ticks; });

  const Client client = watching.get();
  EXPECT_EQ(client.tick_rate(), 60);
  EXPECT_EQ(client.tick(), ticks);
  EXPECT_EQ(view_of(client.mirror()), view_of(*host.find("w0")));
  EXPECT_THAT([&] { Client(server->address(), "w0"); },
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

TEST_F(Serving, UpdatesComeAtTheSendRateAndAWorldAtRestIsSentWhole) {
  host.create("slow", clock_game(1, {.send = 25}));
  Client client = join("slow");
  for (int tick = 0; tick < 13; ++tick) server->tick();
  host.pause("slow");
  server->tick();
  for (const std::uint64_t tick : {3, 5, 8, 10, 12, 13}) {
    update(client);
    EXPECT_EQ(client.tick(), tick);
  }
}

TEST_F(Serving, AClientFollowsAReloadButNotAnotherGameUnderTheName) {
  host.create("clock", clock_game(1));
  Client client = join("clock");
  host.reload("clock", clock_game(10));
  for (int tick = 0; tick < 3; ++tick) {
    server->serve_until(std::chrono::steady_clock::now());
    server->tick();
  }
  while (client.tick() < 3 && !HasFailure()) update(client);
  EXPECT_EQ(client.mirror().hash(), Feed{host.find("clock")->snapshot()}.hash());
  EXPECT_EQ(host.find("clock")->get<Clock>(Entity{0, 1}).hand, 30);

  host.destroy("clock");
  host.create("clock", clock_game(1));
  server->tick();
  EXPECT_THAT([&] { update(client); }, is_dismissed(Reason::unknown_world, "'clock'"));
}

TEST_F(Serving, AReloadThatChangesTheSchemaSendsANewWelcomeAndBaseline) {
  host.create("clock", clock_game(1));
  WebSocket socket = meanwhile([&] { return WebSocket{server->address(), patience}; });
  const auto receive = [&] { return meanwhile([&] { return socket.receive(patience).value(); }); };
  socket.send(encode(protocol::Hello{.world = "clock"}), patience);
  EXPECT_EQ(protocol::decode_welcome(receive()).components.at(0)->fields.size(), 1U);
  receive();

  const Type& wider = record_type("Clock", {{"hand", type_of<double>()}, {"face", type_of<int>(), "12"}});
  Game game;
  game.replicate(wider);
  host.reload("clock", game);
  server->serve_until(std::chrono::steady_clock::now());
  server->tick();
  Mirror mirror{protocol::decode_welcome(receive())};
  mirror.apply(receive());
  EXPECT_EQ(to_json(wider, mirror.world().get(mirror.local_id({0, 1}), mirror.world().game().type("Clock"))),
            R"({"hand":0.0,"face":12})");
}

TEST_F(Serving, AFailedWorldTellsItsClientsAndSendsNoHalfTick) {
  Game game = replicating_game();
  game.system("spawn", [](World& world) {
    world.spawn(Place{});
    if (world.tick() == 2) throw std::runtime_error{"out of fuel"};
  });
  host.add("doomed", World{game});
  Client doomed = join("doomed");
  Client other = join("w0");
  server->tick();
  EXPECT_EQ(server->tick().size(), 1U);

  update(doomed);
  const auto failed = is_dismissed(Reason::world_failed, "tick 2 in system 'spawn': out of fuel");
  EXPECT_THAT([&] { update(doomed); }, failed);
  EXPECT_EQ(doomed.world().size(), 1U);
  EXPECT_THAT([&] { join("doomed"); }, failed);
  EXPECT_EQ(metric("orrery_world_failed{world=\"doomed\"}"), 1);

  update(other);
  update(other);
  EXPECT_EQ(other.mirror().hash(), join("w0").mirror().hash());
}

TEST_F(Serving, AnUnknownOrRemovedWorldIsNamed) {
  EXPECT_THAT([&] { join("w9"); }, is_dismissed(Reason::unknown_world, "no world named 'w9'"));
  Client client = join("w0");
  host.remove("w0");
  server->tick();
  EXPECT_THAT([&] { update(client); }, is_dismissed(Reason::unknown_world, "'w0'"));
}

TEST_F(Serving, ABadMessageEndsOnlyItsOwnConnection) {
  Client client = join("w0");
  EXPECT_EQ(answer_to({}).reason, Reason::bad_message);
  EXPECT_EQ(answer_to(Bytes(10, std::byte{200})).reason, Reason::bad_message);
  const protocol::Goodbye goodbye = answer_to(encode(protocol::Hello{2, "w0"}));
  EXPECT_EQ(goodbye.reason, Reason::wrong_version);
  EXPECT_THAT(goodbye.text, HasSubstr("version 1 of the protocol, and the client 2"));
  EXPECT_THAT([&] { answer_to(Bytes(protocol::max_client_message_bytes + 1)); },
              ThrowsMessage<Error>(HasSubstr("code 1009")));
  EXPECT_EQ(meanwhile([&] { return ask(server->address().port, "not http\r\n\r\n"); }), "");

  server->tick();
  update(client);
  EXPECT_EQ(view_of(client.mirror()), view_of(*host.find("w0")));
}

TEST_F(Serving, AFullServerSaysSoAndHasRoomOnceAClientLeaves) {
  listen({.max_clients = 1});
  std::optional<Client> first = join("w0");
  EXPECT_THAT([&] { join("w0"); }, is_dismissed(Reason::full, "limit of 1"));
  first.reset();
  while (metric("orrery_clients") > 0);
  EXPECT_EQ(join("w0").tick(), 0U);
}

TEST_F(Serving, HangsUpOnAConnectionThatSaysNothing) {
  listen({.handshake_timeout = 20ms});
  EXPECT_EQ(meanwhile([&] { return ask(server->address().port, ""); }), "");
}

TEST_F(Serving, AClientThatStopsReadingCostsBoundedMemoryAndCatchesUp) {
  constexpr std::size_t delta_bytes = 200'000;
  Game game = replicating_game();
  game.on_start([](World& world) { world.spawn(Label{}); });
  game.system("rewrite", [](Label& label, const Tick& tick) {
    label.text.assign(delta_bytes, static_cast<char>('a' + tick.number % 26));
  });
  const World& world = host.add("loud", World{game});
  listen({.max_queued_bytes = delta_bytes});
  Client stalled = join("loud");
  Client reading = join("loud");

  // Far more than the system's socket buffers hold.
  for (int i = 0; i < 150; ++i) {
    server->tick();
    update(reading);
    ASSERT_EQ(reading.tick(), world.tick());
  }
  EXPECT_LT(metric("orrery_queued_bytes"), 3 * delta_bytes);

  while (stalled.tick() < world.tick()) {
    if (!meanwhile([&] { return stalled.update(20ms); })) server->tick();
  }
  EXPECT_EQ(view_of(stalled.mirror()), view_of(world));
  EXPECT_GE(metric("orrery_catch_ups_total"), 1);
}

TEST_F(Serving, AnswersHealthAndMetricsOverHttp) {
  host.add("a \"b\"\n", World{Game{}});
  const Client first = join("w0");
  const Client second = join("w0");
  const double joining_bytes = metric("orrery_sent_bytes_total");
  server->tick();

  EXPECT_THAT(get("/healthz?probe=1"), AllOf(StartsWith("HTTP/1.1 200"), EndsWith("\r\n\r\nok\n")));
  EXPECT_THAT(get("/nothing"), AllOf(StartsWith("HTTP/1.1 404"), HasSubstr("/metrics")));
  EXPECT_THAT(meanwhile([&] { return ask(server->address().port, "POST /healthz HTTP/1.1\r\n\r\n"); }),
              StartsWith("HTTP/1.1 405"));
  EXPECT_EQ(metric("orrery_clients"), 2);
  EXPECT_EQ(metric("orrery_world_entities{world=\"w0\"}"), host.find("w0")->size());
  EXPECT_EQ(metric(R"(orrery_world_tick{world="a \"b\"\n"})"), 1);
  EXPECT_EQ(metric("orrery_sent_bytes_total") - joining_bytes,
            2 * metric("orrery_encoded_delta_bytes_total"));
}

TEST_F(Serving, RefusesATakenPortAndAHostName) {
  EXPECT_THAT([&] { Server(host, {.listen = server->address()}); },
              ThrowsMessage<Error>(AllOf(HasSubstr(to_string(server->address())), HasSubstr("port 0"))));
  EXPECT_THAT([&] { Server(host, {.listen = {"a name", 0}}); },
              ThrowsMessage<Error>(HasSubstr("'a name', which is not an IP address")));
}

TEST_F(Serving, WorldsKeepTheirOwnRatesAndAPausedOneSendsNothing) {
  const World& quick = host.create("quick", replicating_game(), {.tick_rate = 500});
  const World& slow = host.create("slow", replicating_game(), {.tick_rate = 0.001});
  host.pause("w0");
  Client of_quick = join("quick");
  Client of_paused = join("w0");
  EXPECT_EQ(of_quick.tick_rate(), 500);

  server->tick();
  update(of_quick);
  EXPECT_FALSE(meanwhile([&] { return of_paused.update(20ms); }));
  server->run([&] { return quick.tick() < 10; }, [](std::span<const Failure>) {});
  EXPECT_EQ(slow.tick(), 1U);
  EXPECT_EQ(host.find("w0")->tick(), 0U);
}

}  // namespace
}  // namespace orrery::test
