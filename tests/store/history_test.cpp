#include <sys/resource.h>

#include <orrery/core/migrate.hpp>

#include "physics/scenes.hpp"
#include "store/fixture.hpp"
#include "support/child.hpp"

namespace orrery::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using History = StoreTest;

TEST_F(History, AStoppedAndResumedRunMatchesAStraightOneWithPhysics) {
  const auto heaps = [] {
    Game rules = physics_game();
    rules.on_start(
        [](World& world) { add_heap(world, 10, {.collider = Collider::hull, .model = shapes::box}); });
    return rules;
  };
  for (const std::uint64_t stop : {0, 45, 46, 130, 400}) {
    Store store{path, {.snapshot_every = 50}};
    Worlds worlds{heaps(), 3, &store};
    store.checkpoint(worlds.run_to(stop, &store).all());
    store.close();
    ASSERT_EQ(worlds.hashes(), Worlds(heaps(), 3).run_to(stop).hashes()) << stop;
  }
  EXPECT_EQ(query(path, "SELECT name, epoch, tick FROM worlds"), "w0|1|400;w1|1|400;w2|1|400;");
}

TEST_F(History, TheLogLeadsToTheLastCommitWithNoGameCode) {
  fill(false);
  Store store{path};
  EXPECT_THAT(store.names(), ElementsAre("w0", "w1"));
  EXPECT_FALSE(store.load("w2", game));
  const StoredWorld stored = store.load("w1", Game{}).value();
  EXPECT_EQ(stored.snapshot.hash(), Worlds(game, 2).run_to(25)[1].hash());
  EXPECT_FALSE(stored.exact);
  EXPECT_THAT(stored.warnings, testing::IsEmpty());
}

TEST_F(History, ARecoveryPastTheLastSnapshotStartsAnEpoch) {
  fill(false);
  Store store{path};
  EXPECT_EQ(store.load("w0", game)->epoch, 2U);
  Worlds worlds{game, 1, &store};
  store.checkpoint(worlds.run_to(27, &store).all());
  const StoredWorld stored = store.load("w0", game).value();
  EXPECT_TRUE(stored.exact);
  EXPECT_EQ(stored.epoch, 2U);
  store.close();
  EXPECT_EQ(query(path, "SELECT epoch, tick FROM snapshots WHERE world = 1"), "1|1;1|11;1|21;2|25;2|27;");
  EXPECT_EQ(query(path, "SELECT epoch, tick FROM log WHERE world = 1 AND tick > 24"), "1|25;2|26;2|27;");
}

TEST_F(History, EditsBetweenTicksAndRewindsAreKept) {
  Store store{path};
  Worlds worlds{game, 1};
  const Snapshot early = worlds.run_to(3, &store)[0].snapshot();
  worlds.run_to(6, &store)[0].restore(early);
  store.commit(worlds.all());
  EXPECT_EQ(store.load("w0", game)->snapshot.hash(), early.hash());
  worlds[0].spawn(Counter{7});
  store.commit(worlds.all());
  EXPECT_EQ(store.load("w0", game)->snapshot.hash(), worlds[0].hash());
}

TEST_F(History, DamagedSnapshotsFallBackToAnOlderOne) {
  fill();
  query(path,
        "UPDATE snapshots SET data = substr(data, 1, 20) WHERE world = 1 AND tick = 25;"
        "UPDATE snapshots SET follows = follows - 2 WHERE world = 1 AND tick = 21");
  {
    Store store{path};
    const StoredWorld stored = store.load("w0", game).value();
    EXPECT_EQ(stored.snapshot.hash(), Worlds(game, 1).run_to(25)[0].hash());
    EXPECT_FALSE(stored.exact);
    EXPECT_THAT(stored.warnings, ElementsAre(AllOf(HasSubstr("'w0'"), HasSubstr("snapshot of tick 11"))));
    EXPECT_TRUE(store.load("w1", game)->exact);
  }
  query(path, "UPDATE snapshots SET checksum = 0");
  EXPECT_THAT([&] { Store{path}.load("w0", game); },
              fails_with(Code::bad_data, path, "'w0'", "every snapshot"));
}

TEST_F(History, DamageInMidLogIsReportedAndSparesOtherWorlds) {
  fill(false);
  const std::string good = read_file(path);
  for (const char* damage :
       {"UPDATE log SET data = zeroblob(length(data)) WHERE world = 1 AND tick = 23",
        "UPDATE log SET follows = id WHERE world = 1 AND tick = 23",
        "DELETE FROM log WHERE world = 1 AND tick = 23", "DELETE FROM log WHERE world = 1 AND tick = 25",
        "UPDATE worlds SET entry = entry - 2 WHERE id = 1"}) {
    write_file(path, good);
    query(path, damage);
    Store store{path};
    EXPECT_THAT([&] { store.load("w0", game); }, fails_with(Code::bad_data, path, "'w0'", "its log"))
        << damage;
    EXPECT_EQ(store.load("w1", game)->snapshot.tick(), 25U);
  }
}

TEST_F(History, AFlippedByteAnywhereGivesTheRightWorldOrAnError) {
  fill(false);
  const std::string good = read_file(path);
  const std::uint64_t hash = Worlds(game, 1).run_to(25)[0].hash();
  int refused = 0;
  for (std::size_t at = 0; at < good.size(); at += 211) {
    std::string bad = good;
    bad[at] = static_cast<char>(~bad[at]);
    write_file(path, bad);
    try {
      Store store{path};
      const std::optional<StoredWorld> stored = store.load("w0", game);
      ASSERT_TRUE(stored) << at;
      EXPECT_EQ(stored->snapshot.hash(), hash) << at;
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), HasSubstr(path));
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
}

