/// Worlds as values.

#include <cstring>
#include <functional>
#include <set>

#include "core/fixture.hpp"

struct Cache {
  std::function<int()> answer;
  int hits = 0;
};
template <>
inline constexpr bool orrery::unsaved<Cache> = true;

namespace {

TEST(Values, AForkAndItsSourceGoTheirOwnWays) {
  World world{Game{}};
  const std::vector<Entity> ids = spawn_numbered(world, 9000);
  const Snapshot start = world.snapshot();
  const std::uint64_t hash = start.hash();
  World fork = world.fork();
  EXPECT_EQ(&fork.get<Health>(ids[0]), &world.get<Health>(ids[0]));

  fork.set(ids[0], Health{-1});
  world.despawn(ids[1]);
  EXPECT_EQ(&fork.get<Health>(ids[5000]), &world.get<Health>(ids[5000]));
  EXPECT_EQ(world.get<Health>(ids[0]).points, 0);
  EXPECT_TRUE(fork.alive(ids[1]));
  EXPECT_EQ(reload(start.fork(), Game{}).hash(), hash);
}

TEST(Values, AWorldThatNobodyFollowsWritesInPlace) {
  World world{Game{}};
  const Handle entity = world.spawn(Health{});
  const Health* place = &world.get<Health>(entity);
  const std::uint64_t before = world.snapshot().hash();
  world.set(entity, Health{1});
  EXPECT_EQ(&world.get<Health>(entity), place);
  EXPECT_NE(world.hash(), before);
}

TEST(Values, RestoreBringsBackEverythingWithNoTypeSignedUp) {
  World world{Game{}};
  const Handle entity = world.spawn(Frozen{}, Label{"kept"}, Position{1, 2, 3});
  const Snapshot before = world.snapshot();
  world.despawn(entity);
  world.restore(before);
  EXPECT_TRUE(world.has<Frozen>(entity));
  EXPECT_EQ(world.get<Label>(entity).text, "kept");
  EXPECT_EQ(world.get<Position>(entity), (Position{1, 2, 3}));
  EXPECT_TRUE(fails([&] { World{Game{}}.restore(before); }, Code::foreign_handle, {"another game"}));
}

TEST(Values, APeerThatRolledBackAgreesWithOneThatNeverDid) {
  const auto make_peer = [] {
    Game game;
    game.system("churn", [](Entity entity, Health& health, Random& random, Commands& commands) {
      ++health.points;
      if (random.chance(0.1F)) commands.spawn(Health{health.points});
      if (random.chance(0.1F)) commands.despawn(entity);
    });
    game.on_start([](World& world) { spawn_numbered(world, 50); });
    return World{game};
  };
  World guessing = make_peer();
  World steady = make_peer();
  const Snapshot confirmed = guessing.snapshot();
  guessing.despawn(everyone(guessing)[3]);
  guessing.spawn(Health{}, Label{"wrong"});
  guessing.step();
  guessing.restore(confirmed);
  for (int tick = 0; tick < 100; ++tick) {
    ASSERT_EQ(guessing.spawn(Health{}, Frozen{}), steady.spawn(Health{}, Frozen{}));
    guessing.step();
    steady.step();
    ASSERT_EQ(everyone(guessing), everyone(steady));
    ASSERT_EQ(guessing.hash(), steady.hash());
  }
}

TEST(Values, ApplyRefusesADeltaFromAnotherBase) {
  const Game game;
  World world{game};
  World twin{game};
  const Snapshot empty = world.snapshot();
  const Entity entity = world.spawn(Health{1});
  const Delta delta = diff(empty, world.snapshot());
  EXPECT_TRUE(fails([&] { world.apply(delta); }, Code::wrong_base));
  twin.apply(delta);
  EXPECT_EQ(twin.get<Health>(entity).points, 1);
  EXPECT_TRUE(fails([&] { diff(empty, World{Game{}}.snapshot()); }, Code::foreign_handle));
}

TEST(Values, AMovedFromWorldIsEmptyAndUsable) {
  World world{Game{}, {.name = "w"}};
  const Handle entity = world.spawn(Health{1});
  const World moved = std::move(world);
  EXPECT_EQ(moved.name(), "w");
  EXPECT_TRUE(moved.alive(entity));
  world.spawn(Health{2});  // NOLINT(bugprone-use-after-move)
  EXPECT_THAT(healths(world), ElementsAre(2));
  EXPECT_THAT(healths(moved), ElementsAre(1));
}

TEST(Values, LargeWorldsKeepTheirOwnMemoryAsOthersComeAndGo) {
  struct Wide {
    std::array<int, 40> numbers;
  };
  const Game game;
  std::vector<World> worlds;
  Random random{1};
  for (int turn = 0; turn < 24; ++turn) {
    World& world = worlds.emplace_back(game, WorldOptions{.seed = static_cast<std::uint64_t>(turn)});
    world.spawn_many(4000 + random.below(300'000), Health{turn});
    world.spawn_many(2000, Health{turn}, Wide{});
    if (worlds.size() > 3) worlds.erase(worlds.begin() + random.below(4));
    if (turn % 5 == 0) release_spare_memory();
  }
  for (const World& world : worlds) {
    EXPECT_EQ(healths(world), std::vector<int>(world.size(), static_cast<int>(world.seed())));
  }
}

TEST(Hash, CoversEverythingThatDecidesTheFuture) {
  using Edit = std::function<void(World&, const std::vector<Entity>&)>;
  const std::vector<Edit> edits = {
      [](World&, auto&) {}, [](World& world, auto&) { world.step(); },
      [](World& world, auto& ids) { world.set(ids[0], Health{9}); },
      [](World& world, auto& ids) { world.set(ids[2], Frozen{}); },
      // The same entities in another row order
      [](World& world, auto& ids) { world.set(ids[0], Frozen{}), world.remove<Frozen>(ids[0]); },
      // The same entities, with a free id of one generation or another
      [](World& world, auto&) { world.despawn(world.spawn()); },
      [](World& world, auto&) { world.despawn(world.spawn()), world.despawn(world.spawn()); },
      // No entities, and the free ids in one order or another
      [](World& world, auto& ids) { world.despawn_many(std::vector{ids[0], ids[1], ids[2]}); },
      [](World& world, auto& ids) { world.despawn_many(std::vector{ids[1], ids[0], ids[2]}); }};
  std::set<std::uint64_t> hashes;
  for (const std::uint64_t seed : {0, 1}) {
    for (const Edit& edit : edits) {
      World world{Game{}, {.seed = seed}};
      edit(world, spawn_numbered(world, 3));
      hashes.insert(world.hash());
    }
  }
  EXPECT_EQ(hashes.size(), 2 * edits.size());
}

TEST(Hash, IgnoresPadding) {
  struct Padded {
    std::uint8_t small;
    std::uint32_t large;
  };
  World world{Game{}};
  world.spawn_many(100, Padded{1, 2});
  const Snapshot before = world.snapshot();
  world.each([](Padded& value) { std::memset(reinterpret_cast<char*>(&value) + 1, 0xA5, 3); });
  EXPECT_EQ(world.hash(), before.hash());
  EXPECT_THAT(diff(before, world.snapshot()).changed_components(), IsEmpty());
}

TEST(Unsaved, PresenceIsStateAndTheValueIsNot) {
  World world{Game{}};
  const Entity entity = world.spawn(Health{});
  const std::uint64_t without = world.hash();
  world.set(entity, Cache{[] { return 42; }, 1});
  const std::uint64_t with = world.hash();
  EXPECT_NE(with, without);
  world.patch(entity, [](Cache& cache) { ++cache.hits; });
  EXPECT_EQ(world.hash(), with);
  EXPECT_EQ(world.fork().get<Cache>(entity).answer(), 42);

  const World loaded = reload(world, Game{});
  EXPECT_EQ(loaded.hash(), with);
  EXPECT_EQ(loaded.get<Cache>(entity).hits, 0);
}

TEST(Copy, RemapsReferencesHoweverDeepAndNullsTheRest) {
  struct Squad {
    std::vector<Follows> members;
    std::optional<Entity> leader;
  };
  World from{Game{}};
  const Handle left_behind = from.spawn();
  const Handle member = from.spawn(Label{"member"}, Frozen{});
  const Handle squad = from.spawn(Squad{{{member}, {left_behind}}, member});
  World to{Game{}};
  to.spawn_many(5, Health{});

  const std::vector<Handle> copies = orrery::copy({squad, member}, from.snapshot(), to);
  EXPECT_EQ(to.get<Label>(copies[1]).text, "member");
  EXPECT_TRUE(to.has<Frozen>(copies[1]));
  EXPECT_EQ(to.get<Squad>(copies[0]).members[0].target, copies[1]);
  EXPECT_EQ(to.get<Squad>(copies[0]).members[1].target, Entity{});
  EXPECT_EQ(*to.get<Squad>(copies[0]).leader, copies[1]);

  const std::vector<Handle> twins = orrery::copy({squad}, from, from);
  EXPECT_EQ(from.get<Squad>(twins[0]).members[1].target, left_behind);
}

TEST(Copy, IsWholeOrNotAtAll) {
  World from{Game{}};
  const Handle fine = from.spawn(Label{});
  const Handle clashing = from.spawn(Health{});
  World to{Game{}};
  to.game().declare(record_type("Health", {{"hp", type_of<float>()}}));
  const std::uint64_t before = to.hash();
  EXPECT_TRUE(fails([&] { orrery::copy({fine, clashing}, from, to); }, Code::type_conflict, {"'Health'"}));
  EXPECT_TRUE(fails([&] { orrery::copy({fine, Entity{9, 1}}, from, to); }, Code::dead_entity));
  EXPECT_TRUE(fails([&] { orrery::copy({fine, fine}, from, to); }, Code::invalid_argument, {"twice"}));
  EXPECT_EQ(to.hash(), before);
}

TEST(Unsaved, EditsReachNoSystemAndNoEncodedDelta) {
  Game game;
  game.system("watch", [](Changes<Cache> seen, Emit<Score> emit) {
    seen.each([&](Entity, const Cache* before, const Cache*) { emit({before ? 1 : 0}); });
  });
  World world{game};
  const Entity first = world.spawn(Cache{{}, 1});
  const Entity second = world.spawn(Cache{{}, 2});
  world.set_resource(Cache{{}, 3});
  world.step();
  const Snapshot before = world.snapshot();
  world.patch(second, [](Cache& cache) { ++cache.hits; });
  world.step();
  EXPECT_THAT(world.events<Score>(), IsEmpty());

  world.despawn(first);
  const Snapshot decoded = Delta::decode(before, diff(before, world.snapshot()).encode()).after();
  EXPECT_EQ(decoded.get<Cache>(second).hits, 0);
  EXPECT_EQ(reload(world, game).resource<Cache>().hits, 0);
}

}  // namespace
