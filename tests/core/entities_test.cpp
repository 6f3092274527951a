#include <array>
#include <numeric>

#include "core/fixture.hpp"

namespace {

TEST(Entities, FollowTheDesignsExample) {
  Game game;
  game.system("move", [](Position& p, const Velocity& v, const Tick& tick) { p.x += v.x * tick.dt; });
  World world{game};
  const auto ship = world.spawn(Position{}, Velocity{1, 0, 0});
  const auto pet = world.spawn(Position{0, 4, 0}, Follows{ship});
  const Snapshot start = world.snapshot();
  world.step();
  EXPECT_EQ(world.get<Position>(ship).x, 1.0F / 60);
  world.set(pet, Velocity{});
  world.each([](Entity, Position& p) { p.y = 0; });

  const World what_if = world.fork();
  const Delta delta = diff(start, world.snapshot());
  world.restore(start);
  EXPECT_EQ(world.get<Position>(pet).y, 4);
  world.apply(delta);
  EXPECT_EQ(world.hash(), what_if.hash());

  World other{game};
  other.spawn();
  const auto copies = orrery::copy({ship, pet}, world, other);
  EXPECT_EQ(other.get<Follows>(copies[1]).target, copies[0]);
}

TEST(Entities, KeepTheirValuesAsComponentsComeAndGo) {
  World world{Game{}};
  const Handle first = world.spawn(Health{1}, Label{"first"});
  const Handle second = world.spawn(Label{"second"}, Health{2});
  world.set(first, Frozen{});
  world.set(first, Position{1, 2, 3});
  world.set(first, Label{"renamed"});
  world.patch(first, [](Health& health) { health.points += 10; });
  world.remove<Frozen>(first);
  world.remove<Velocity>(first);

  EXPECT_EQ(world.get<Health>(first).points, 11);
  EXPECT_EQ(world.get<Label>(first).text, "renamed");
  EXPECT_EQ(world.get<Label>(second).text, "second");
  EXPECT_FALSE(world.has<Frozen>(first));
  EXPECT_EQ(world.try_get<Position>(second), nullptr);
  EXPECT_THAT(world.types_of(first),
              ElementsAre(&type_of<Health>(), &type_of<Label>(), &type_of<Position>()));
}

template <std::size_t Size>
struct Bytes {
  std::array<std::uint8_t, Size> bytes;

