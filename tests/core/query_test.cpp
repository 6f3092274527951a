#include <map>
#include <set>
#include <stdexcept>

#include "core/fixture.hpp"

namespace {

TEST(Queries, ReadWriteAndFilter) {
  World world{Game{}};
  world.spawn(Health{1});
  world.spawn(Health{2}, Score{10});
  world.spawn(Health{3}, Score{20}, Frozen{});
  world.spawn(Score{30});

  world.each([](Health& health, const Score* score, Without<Frozen>) {
    health.points += score ? score->points : 100;
  });
  EXPECT_THAT(healths(world), UnorderedElementsAre(101, 12, 3));
  world.each([](Health* health, With<Score>, const Frozen* frozen) {
    if (health && frozen) health->points = 0;
  });
  EXPECT_THAT(healths(world), UnorderedElementsAre(101, 12, 0));
  EXPECT_TRUE(fails([&] { world.each([](Health&, const Health&) {}); }, Code::invalid_argument, {"twice"}));
  EXPECT_TRUE(
      fails([&] { world.each([](Health&, Without<Health>) {}); }, Code::invalid_argument, {"excluded"}));
}

TEST(Queries, ServeEveryWorldOfAGameAndSeeLaterArchetypes) {
  const Game game;
  const Query thawed = game.query<With<Health>, Without<Frozen>>();
  World one{game};
  World other{game};
  one.spawn(Health{});
  other.spawn(Health{}, Frozen{});
  const Handle late = other.spawn(Health{}, Label{});
  EXPECT_EQ(one.count(thawed), 1U);
  EXPECT_THAT(other.snapshot().entities(thawed), ElementsAre(late));
  EXPECT_EQ(Snapshot{}.count(thawed), 0U);
  EXPECT_TRUE(fails([&] { World{Game{}}.count(thawed); }, Code::foreign_handle));
}

TEST(Queries, AreBuiltAtRunTimeFromNames) {
  const Game game;
  World world{game};
  world.spawn_many(5000, Health{1}, Score{2});
  world.spawn(Health{1}, Score{2}, Label{"four"});
  world.spawn(Health{1}, Score{2}, Frozen{});
  const Query query =
      game.query({.write = {"Health"}, .read = {"Score"}, .optional = {"Label"}, .without = {"Frozen"}});

  world.each(query, [](const Rows& rows) {
    auto* health = static_cast<Health*>(rows.write(0));
    const auto* score = static_cast<const Score*>(rows.read(1));
    const auto* label = static_cast<const Label*>(rows.read(2));
    for (std::size_t row = 0; row < rows.size(); ++row) {
      health[row].points += score[row].points + (label ? static_cast<int>(label[row].text.size()) : 0);
    }
    EXPECT_EQ(rows.type(2).name, "Label");
    EXPECT_TRUE(fails([&] { rows.write(1); }, Code::misuse, {"Score"}));
    EXPECT_TRUE(fails([&] { rows.read(3); }, Code::invalid_argument));
  });
  std::map<int, int> counts;
  for (const int points : healths(world)) ++counts[points];
  EXPECT_EQ(counts, (std::map<int, int>{{1, 1}, {3, 5000}, {7, 1}}));
  EXPECT_TRUE(fails([&] { game.query({.read = {"Helth"}}); }, Code::not_found, {"'Helth'", "'Health'"}));
  EXPECT_TRUE(fails([&] { world.snapshot().each(query, [](const Rows&) {}); }, Code::misuse));
}

TEST(Lookups, ShowAComponentAsItWas) {
  World world{Game{}};
  const std::vector<Entity> ids = spawn_numbered(world, 9000);
  const Handle other = world.spawn(Frozen{});
  world.set(ids[5], Frozen{});
  world.despawn(ids[7]);
  const Lookup<Health> lookup = world.lookup<Health>();
  EXPECT_TRUE(world.lookup<Frozen>().has(ids[5]));
  world.each([](Health& health) { health.points = -1; });
  world.despawn(ids[8]);

  for (int number = 8; number < 9000; ++number) ASSERT_EQ(lookup.get(ids[number]).points, number);
  EXPECT_EQ(lookup.get(ids[5]).points, 5);
  EXPECT_TRUE(fails([&] { lookup.get(ids[7]); }, Code::dead_entity));
  EXPECT_TRUE(fails([&] { lookup.get(Entity{50'000, 1}); }, Code::dead_entity));
  EXPECT_TRUE(fails([&] { lookup.get(other); }, Code::not_found, {"Health"}));
  EXPECT_FALSE(Snapshot{}.lookup<Health>().has(ids[0]));
}

TEST(Loops, DeferStructuralChangesToTheirEnd) {
  World world{Game{}};
  const std::vector<Entity> ids = world.spawn_many(1000, Health{}, Frozen{});
  std::set<Entity> visited;
  world.each([&](Entity entity, Health& health) {
    EXPECT_TRUE(visited.insert(entity).second);
    world.remove<Frozen>(entity);
    health.points = 42;
    if (entity.index % 2 == 0) world.despawn(ids[entity.index + 1]);
  });
  EXPECT_EQ(visited.size(), 1000U);
  EXPECT_EQ(healths(world), std::vector<int>(500, 42));
  EXPECT_EQ(world.count(world.game().query<With<Frozen>>()), 0U);
  EXPECT_EQ(world.dropped_commands().at(0).count, 500U);
}

TEST(Loops, GiveASpawnItsIdAtOnceAndItsLifeAtTheOutermostEnd) {
  World world{Game{}};
  world.spawn(Health{1}, Follows{});
  Handle child;
  world.each([&](Follows& follows) {
    world.each([&](const Health&) { follows.target = child = world.spawn(Health{2}); });
    world.set(child, Label{"child"});
    world.spawn_many(2, Health{3}, Frozen{});
    EXPECT_FALSE(world.alive(child));
  });
  EXPECT_EQ(world.get<Label>(child).text, "child");
  EXPECT_THAT(healths(world), UnorderedElementsAre(1, 2, 3, 3));
}

TEST(Loops, KeepTheOrderOfChangesToOneComponent) {
  World world{Game{}};
  const Handle readded = world.spawn(Health{1}, Score{1});
  const Handle overwritten = world.spawn(Health{1}, Score{1});
  world.patch(readded, [&](Health&) {
    world.remove<Score>(readded);
    world.set(readded, Score{2});
    world.set(overwritten, Score{3});
    EXPECT_EQ(world.get<Score>(overwritten).points, 3);
  });
  EXPECT_EQ(world.get<Score>(readded).points, 2);
}

TEST(Loops, NeverWriteUnderAConstReference) {
  World world{Game{}};
  const Handle entity = world.spawn(Label{"long enough to live on the heap"});
  std::optional<Snapshot> sharer = world.snapshot();
  world.each([&](const Label& label) {
    world.set(entity, Label{"new"});
    sharer.reset();
    EXPECT_EQ(label.text, "long enough to live on the heap");
    EXPECT_TRUE(fails([&] { world.patch(entity, [](Label&) {}); }, Code::misuse, {"Label&"}));
    EXPECT_TRUE(fails([&] { world.each([](Label&) {}); }, Code::misuse));
  });
  EXPECT_EQ(world.get<Label>(entity).text, "new");
}

TEST(Loops, CancelTheirChangesIfTheyThrow) {
  World world{Game{}};
  const Handle entity = world.spawn(Health{1});
  Handle unborn;
  const auto doomed = [&](Health&) {
    unborn = world.spawn(Health{2});
    world.despawn(entity);
    throw std::runtime_error{"stop"};
  };
  EXPECT_THROW(world.each(doomed), std::runtime_error);
  EXPECT_EQ(world.spawn(Health{3}).index, unborn.index);
  EXPECT_FALSE(world.alive(unborn));
  EXPECT_THAT(healths(world), ElementsAre(1, 3));
}

TEST(Loops, RefuseWhatWouldShareTheMemoryThatTheyWrite) {
  World world{Game{}};
  const Handle entity = world.spawn(Health{});
  const Snapshot earlier = world.snapshot();
  world.patch(entity, [&](Health& health) {
    EXPECT_TRUE(fails([&] { world.snapshot(); }, Code::misuse, {"snapshot", "afterwards"}));
    EXPECT_TRUE(fails([&] { world.fork(); }, Code::misuse));
    EXPECT_TRUE(fails([&] { world.hash(); }, Code::misuse));
    EXPECT_TRUE(fails([&] { world.lookup<Health>(); }, Code::misuse));
    EXPECT_TRUE(fails([&] { world.restore(earlier); }, Code::misuse));
    EXPECT_TRUE(fails([&] { world.reset(); }, Code::misuse));
    EXPECT_TRUE(fails([&] { world.step(); }, Code::misuse));
    health.points = 1;
  });
  EXPECT_EQ(earlier.get<Health>(entity).points, 0);
}

TEST(Loops, CancelOnlyTheirOwnChangesIfAnOuterLoopCatches) {
  World world{Game{}};
  const Handle entity = world.spawn(Health{1});
  world.each([&](const Health&) {
    world.spawn(Health{2});
    const auto doomed = [&](const Health&) {
      world.spawn(Health{3});
      world.despawn(entity);
      throw std::runtime_error{"stop"};
    };
    EXPECT_THROW(world.each(doomed), std::runtime_error);
    world.spawn(Health{4});
  });
  EXPECT_THAT(healths(world), ElementsAre(1, 2, 4));
}

TEST(LoopsDeathTest, EndTheProgramIfTheirWorldIsAssigned) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  World world{Game{}};
  world.spawn(Health{});
  EXPECT_DEATH(world.each([&](Health&) { world = World{Game{}}; }), "inside its own loop");
}

}  // namespace
