#include <random>
#include <thread>

#include "physics/scenes.hpp"
#include "store/fixture.hpp"

namespace orrery::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

ORRERY_STORE_SUITE(History);

Game heap_game() {
  Game rules = physics_game();
  rules.on_start(
      [](World& world) { add_heap(world, 10, {.collider = Collider::hull, .model = shapes::box}); });
  rules
      .system("fuse",
              [](Events<Deposit> deposits) {
                for (const Deposit& deposit : deposits)
                  throw std::runtime_error{"deposit " + std::to_string(deposit.number)};
              })
      .in("physics");
  return rules;
}

/// Two worlds at tick 25. The first has snapshots at ticks 10, 20 and, after a clean stop, 25.
void fill(Process& process) {
  process.world("w0");
  process.world("w1", 1);
  process.run_to(25);
}

TEST_P(History, AStoppedAndResumedRunMatchesAStraightOneWithPhysics) {
  for (const std::uint64_t stop : {0, 45, 46, 130}) {
    Process process{location, heap_game(), {.snapshot_every = 50}};
    const World& world = process.world();
    process.host.step_until(stop);
    ASSERT_EQ(world.hash(), straight_hash(heap_game(), stop)) << stop;
  }
  EXPECT_THAT(epochs_in(location), ElementsAre("start 0-130"));
  expect_replays(location, heap_game());
}

TEST_P(History, WorldsOfManyShelvesAreRecoveredSideBySide) {
  Process first{location, game, {.snapshot_every = 4}};
  for (std::uint64_t seed = 0; seed < 200; ++seed) first.world("w" + std::to_string(seed), seed);
  first.run_to(6);
  const std::string crashed = after_a_crash();

  Process second{crashed, counting_game()};
  for (const World& world : first.host.worlds())
    ASSERT_EQ(second.world(world.name()).hash(), world.hash()) << world.name();
  second.run_to(7);
  EXPECT_THAT(second.notices, testing::IsEmpty());
  expect_sound(crashed);
}

TEST_P(History, TheLogLeadsToTheLastCommitWithNoGameCodeAndThenAnEpochStarts) {
  Process first{location, game, {.snapshot_every = 10}};
  fill(first);
  first.host.step();
  const std::string crashed = after_a_crash();
  EXPECT_EQ(Archive{crashed}.read("w1").hash(), straight_hash(game, 25, 1));

  Process second{crashed, counting_game()};
  EXPECT_TRUE(second.store.worlds().at(0).recovered);
  EXPECT_EQ(second.store.durable_tick("w0"), 25U);
  EXPECT_EQ(second.world().hash(), straight_hash(game, 25));
  second.run_to(30);
  EXPECT_THAT(epochs_in(crashed), ElementsAre("start 0-25", "recovery 25-30"));
  EXPECT_THAT(epochs_in(crashed, "w1"), ElementsAre("start 0-25", "recovery 25-25"));
  expect_sound(crashed);
}

TEST_P(History, CommitsComeByThemselvesAndCodeCanWaitForATick) {
  Process process{location, game};
  process.world();
  EXPECT_EQ(process.store.durable_tick("w0"), std::nullopt);
  process.host.step_until(3);
  EXPECT_TRUE(process.store.wait_until_durable("w0", 3, 60s));
  EXPECT_EQ(process.store.durable_tick("w0"), 3U);
  EXPECT_THAT([&] { process.store.wait_until_durable("w0", 4, 1s); },
              fails_with(Code::invalid_argument, "tick 4"));

  process.host.step_until(9);
  EXPECT_EQ(process.store.durable_tick("w0"), 3U);
  process.time += 50ms;
  process.host.step();
  while (process.store.durable_tick("w0") != 9U) std::this_thread::yield();
  EXPECT_EQ(query(location, "SELECT count(*) FROM orrery_log"), "3;");
}

