#include <orrery/host/host.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

#include <orrery/orrery.hpp>

#include "host/pacer.hpp"

namespace orrery {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using Outcome = Failure::Outcome;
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

TEST(Host, AddsFindsListsAndRemovesByName) {
  Host host;
  add_worlds(host, wandering_game(), 4);
  EXPECT_THAT(host.names(), ElementsAre("w0", "w1", "w2", "w3"));

  EXPECT_EQ(host.remove("w1").seed(), 1U);
  EXPECT_THAT(host.names(), ElementsAre("w0", "w3", "w2"));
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
  EXPECT_THAT(host.names(), ElementsAre("a"));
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
  EXPECT_EQ(host.running(), 99U);
  for (const World& world : host.worlds()) {
    const bool failed = world.seed() == 7;
    EXPECT_EQ(host.failure(world.name()) != nullptr, failed);
    ASSERT_EQ(world.hash(), hash_alone(game, world.seed(), failed ? 49 : 61)) << world.name();
  }
  const World& late = host.create("late", game, {.seed = 100});
  host.step();
  EXPECT_EQ(late.hash(), hash_alone(game, 100, 1));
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

TEST(Host, PausesStepsForksResetsAndDestroysByNameOrLabel) {
  const Game game = wandering_game();
  Host host;
  const World& red = host.create("red", game, {.seed = 1}, {.labels = {"match"}});
  const World& blue = host.add("blue", World{game, {.seed = 2}}, {.labels = {"match"}});
  const World& lobby = host.create("lobby", wandering_game(3));
  host.step();
  host.pause(labelled("match"));
  host.step();
  host.step("red");
  EXPECT_THAT((std::array{red.tick(), blue.tick(), lobby.tick()}), ElementsAre(2, 1, 2));
  EXPECT_EQ(host.status("red").state, WorldState::paused);

  const World& fork = host.fork("red", "what-if");
  host.resume(all_worlds);
  host.step_until(5);
  EXPECT_EQ(fork.hash(), red.hash());

  host.reset(labelled("match"));
  EXPECT_EQ(red.hash(), hash_alone(game, 1, 0));
  EXPECT_EQ(blue.hash(), hash_alone(game, 2, 0));
  EXPECT_EQ(fork.hash(), hash_alone(game, 1, 2));
  host.each(labelled("match"), [&](World& world) { host.destroy(world.name()); });
  EXPECT_THAT(host.names(), ElementsAre("lobby"));
  EXPECT_EQ(lobby.tick(), 5U);
}

TEST(Host, RefusesBadSettingsAndChangesNothing) {
  Host host;
  World world{wandering_game()};
  EXPECT_THAT([&] { host.add("a", std::move(world), {.system_budgets = {{"wonder", {}}}}); },
              ThrowsMessage<Error>(HasSubstr("'wander'")));
  EXPECT_EQ(world.size(), 10U);  // NOLINT(bugprone-use-after-move): a refused world stays with the caller.
  add_worlds(host, wandering_game(), 2);
  double scale = 2;
  EXPECT_THROW(
      host.configure(all_worlds, [&](WorldSettings& each) { each.time_scale = std::exchange(scale, 0); }),
      Error);
  EXPECT_EQ(host.settings("w0").time_scale, 1);
}

TEST(Host, TakesOrdersFromOtherThreadsWhileItRuns) {
  const Game game = wandering_game();
  Host host{2};
  const World& steady = host.create("steady", game, {}, {.real_time = false});
  bool stop = false;
  std::thread runner{[&] { host.run([&] { return !stop; }, [](const Failure&) { ADD_FAILURE(); }); }};
  for (int round = 0; round < 50; ++round) {
    host.post([&](Host& own) { own.create("guest", game, {}, {.real_time = false}); }).get();
    host.post([](Host& own) { own.fork("guest", "twin"); }).get();
    host.post([](Host& own) { own.reset("twin"); }).get();
    host.post([](Host& own) { own.pause("guest"); }).get();
    for (const char* name : {"guest", "twin"}) host.post([name](Host& own) { own.destroy(name); }).get();
  }
  EXPECT_THROW(host.post([](Host& own) { own.step(); }).get(), Error);
  host.post([&](Host&) { stop = true; });
  runner.join();
  EXPECT_GT(steady.tick(), 0U);
  EXPECT_EQ(steady.hash(), hash_alone(game, 0, steady.tick()));
}

TEST(Host, DoesPostedWorkBeforeTheNextTickOfALongStep) {
  Host host;
  Game game;
  game.system("end", [&host](const Tick& tick) {
    if (tick.number == 5) host.post([](Host& own) { own.pause("a"); });
  });
  const World& world = host.create("a", game);
  host.step_until(1000);
  EXPECT_EQ(world.tick(), 5U);
}

TEST(Host, FailsASystemThatUsesItDirectly) {
  Host host;
  Game game;
  game.system("meddle", [&host](const Tick&) { host.destroy("a"); });
  host.create("a", game);
  EXPECT_THAT(host.step().at(0).message, HasSubstr("post()"));
}

struct Order {
  std::int32_t amount = 0;
};
struct Till {
  std::int32_t total = 0;
};

Game shop_game() {
  Game game;
  game.on_start([](World& world) { world.set_resource(Till{}); });
  game.system("sell", [](Events<Order> orders, Resource<Till> till) {
    for (const Order& order : orders) {
      till->total += order.amount;
      if (order.amount < 0) throw std::runtime_error{"no refunds"};
    }
  });
  return game;
}

void give_orders(Host& host, std::initializer_list<std::int32_t> amounts) {
  for (const std::int32_t amount : amounts) ASSERT_TRUE(host.input("shop", Order{amount}));
}

TEST(Sleep, LastsUntilAnInputComes) {
  Host host;
  const World& shop = host.create("shop", shop_game(), {},
                                  {.sleeps_when = [](const World&) { return true; }, .max_waiting = 2});
  host.step_until(10);
  EXPECT_EQ(shop.tick(), 1U);
  EXPECT_EQ(host.status("shop").state, WorldState::sleeping);
  give_orders(host, {1, 2});
  EXPECT_FALSE(host.input("shop", Order{4}));
  host.step_until(10);
  EXPECT_EQ(shop.tick(), 2U);
  EXPECT_EQ(shop.resource<Till>().total, 3);

  host.resume("shop");
  host.sleep("shop");
  EXPECT_EQ(host.running(), 0U);
}

TEST(Policy, DropsOnlyTheInputsThatFailTheTick) {
  Host host;
  const World& shop = host.create("shop", shop_game(), {}, {.on_failure = OnFailure::drop_input});
  give_orders(host, {1, -50, 2, 4, -70, 8});
  const std::vector<Failure> failures = host.step();
  ASSERT_EQ(failures.size(), 2U);
  EXPECT_EQ(to_string(failures[0]),
            "world 'shop' failed at tick 1 in system 'sell': no refunds (an input was dropped)");
  EXPECT_EQ(shop.tick(), 1U);
  EXPECT_EQ(shop.resource<Till>().total, 15);
  EXPECT_EQ(host.status("shop").dropped_inputs, 2U);

  host.find("shop")->remove_resource<Till>();
  give_orders(host, {1});
  EXPECT_EQ(host.step().at(0).outcome, Outcome::stopped) << "no input is to blame";
  host.find("shop")->set_resource(Till{});
  host.resume("shop");
  EXPECT_TRUE(host.step().empty());
  EXPECT_EQ(shop.resource<Till>().total, 1);
}

TEST(Policy, RestartsFromTheTemplateUpToALimit) {
  Game game = wandering_game();
  game.system("fuse", [](const Tick& tick) {
    if (tick.number == 5) throw std::runtime_error{"out of fuel"};
  });
  Host host;
  World made{game};
  const Handle extra = made.spawn(Wanderer{});
  const World& world = host.add("a", std::move(made), {.on_failure = OnFailure::restart, .max_restarts = 2});
  std::vector<Outcome> outcomes;
  for (const Failure& failure : host.step_until(10)) outcomes.push_back(failure.outcome);
  EXPECT_THAT(outcomes, ElementsAre(Outcome::restarted, Outcome::restarted, Outcome::stopped));
  EXPECT_EQ(world.size(), 11U);
  EXPECT_FALSE(world.alive(extra));

  host.reset("a");
  EXPECT_EQ(host.failure("a"), nullptr);
  EXPECT_EQ(host.status("a").restarts, 0U);
}

TEST(Budgets, FailOnlyTheWorldThatBreaksOneAndUndoItsTick) {
  Game game = wandering_game(0);
  game.system("breed", [](World& world) { world.spawn_many(1000, Wanderer{}); });
  Host host;
  host.create("free", game);
  host.create("entities", game, {}, {.budget = {.entities = 2000}});
  host.create("bytes", game, {}, {.budget = {.bytes = 70'000}});
  host.create("time", game, {}, {.budget = {.tick_time = 1ns}});
  host.create("system", game, {}, {.system_budgets = {{"wander", {.entities = 3000}}}});
  const std::vector<Failure> failures = host.step_until(6);

  ASSERT_EQ(failures.size(), 4U);
  EXPECT_THAT(to_string(failures[0]), HasSubstr("at tick 3: 3000 entities are over the budget of 2000"));
  EXPECT_THAT(failures[1].message, HasSubstr("bytes are over the budget of 70000"));
  EXPECT_THAT(failures[2].message, HasSubstr("tick time"));
  EXPECT_THAT(to_string(failures[3]), HasSubstr("at tick 4 in system 'wander'"));
  for (const World& world : host.worlds()) EXPECT_EQ(world.hash(), hash_alone(game, 0, world.tick()));
  EXPECT_LE(host.usage("bytes").memory.total(), 70'000U);
  EXPECT_EQ(host.find("free")->tick(), 6U);
}

TEST(Tracking, GivesEntitiesBytesAndTimeForAWorldAndEachSystem) {
  Game game = wandering_game(1000);
  game.system("nap", [](const Tick&) { std::this_thread::sleep_for(1ms); });
  Host host{{.time_every = 1}};
  host.create("a", game);
  host.step_until(3);
  const WorldUsage usage = host.usage("a");
  EXPECT_EQ(usage.entities, 1000U);
  EXPECT_EQ(usage.memory.shared, 0U);
  EXPECT_EQ(usage.systems.at(0).entities, 1000U);
  EXPECT_GE(usage.systems[0].memory.own, 4000U);
  EXPECT_EQ(usage.systems.at(1).name, "nap");
  EXPECT_GE(usage.systems[1].tick_time, 1ms);
  EXPECT_GE(usage.tick_time, usage.systems[1].tick_time);
  EXPECT_GE(usage.longest_tick, usage.tick_time);
  host.fork("a", "b");
  EXPECT_EQ(host.usage("b").memory.shared, usage.memory.own);
}

/// A host on one thread, whose clock moves only when it waits or a system says so.
class RealTime : public testing::Test {
 protected:
  void run_for(Host::Clock::duration time) {
    for (const auto end = now + time; std::max(now, host.next_due()) <= end; host.advance())
      now = std::max(now, host.next_due());
  }
  Game costly(Host::Clock::duration cost) {
    Game game;
    game.system("work", [this, cost](const Tick&) { now += cost; });
    return game;
  }

  Host::Clock::time_point now;
  Host host{{.threads = 1, .clock = [this] { return now; }}};
};

TEST_F(RealTime, EachWorldKeepsItsOwnRateAndScale) {
  const Game game = wandering_game();
  const World& slow = host.create("slow", game, {.tick_rate = 10});
  const World& hurried = host.create("hurried", game, {.tick_rate = 10}, {.time_scale = 5});
  run_for(1s);
  EXPECT_EQ(slow.tick(), 10U);
  EXPECT_EQ(hurried.tick(), 50U);

  host.pause("hurried");
  host.set_tick_rate("slow", 100);
  run_for(1s);
  host.resume("hurried");
  host.configure("hurried", [](WorldSettings& settings) { settings.time_scale = 0.5; });
  run_for(1s);
  EXPECT_EQ(slow.tick(), 210U);
  EXPECT_EQ(hurried.tick(), 55U) << "a pause is not made up for";
  EXPECT_EQ(host.skipped_ticks(), 0U);

  host.pause(all_worlds);
  EXPECT_EQ(host.next_due(), Host::Clock::time_point::max());
}

TEST_F(RealTime, OverloadSlowsTheLowestPriorityFirstAndNeverSpirals) {
  const Game game = costly(8ms);
  const World& low = host.create("low", game, {.tick_rate = 50}, {.priority = -1});
  const World& high = host.create("high", game, {.tick_rate = 50}, {.priority = 1});
  const World& middle = host.create("middle", game, {.tick_rate = 50});
  run_for(10s);
  EXPECT_NEAR(static_cast<double>(high.tick()), 500, 2);
  EXPECT_NEAR(static_cast<double>(middle.tick()), 500, 2);
  EXPECT_NEAR(static_cast<double>(low.tick()), 250, 5);
  EXPECT_NEAR(static_cast<double>(host.status("low").skipped_ticks), 250, 10);
  EXPECT_EQ(host.skipped_ticks(), host.status("low").skipped_ticks);
  EXPECT_GT(host.status("low").lag, 0s);
  EXPECT_LT(host.lag(), 200ms);

  host.destroy("middle");
  const std::uint64_t before = low.tick();
  run_for(1s);
  EXPECT_NEAR(static_cast<double>(low.tick() - before), 53, 4) << "lost time is not made up for";
}

TEST_F(RealTime, AWorldThatRunsAsFastAsItCanTakesOnlySpareTime) {
  const World& eager = host.create("eager", costly(1ms), {}, {.real_time = false, .priority = 9});
  const World& paced = host.create("paced", costly(5ms), {.tick_rate = 100});
  run_for(1s);
  EXPECT_NEAR(static_cast<double>(paced.tick()), 100, 1);
  EXPECT_NEAR(static_cast<double>(eager.tick()), 500, 10);
}

TEST(Overload, ALowerPriorityGetsOnlyTheThreadsThatWouldBeIdle) {
  Host::Clock::time_point now;
  for (const auto& [threads, low_ticks] : {std::pair{1U, 0U}, std::pair{2U, 1U}}) {
    Host host{{.threads = threads, .clock = [&] { return now; }}};
    const World& high = host.create("high", Game{}, {.tick_rate = 10}, {.priority = 1});
    const World& low = host.create("low", Game{}, {.tick_rate = 10});
    now = host.next_due();
    host.advance();
    EXPECT_EQ(high.tick(), 1U);
    EXPECT_EQ(low.tick(), low_ticks) << threads << " threads";
  }
}

TEST(Overload, WorldsThatWereLightGetEveryThreadOnceTheyAreLate) {
  Meeting meeting;
  Game game;
  game.on_start([](World& world) { world.spawn(Wanderer{}); });
  game.system("meet", [&meeting](const Wanderer&, const Tick& tick) {
    if (tick.number == 2) meeting.attend();
  });
  Host::Clock::time_point now;
  Host host{{.threads = 2, .clock = [&] { return now; }}};
  add_worlds(host, game, 2);
  while (host.find("w0")->tick() + host.find("w1")->tick() < 2) {
    now = host.next_due();
    host.advance();
  }
  now += 100ms;
  host.advance();
  EXPECT_EQ(meeting.threads.size(), 2U);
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