  static Bytes of(std::size_t owner) {
    Bytes made{};
    std::iota(made.bytes.begin(), made.bytes.end(), static_cast<std::uint8_t>(owner * 31 + Size));
    return made;
  }
  bool operator==(const Bytes&) const = default;
};

/// Toggles a tag and each component in turn, on the first, a middle and the last row, with and without a
/// snapshot.
template <std::size_t... Sizes>
void expect_moves_to_keep_values() {
  World world{Game{}};
  std::vector<Entity> all;
  all.reserve(7);
  for (std::size_t owner = 0; owner < 7; ++owner) all.push_back(world.spawn(Bytes<Sizes>::of(owner)...));
  const auto expect_whole = [&](const WorldView& view) {
    for (std::size_t owner = 0; owner < all.size(); ++owner)
      EXPECT_TRUE(((view.get<Bytes<Sizes>>(all[owner]) == Bytes<Sizes>::of(owner)) && ...)) << owner;
  };
  const auto toggle_all = [&] {
    constexpr std::array owners{6, 0, 3, 5};
    for (const int owner : owners) world.set(all[owner], Frozen{});
    (
        [&] {
          for (const int owner : owners) world.remove<Bytes<Sizes>>(all[owner]);
          for (const int owner : owners) world.set(all[owner], Bytes<Sizes>::of(owner));
        }(),
        ...);
    for (const int owner : owners) world.remove<Frozen>(all[owner]);
    expect_whole(world);
  };
  toggle_all();
  const Snapshot before = world.snapshot();
  toggle_all();
  expect_whole(before);
}

TEST(Entities, KeepValuesOfEverySizeAsTheyMove) {
  expect_moves_to_keep_values<1, 2, 3, 4, 7, 8, 12, 16, 17, 32, 33, 64>();
  expect_moves_to_keep_values<2, 7, 17, 33>();
  expect_moves_to_keep_values<12>();
  expect_moves_to_keep_values<5, 65>();
}

TEST(Entities, RefuseMisuseInReleaseBuildsToo) {
  World world{Game{}};
  const Handle dead = world.spawn(Health{});
  world.despawn(dead);
  const Handle heir = world.spawn(Health{5});
  ASSERT_EQ(heir.index, dead.index);

  EXPECT_FALSE(world.alive(dead));
  EXPECT_FALSE(world.alive(Entity{}));
  EXPECT_FALSE(world.has<Health>(Entity{999, 1}));
  EXPECT_TRUE(fails([&] { world.get<Health>(dead); }, Code::dead_entity, {"0v1"}));
  EXPECT_TRUE(fails([&] { world.set(dead, Health{}); }, Code::dead_entity));
  EXPECT_TRUE(fails([&] { world.remove<Health>(dead); }, Code::dead_entity));
  EXPECT_TRUE(fails([&] { world.despawn(dead); }, Code::dead_entity));
  EXPECT_TRUE(fails([&] { world.get<Position>(heir); }, Code::not_found, {"0v2", "Position"}));
  EXPECT_TRUE(fails([&] { world.patch(heir, [](Position&) {}); }, Code::not_found));
  EXPECT_TRUE(fails([&] { world.spawn(Health{}, Health{}); }, Code::invalid_argument, {"Health"}));
  EXPECT_THAT(healths(world), ElementsAre(5));
}

TEST(Entities, NeverComeBackWhenTheirSlotRunsOutOfGenerations) {
  static_assert(sizeof(Entity) == 8);
  Game game;
  game.set_generation_limit(4);
  World world{game};
  std::vector<Handle> dead;
  for (int turn = 0; turn < 40; ++turn) {
    const Handle entity = world.spawn(Health{turn});
    EXPECT_LE(entity.generation, 4U);
    for (const Handle old : dead) ASSERT_FALSE(world.alive(old));
    world.despawn(entity);
    dead.push_back(entity);
    if (turn == 19) {
      EXPECT_EQ(reload(world, game).spawn(), world.fork().spawn());
    }
  }
  EXPECT_EQ(dead.back().index, 9U);
}

TEST(Entities, AreRefusedByAnUnrelatedWorldButNotByAFork) {
  const Game game;
  World world{game};
  World stranger{game};
  const Handle ours = world.spawn(Health{1});
  stranger.spawn(Health{2});

  EXPECT_FALSE(stranger.alive(ours));
  EXPECT_TRUE(fails([&] { stranger.get<Health>(ours); }, Code::foreign_handle));
  EXPECT_TRUE(fails([&] { stranger.lookup<Health>().get(ours); }, Code::foreign_handle));
  EXPECT_TRUE(fails([&] { stranger.set(ours, Health{}); }, Code::foreign_handle));
  EXPECT_TRUE(fails([&] { stranger.despawn(ours); }, Code::foreign_handle));
  EXPECT_EQ(stranger.get<Health>(Entity{ours}).points, 2);
  EXPECT_EQ(world.fork().get<Health>(ours).points, 1);

  world.reset();
  world.spawn(Health{2});
  EXPECT_TRUE(fails([&] { world.get<Health>(ours); }, Code::foreign_handle));
  EXPECT_EQ(world.hash(), stranger.hash());
}

TEST(Entities, ComeInBulkWithTheSameResultAsOneByOne) {
  const Game game;
  World in_bulk{game};
  World singly{game};
  for (World* world : {&in_bulk, &singly}) world->despawn(world->spawn());
  const std::vector<Entity> ids = in_bulk.spawn_many(9000, Health{3}, Label{"many"}, Frozen{});
  for (const Entity id : ids) ASSERT_EQ(singly.spawn(Health{3}, Label{"many"}, Frozen{}), id);
  EXPECT_EQ(in_bulk.hash(), singly.hash());

  const std::span<const Entity> some = std::span{ids}.subspan(4000, 200);
  in_bulk.set_many(some, Position{1, 2, 3});
  in_bulk.remove_many<Label>(some.first(100));
  in_bulk.despawn_many(some.last(50));
  for (const Entity id : some) singly.set(id, Position{1, 2, 3});
  for (const Entity id : some.first(100)) singly.remove<Label>(id);
  for (const Entity id : some.last(50)) singly.despawn(id);
  EXPECT_EQ(in_bulk.hash(), singly.hash());
}

TEST(Entities, InBulkMayCopyAValueOfTheSameWorld) {
  World world{Game{}};
  const Handle model = world.spawn(Position{1, 2, 3});
  const Entity last = world.spawn_many(5000, world.get<Position>(model)).back();
  EXPECT_EQ(world.get<Position>(last), (Position{1, 2, 3}));
}

TEST(Entities, InBulkAreRefusedWhole) {
  World world{Game{}};
  const std::vector<Entity> ids = spawn_numbered(world, 5);
  world.despawn(ids[3]);
  const std::uint64_t before = world.hash();
  EXPECT_TRUE(fails([&] { world.despawn_many(ids); }, Code::dead_entity, {"3v1"}));
  EXPECT_TRUE(fails([&] { world.set_many(ids, Frozen{}); }, Code::dead_entity));
  EXPECT_TRUE(fails([&] { world.spawn_from(std::vector<Health>(2), std::vector<Label>(3)); },
                    Code::invalid_argument));
  EXPECT_TRUE(fails([&] { world.spawn_many(std::size_t{1} << 40, Health{}); }, Code::limit));
  EXPECT_EQ(world.hash(), before);
}

TEST(Entities, ChangeOverAWholeQuery) {
  const Game game;
  World world{game};
  const std::vector<Entity> ids = spawn_numbered(world, 9000);
  const Handle labelled = world.spawn(Health{-1}, Label{"old"});
  const Handle bystander = world.spawn(Position{});
  const Snapshot before = world.snapshot();
  const Query healthy = game.query<With<Health>>();

  world.set_all(healthy, Label{"new"});
  EXPECT_EQ(world.count(game.query<With<Label>>()), 9001U);
  EXPECT_EQ(world.get<Label>(labelled).text, "new");
  world.remove_all<Label>(healthy);
  for (int number = 0; number < 9000; ++number) ASSERT_EQ(world.get<Health>(ids[number]).points, number);
  world.despawn_all(healthy);
  EXPECT_THAT(everyone(world), ElementsAre(bystander));
  EXPECT_EQ(before.get<Label>(labelled).text, "old");
  EXPECT_EQ(before.size(), 9002U);
}

TEST(Resources, AreOneValueAWorldAndPartOfItsState) {
  World world{Game{}};
  const std::uint64_t without = world.hash();
  EXPECT_EQ(world.try_resource<Score>(), nullptr);
  EXPECT_TRUE(fails([&] { world.resource<Score>(); }, Code::not_found, {"Score", "set_resource"}));

  world.set_resource(Score{1});
  const Snapshot one = world.snapshot();
  world.patch_resource([](Score& score) { ++score.points; });
  EXPECT_EQ(world.resource<Score>().points, 2);
  EXPECT_EQ(one.resource<Score>().points, 1);
  EXPECT_NE(world.hash(), one.hash());
  EXPECT_THAT(diff(one, world.snapshot()).changed_resources(), ElementsAre(&type_of<Score>()));
  world.set_resource(Score{1});
  EXPECT_THAT(diff(one, world.snapshot()).changed_resources(), IsEmpty());
  world.remove_resource<Score>();
  EXPECT_EQ(world.hash(), without);
}

TEST(Services, BelongToAWorldAndFallBackToTheGames) {
  struct Printer {
    std::string name;
  };
  Game game;
  game.system("print", [](Service<const Printer> printer, Label& label) { label.text = printer->name; });
  World plain{game};
  World special{game};
  EXPECT_TRUE(fails([&] { plain.service<Printer>(); }, Code::not_found, {"Printer", "provide"}));

  game.provide(std::make_shared<Printer>("shared"));
  auto own = std::make_shared<Printer>("own");
  const std::weak_ptr<Printer> watched = own;
  special.provide(std::move(own));
  EXPECT_EQ(special.hash(), plain.hash());
  for (const auto& [world, name] : {std::pair{&plain, "shared"}, std::pair{&special, "own"}}) {
    const Handle entity = world->spawn(Label{});
    world->step();
    EXPECT_EQ(world->get<Label>(entity).text, name);
  }
  EXPECT_EQ(special.fork().service<Printer>().name, "shared");
  special = World{game};
  EXPECT_TRUE(watched.expired());
}

TEST(Entities, AreListedAsHandlesIdsOrInBraces) {
  World world{Game{}};
  const Handle first = world.spawn(Health{1});
  const Entity second = world.spawn(Health{2});
  world.set_many({first, second}, Frozen{});
  world.despawn_many(orrery::copy(std::array<Entity, 1>{second}, world, world));
  EXPECT_EQ(world.count(world.game().query<With<Frozen>>()), 2U);
  EXPECT_TRUE(fails([&] { world.despawn_many({first, World{Game{}}.spawn()}); }, Code::foreign_handle));
  EXPECT_TRUE(world.alive(first));
}

}  // namespace