TEST_P(History, AnInputThatWaitsIsKeptAndAppliedOnce) {
  Process first{location, game};
  first.world();
  ASSERT_TRUE(first.host.input("w0", Deposit{1}));
  first.run_to(1);
  ASSERT_TRUE(first.host.input("w0", Deposit{2}));
  first.store.flush();

  Process second{after_a_crash(), counting_game()};
  second.host.step_until(3);
  EXPECT_THAT(second.host.find("w0")->resource<Ledger>().numbers, ElementsAre(1, 2));
}

TEST_P(History, WhateverHostCodeDoesIsKeptAndReplays) {
  for (const std::uint32_t keep_every : {1, 7}) {
    location = new_store(GetParam(), dir);
    std::mt19937 random{keep_every};
    auto process = std::make_unique<Process>(location, game,
                                             StoreOptions{.keep_every = keep_every, .snapshot_every = 9});
    Snapshot earlier = process->world().snapshot();
    for (std::uint64_t turn = 0; turn < 300; ++turn) {
      World& world = process->world();
      const unsigned deed = random() % 24;
      if (deed == 0) world.spawn(Counter{turn});
      if (deed == 1) world.reseed(turn);
      if (deed == 2) earlier = world.snapshot();
      if (deed == 3) world.restore(earlier);
      if (deed == 4) world.step();
      if (deed == 5) process->host.reset("w0");
      if (deed == 6) process->host.remove("w0");
      if (deed == 7)
        process = (process.reset(),
                   std::make_unique<Process>(location, game, StoreOptions{.keep_every = keep_every}));
      if (deed == 8 || deed == 9) {
        ASSERT_TRUE(process->host.input("w0", Deposit{turn}));
      }
      if (deed > 11) process->host.step();
      if (deed != 10 && deed != 11) continue;
      process->store.flush();
      ASSERT_EQ(Archive{location}.read("w0").hash(), world.hash()) << turn;
    }
    process.reset();
    expect_sound(location);
    expect_replays(location, game);
  }
}

TEST_P(History, AFailedTickIsNotKeptAndASolverThatMayRestartEndsTheEpoch) {
  Process process{location, heap_game()};
  const World& world = process.host.create("w0", process.game, {}, {.on_failure = OnFailure::drop_input});
  process.host.step_until(40);
  ASSERT_TRUE(process.host.input("w0", Deposit{1}));
  EXPECT_EQ(process.host.step_until(60).size(), 1U);
  process.store.flush();
  EXPECT_EQ(Archive{location}.read("w0").hash(), world.hash());
  EXPECT_THAT(epochs_in(location), ElementsAre("start 0-40", "failure 41-60"));
  expect_replays(location, heap_game());
}

TEST_P(History, DamagedSnapshotsFallBackToOlderOnes) {
  {
    Process process{location, game, {.snapshot_every = 10}};
    fill(process);
  }
  for (const int tick : {25, 20, 10}) {
    query(location, "UPDATE orrery_snapshots SET data = substr(data, 2) WHERE world = 0 AND tick = " +
                        std::to_string(tick));
    Process process{after_a_crash(), game};
    EXPECT_EQ(process.world().hash(), straight_hash(game, 25));
    EXPECT_THAT(process.notices, testing::Contains(HasSubstr("snapshot at tick " + std::to_string(tick))));
    EXPECT_THAT(process.notices, testing::Each(HasSubstr("nothing is lost")));
  }
  EXPECT_EQ(Archive{location}.verify().problems.size(), 3U);
}

TEST_P(History, DamageInMidLogIsReportedAndWhatCameBeforeCanBeBranched) {
  Process first{location, game, {.snapshot_every = 100}};
  fill(first);
  for (const char* damage :
       {"UPDATE orrery_log SET data = substr(data, 2) WHERE number = 15",
        "DELETE FROM orrery_log WHERE number = 15", "DELETE FROM orrery_log WHERE number >= 15"}) {
    const std::string crashed = after_a_crash();
    query(crashed, damage);
    EXPECT_THAT(Archive{crashed}.verify().problems, testing::Contains(HasSubstr("log row of commit")));
    Process second{crashed, game};
    EXPECT_THAT([&] { second.world(); }, fails_with(Code::bad_data, "world 'w0'", "log row of commit"));
    EXPECT_THAT([&] { second.store.rewind("w0", {.tick = 12}); },
                fails_with(Code::bad_data, "as a new world"));
    second.store.rewind("w0", {.tick = 12}, "saved");
    EXPECT_EQ(second.world("saved").hash(), straight_hash(game, 12));
  }
}

