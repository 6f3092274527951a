#include <orrery/host/host.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

#include <orrery/host/pacer.hpp>
#include <orrery/orrery.hpp>

namespace orrery {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

struct Wanderer {
  float x = 0;
};

Game wandering_game(std::size_t entities = 10) {
  Game game;
  game.on_start([entities](World& world) { world.spawn_many(entities, Wanderer{}); });
  game.system("wander", [](Wanderer& wanderer, Random& random) { wanderer.x += random.uniform(); });
  return game;
}

void add_worlds(Host& host, const Game& game, std::uint64_t count) {
  for (std::uint64_t i = 0; i < count; ++i) host.add("w" + std::to_string(i), World{game, {.seed = i}});
}

std::uint64_t hash_alone(const Game& game, std::uint64_t seed, std::uint64_t ticks) {
  World world{game, {.seed = seed}};
  while (world.tick() < ticks) world.step();
  return world.hash();
}

std::vector<std::string> names(const Host& host) {
  std::vector<std::string> list;
  for (const World& world : host.worlds()) list.push_back(world.name());
  return list;
}

TEST(Host, AddsFindsListsAndRemovesByName) {
  Host host;
  add_worlds(host, wandering_game(), 4);
  EXPECT_THAT(names(host), ElementsAre("w0", "w1", "w2", "w3"));

  EXPECT_EQ(host.remove("w1").seed(), 1U);
  EXPECT_THAT(names(host), ElementsAre("w0", "w3", "w2"));
  EXPECT_EQ(host.find("w1"), nullptr);
  EXPECT_EQ(host.find("w3")->seed(), 3U);

  for (const char* name : {"w2", "w0", "w3"}) EXPECT_EQ(host.remove(name).name(), name);
  EXPECT_TRUE(host.worlds().empty());
  EXPECT_TRUE(host.step().empty());
}

TEST(Host, RefusesEmptyTakenAndUnknownNames) {
  const Game game = wandering_game();
  Host host;
  host.add("a", World{game});
  EXPECT_THAT([&] { host.add("", World{game}); }, ThrowsMessage<Error>(HasSubstr("needs a name")));
  EXPECT_THAT([&] { host.add("a", World{game}); }, ThrowsMessage<Error>(HasSubstr("'a'")));
  EXPECT_THAT([&] { host.remove("b"); }, ThrowsMessage<Error>(HasSubstr("'b'")));
  EXPECT_THAT([&] { host.failure("b"); }, ThrowsMessage<Error>(HasSubstr("'b'")));
  EXPECT_THAT(names(host), ElementsAre("a"));
}

TEST(Host, GivesEachWorldTheHashItWouldHaveAloneAtAnyThreadCount) {
  const Game small = wandering_game();
  const Game large = wandering_game(50'000);
  for (const unsigned threads : {1U, 2U, 8U}) {
    Host host{threads};
    add_worlds(host, small, 301);
    host.add("large", World{large});
    host.step();
    host.step_until(5);
    for (const World& world : host.worlds()) {
      ASSERT_EQ(world.hash(), hash_alone(world.game(), world.seed(), 5)) << world.name() << ", " << threads;
    }
  }
}

TEST(Host, BringsWorldsAtDifferentTicksToOneAndLeavesLaterOnes) {
  Host host;
  add_worlds(host, wandering_game(), 3);
  for (int i = 0; i < 3; ++i) host.find("w1")->step();
  for (int i = 0; i < 9; ++i) host.find("w2")->step();
  host.step_until(5);
  EXPECT_EQ(host.find("w0")->tick(), 5U);
  EXPECT_EQ(host.find("w1")->tick(), 5U);
  EXPECT_EQ(host.find("w2")->tick(), 9U);
}

TEST(Host, StopsAWorldThatThrowsAtItsLastGoodTickAndTheRestGoOn) {
  Game game = wandering_game();
  game.system("fuse", [](const World&, const Tick& tick) {
    if (tick.seed == 7 && tick.number == 50) throw std::runtime_error{"out of fuel"};
  });
  Host host{4};
  add_worlds(host, game, 100);

  const std::vector<Failure> failures = host.step_until(60);
  ASSERT_EQ(failures.size(), 1U);
  EXPECT_EQ(to_string(failures[0]), "world 'w7' failed at tick 50 in system 'fuse': out of fuel");
  EXPECT_TRUE(host.step().empty()) << "a failure is reported once";
  for (const World& world : host.worlds()) {
    const bool failed = world.seed() == 7;
    EXPECT_EQ(host.failure(world.name()) != nullptr, failed);
    ASSERT_EQ(world.hash(), hash_alone(game, world.seed(), failed ? 49 : 61)) << world.name();
  }
}

TEST(Host, ReportsFailuresInOrderAndKeepsThemWithTheirWorlds) {
  Game game;
  game.system("odd", [](const Tick& tick) {
    if (tick.seed % 2 == 1) throw 42;
  });
  Host host{8};
  add_worlds(host, game, 200);
  const std::vector<Failure> failures = host.step();
  ASSERT_EQ(failures.size(), 100U);
  for (std::size_t i = 0; i < failures.size(); ++i) {
    EXPECT_EQ(failures[i].world, "w" + std::to_string(2 * i + 1));
  }
  EXPECT_THAT(failures[0].message, HasSubstr("not a std::exception"));

  host.remove("w0");
  EXPECT_EQ(host.failure("w199")->world, "w199");
  host.add("w1", host.remove("w1"));
  EXPECT_EQ(host.failure("w1"), nullptr);
}

/// Holds up each new thread until a second one has come.
struct Meeting {
  void attend() const {
    std::unique_lock lock{mutex};
    if (!threads.insert(std::this_thread::get_id()).second) return;
    arrived.notify_all();
    arrived.wait_for(lock, 60s, [&] { return threads.size() > 1; });
  }
  mutable std::mutex mutex;
  mutable std::condition_variable arrived;
  mutable std::set<std::thread::id> threads;
};

TEST(Host, UsesEveryThreadForManySmallWorldsAndForOneLargeOne) {
  for (const auto& [worlds, entities] : {std::pair{100U, 1U}, std::pair{1U, 200'000U}}) {
    Meeting meeting;
    Game game;
    game.on_start([count = entities](World& world) { world.spawn_many(count, Wanderer{}); });
    game.system("meet", [&meeting](const Wanderer&) { meeting.attend(); });
    Host host{2};
    add_worlds(host, game, worlds);
    host.step();
    EXPECT_EQ(meeting.threads.size(), 2U) << worlds << " worlds";
  }
}

TEST(Pacer, MakesUpForAShortDelayWithoutDrift) {
  const Pacer::Clock::time_point start;
  Pacer pacer{50, start};
  EXPECT_EQ(pacer.due(), start + 20ms);
  pacer.ticked(start + 90ms);
  EXPECT_EQ(pacer.due(), start + 40ms);
  for (int i = 0; i < 998; ++i) pacer.ticked(pacer.due() + 3ms);
  EXPECT_EQ(pacer.due(), start + 20s);
  EXPECT_EQ(pacer.skipped(), 0U);
}

TEST(Pacer, GivesUpTimeUnderOverload) {
  Pacer::Clock::time_point now;
  Pacer pacer{50, now};
  for (int i = 0; i < 1000; ++i) {
    pacer.ticked(now += 60ms);
    ASSERT_LE(now - pacer.due(), Pacer::max_lag);
  }
  EXPECT_NEAR(static_cast<double>(pacer.skipped()), 2000, 6);
}

TEST(Pacer, RefusesARateItCannotKeep) {
  for (const double rate : {0.0, -1.0, 1e12}) EXPECT_THROW(Pacer(rate, {}), Error);
}

}  // namespace
}  // namespace orrery