TEST_F(History, AChangedTypeIsRefusedByNameAndIsNoDamage) {
  fill();
  const Game other;
  other.declare(record_type("Counter", {{"label", type_of<std::string>()}}));
  EXPECT_THAT([&] { Store{path}.load("w0", other); }, fails_with(Code::type_conflict, path, "Counter"));
}

TEST_F(History, ARefusedCommitLeavesNoTrace) {
  fill();
  Store store{path};
  const World fresh{game, {.name = "fresh"}};
  const World stranger{game, {.name = "w0"}};
  const World foreign{counting_game(), {.name = "w0"}};
  const World nameless{game};
  const auto commit_with = [&](const World& world) {
    return [&] { store.commit(std::vector{&fresh, &world}); };
  };
  EXPECT_THAT(commit_with(stranger), fails_with(Code::misuse, "'w0'", "Load it first"));
  EXPECT_THAT(commit_with(fresh), fails_with(Code::invalid_argument, "'fresh'", "two worlds"));
  EXPECT_THAT(commit_with(nameless), fails_with(Code::invalid_argument, "name"));
  store.load("w0", game);
  EXPECT_THAT(commit_with(foreign), fails_with(Code::foreign_handle, "another game"));
  EXPECT_THAT(store.names(), ElementsAre("w0", "w1"));
  store.close();
  EXPECT_THAT([&] { store.flush(); }, fails_with(Code::misuse, "closed"));
}

TEST_F(History, AWorldThatChangesItsGameStartsAnEpoch) {
  const Type& narrow = record_type("Purse", {{"coins", type_of<std::uint8_t>(), "3"}});
  const Type& wide = record_type("Purse", {{"coins", type_of<std::uint64_t>()}});
  const Game next;
  next.declare(wide);
  World world{Game{}, {.name = "w0"}};
  world.set(world.spawn(), Value{narrow});
  Store store{path};
  for (int tick = 0; tick < 5; ++tick) {
    if (tick == 2) {
      world = Migration{next}.convert(world);
      store.change_game("w0");
    }
    world.step();
    store.commit(std::vector<const World*>{&world});
  }
  store.close();

  const StoredWorld stored = Store{path}.load("w0", next).value();
  EXPECT_EQ(stored.snapshot.hash(), world.hash());
  EXPECT_EQ(stored.epoch, 3U) << "one for the change, and one for coming back from the log";
}

TEST_F(History, NamesAndSettingsStayText) {
  const std::string odd = "'); DROP TABLE log; -- \xc3\xa9";
  Store store{path};
  const World world{game, {.name = odd}};
  store.set_setting(odd, "first");
  store.commit(std::vector{&world});
  store.set_setting(odd, odd);
  store.set_setting("empty", "");
  store.close();
  store = Store{path};
  EXPECT_EQ(store.setting(odd), odd);
  EXPECT_EQ(store.setting("empty"), "");
  EXPECT_EQ(store.setting("absent"), std::nullopt);
  EXPECT_EQ(store.load(odd, game)->snapshot.hash(), world.hash());
}

TEST_F(History, AKilledProcessKeepsEveryFlushedTickInAllWorldsAlike) {
  if (const auto folder = Child::folder()) {
    Store store{*folder / "game.db", {.snapshot_every = 16}};
    Worlds worlds{game, 4, &store};
    worlds.run_to(worlds[0].tick() + 5, &store);
    store.flush();
    write_file(*folder / "writing", std::to_string(worlds[0].tick()));
    std::filesystem::rename(*folder / "writing", *folder / "durable");
    std::filesystem::remove(dir.path());  // Nothing will clean up after the kill.
    worlds.run_to(worlds[0].tick() + 20'000, &store);
    sleep(60);
    return;
  }
  Worlds straight{game, 4};
  for (int round = 0; round < 6; ++round) {
    Child child{dir.path()};
    while (!std::filesystem::exists(dir / "durable") && child.running()) usleep(500);
    usleep(3000 * round);
    ASSERT_TRUE(child.running());
    child.kill();
    const std::uint64_t durable = std::stoull(read_file(dir / "durable"));
    std::filesystem::remove(dir / "durable");

    const auto after_kill = contents(dir.path());
    Store store{path};
    Worlds recovered{game, 4, &store};
    store.close();
    EXPECT_GE(recovered[0].tick(), durable);
    EXPECT_EQ(recovered.hashes(), straight.run_to(recovered[0].tick()).hashes());
    EXPECT_EQ(contents(dir.path()), after_kill);
  }
}

TEST_F(History, AFullDiskReachesTheCallerAndKeepsEarlierCommits) {
  if (const auto folder = Child::folder()) {
    const std::string file = *folder / "game.db";
    Store store{file};
    Worlds worlds{game, 2};
    worlds.run_to(3, &store);
    store.flush();
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit small{200'000, 200'000};
    ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &small), 0);
    EXPECT_THAT([&] { worlds.run_to(100'000, &store); }, fails_with(Code::io, file, "free space"));
    EXPECT_THAT([&] { store.commit(worlds.all()); }, fails_with(Code::io, file));
    EXPECT_THAT([&] { store.close(); }, fails_with(Code::io, file));
    return;
  }
  ASSERT_TRUE(Child{dir.path()}.passes());
  Store store{path};
  Worlds recovered{game, 2, &store};
  EXPECT_GE(recovered[0].tick(), 3U);
  EXPECT_EQ(recovered.hashes(), Worlds(game, 2).run_to(recovered[0].tick()).hashes());
}

}  // namespace
}  // namespace orrery::test