TEST_P(History, RetentionDeletesTheOldAndKeepsAllThatRecoveryNeeds) {
  Process process{location, game, {.snapshot_every = 10, .keep_for = 30s}};
  process.world("w0");
  process.world("still", 1);
  process.host.remove("still");
  for (std::uint64_t tick = 1; tick <= 95; ++tick) {
    process.wall_time += 1s;
    process.run_to(tick);
    if (tick % 19 != 0) continue;
    Process recovered{after_a_crash(), game};
    ASSERT_EQ(recovered.world().hash(), straight_hash(game, tick));
    ASSERT_EQ(recovered.world("still").hash(), straight_hash(game, 0, 1));
  }
  process.store.close();
  EXPECT_THAT(epochs_in(location), ElementsAre("start 60-95"));
  EXPECT_EQ(query(location, "SELECT count(*) FROM orrery_log"), "35;");
  EXPECT_EQ(Archive{location}.read("w0", {.tick = 65}).hash(), straight_hash(game, 65));
  EXPECT_THAT([&] { Archive{location}.read("w0", {.tick = 59}); },
              fails_with(Code::not_found, "ticks 60 to 95"));
  expect_sound(location);
  expect_replays(location, game);
}

TEST_P(History, PruningNeverRestsOnADamagedSnapshot) {
  {
    Process process{location, game, {.snapshot_every = 10}};
    fill(process);
  }
  query(location, "UPDATE orrery_snapshots SET data = substr(data, 2) WHERE world = 0 AND tick = 25");
  Process{location, game, {.keep_for = 1s}, WallTime{std::chrono::years{51}}}.store.close();
  EXPECT_THAT(epochs_in(location), ElementsAre("start 20-25"));
  EXPECT_THAT(epochs_in(location, "w1"), ElementsAre("start 25-25"));
  EXPECT_EQ(Process(location, game).world().hash(), straight_hash(game, 25));
}

TEST_P(History, ARewindBranchesAndKeepsTheOldHistory) {
  Process process{location, game, {.snapshot_every = 10}};
  process.world();
  process.run_to(25);
  process.store.rewind("w0", {.tick = 13}, "branch");
  EXPECT_EQ(process.host.find("w0")->tick(), 25U);
  process.store.rewind("w0", {.tick = 7});
  EXPECT_EQ(process.host.find("w0")->hash(), straight_hash(game, 7));
  ASSERT_TRUE(process.host.input("w0", Deposit{1}));
  process.run_to(12);

  EXPECT_THAT(epochs_in(location), ElementsAre("start 0-25", "rewind 7-12"));
  Archive archive{location};
  EXPECT_EQ(archive.read("w0", {.tick = 12}).hash(), process.host.find("w0")->hash());
  EXPECT_EQ(archive.read("w0", {.tick = 12, .epoch = 1}).hash(), straight_hash(game, 12));
  EXPECT_EQ(archive.read("w0", {.tick = 20}).hash(), straight_hash(game, 20));
  EXPECT_EQ(archive.read("w0", {.epoch = 1}).tick(), 25U);
  EXPECT_EQ(process.world("branch").hash(), straight_hash(game, 13));
  EXPECT_THAT([&] { process.store.rewind("w0", {.tick = 3}, "branch"); },
              fails_with(Code::invalid_argument, "'branch'"));
  EXPECT_THAT([&] { process.store.rewind("w0", {.tick = 99}); }, fails_with(Code::not_found, "no tick 99"));
  expect_replays(location, game);
}

TEST_P(History, ATickThatWasNotKeptIsReachedByReplay) {
  {
    Process process{location, heap_game(), {.keep_every = 25}};
    process.world();
    process.host.step_until(60);
  }
  Archive archive{location};
  EXPECT_EQ(archive.read("w0", {.tick = 50}).hash(), straight_hash(heap_game(), 50));
  EXPECT_THAT([&] { archive.read("w0", {.tick = 42}); }, fails_with(Code::not_found, "tick 25 or 50"));
  EXPECT_EQ(archive.read("w0", {.tick = 42}, heap_game()).hash(), straight_hash(heap_game(), 42));
}

TEST_P(History, AnErasedWorldLeavesNothingAndSparesItsNeighbours) {
  Process process{location, game, {.snapshot_every = 10}};
  fill(process);
  const std::string size = "SELECT sum(length(data)) FROM orrery_log";
  const int before = std::stoi(query(location, size));
  process.store.erase("w1");
  EXPECT_THAT(process.host.names(), ElementsAre("w0"));
  EXPECT_THAT(Archive{location}.names(), ElementsAre("w0"));
  EXPECT_LT(std::stoi(query(location, size)), before * 0.8);
  EXPECT_EQ(query(location, "SELECT DISTINCT world FROM orrery_snapshots"), "0;");
  EXPECT_THAT([&] { process.store.erase("w1"); }, fails_with(Code::not_found, "'w1'"));
  process.store.close();

  Process next{location, game};
  EXPECT_EQ(next.world("w1", 5).tick(), 0U);
  next.run_to(3);
  EXPECT_THAT(epochs_in(location, "w1"), ElementsAre("start 0-3"));
  expect_sound(location);
}

TEST_P(History, AStoreInUseIsCopiedToEitherDatabase) {
  Process process{location, game, {.snapshot_every = 10}};
  for (std::uint64_t number = 0; number < 70; ++number) process.world("w" + std::to_string(number), number);
  process.store.set_setting("note", "kept");
  process.run_to(25);
  for (const Backend backend : {Backend::sqlite, Backend::postgres}) {
    const std::string copy = new_store(backend, dir);
    Archive{location}.copy_to(copy);
    EXPECT_THAT([&] { Archive{location}.copy_to(copy); },
                fails_with(Code::invalid_argument, "exists already"));
    expect_sound(copy);
    Process other{copy, game};
    EXPECT_EQ(other.store.setting("note"), "kept");
    EXPECT_EQ(other.world("w69").hash(), straight_hash(game, 25, 69));
  }
}

TEST_P(History, NamesAndSettingsStayText) {
  const std::vector<std::string> names{"$1", "Zoë \"ß\"", "x'); DROP TABLE orrery_log; --"};
  const std::string odd{"a\0\xff'", 4};
  {
    Process process{location, game};
    for (const std::string& name : names) process.world(name);
    process.store.set_setting(odd, odd);
    for (const std::string& name : {odd, std::string{"a\nb"}, std::string(257, 'x')})
      EXPECT_THAT([&] { process.world(name); }, fails_with(Code::invalid_argument, "UTF-8"));
  }
  EXPECT_EQ(Archive{location}.names(), names);
  EXPECT_EQ(Archive{location}.setting(odd), odd);
  EXPECT_THAT([&] { Archive{location}.read("$2"); }, fails_with(Code::not_found, "'$2'"));
}

TEST_P(History, AHostThatEndsFirstClosesItsStore) {
  auto host = std::make_unique<Host>(1);
  host->create("w0", game);
  Store store{location, *host, game};
  host->step_until(4);
  host.reset();
  EXPECT_THAT([&] { store.flush(); }, fails_with(Code::misuse, "closed"));
  EXPECT_FALSE(Process(location, game).store.worlds().at(0).recovered);
  EXPECT_EQ(Archive{location}.read("w0").tick(), 4U);
}

}  // namespace
}  // namespace orrery::test
