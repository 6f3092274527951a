/// Deferred commands and events.

#include "core/fixture.hpp"

namespace {

struct Hit {
  int damage = 0;
  Entity by = {};
};

TEST(Commands, ApplyInTheOrderSystemTableRow) {
  Game game;
  game.system("first", [](const Score& score, Commands& commands) { commands.spawn(Health{score.points}); });
  game.system("second",
              [](const Score& score, Commands& commands) { commands.spawn(Health{-score.points}); });
  World world{game};
  world.spawn(Score{1});
  world.spawn(Score{2}, Frozen{});
  world.spawn(Score{3});
  std::vector<int> expected;
  for (const int sign : {1, -1})
    world.each([&](const Score& score) { expected.push_back(sign * score.points); });
  world.step();
  EXPECT_EQ(healths(world), expected);
}

TEST(Commands, WaitForTheStagesEndOrForASystemThatAsks) {
  Game game;
  const auto counter = [&](const std::string& name) {
    return game.system(name, [name](const World& world, Resource<Label> log) {
      log->text += name + std::to_string(world.size());
    });
  };
  const auto spawner = [&](const std::string& name) {
    game.system(name, [](Commands& commands) { commands.spawn(); });
  };
  spawner("one");
  counter("a");
  counter("b").after("one");
  spawner("two");
  game.system("alone", [](World& world) { EXPECT_EQ(world.size(), 2U); });
  spawner("three");
  counter("c").in("physics");
  World world{game};
  world.set_resource(Label{});
  world.step();
  EXPECT_EQ(world.resource<Label>().text, "a0b1c3");
}

TEST(Commands, GiveASpawnItsRealIdWhereverTheSystemStoredIt) {
  Game game;
  game.system("breed",
              [](Follows& follows, With<Health>, Commands& commands, Emit<Hit> emit, Resource<Hit> last) {
                const Entity child = commands.spawn(Score{1});
                commands.set(child, Follows{commands.spawn(Follows{child})});
                follows.target = last->by = child;
                emit({0, child});
              });
  World world{game};
  world.set_resource(Hit{});
  const Handle parent = world.spawn(Follows{}, Health{});
  world.step();
  const Entity child = world.get<Follows>(parent).target;
  EXPECT_EQ(world.get<Score>(child).points, 1);
  EXPECT_EQ(world.get<Follows>(world.get<Follows>(child).target).target, child);
  EXPECT_EQ(world.resource<Hit>().by, child);
  EXPECT_EQ(world.events<Hit>()[0].by, child);
}

TEST(Commands, RefuseAHandleFromAnotherWorld) {
  const Handle stranger = World{Game{}}.spawn();
  Game game;
  game.system("kill", [stranger](Commands& commands) { commands.despawn(stranger); });
  World world{game};
  world.spawn();
  EXPECT_TRUE(fails([&] { world.step(); }, Code::tick_failed, {"another world"}));
}

/// Adds a system that appends the damage of each `Hit` to the `Label` of the entity with that health.
SystemOptions listener(Game& game, int number) {
  return game.system("listen" + std::to_string(number),
                     [number](Label& log, const Health& health, Events<Hit> hits) {
                       if (health.points != number) return;
                       for (const Hit& hit : hits) log.text += std::to_string(hit.damage);
                       log.text += ',';
                     });
}

Game talking_game() {
  Game game;
  listener(game, 0);
  game.system("hit", [](Emit<Hit> emit, const Tick& tick) { emit({static_cast<int>(tick.number)}); });
  listener(game, 1);
  listener(game, 2).every(2);
  listener(game, 3).when([](const World& world) { return world.tick() != 2; });
  game.on_start([](World& world) { world.set_many(spawn_numbered(world, 4), Label{}); });
  return game;
}

std::vector<std::string> logs(const World& world) {
  std::vector<std::string> texts;
  world.each([&](const Label& label) { texts.push_back(label.text); });
  return texts;
}

TEST(Events, ReachEachReaderOnceWheneverItRuns) {
  World world{talking_game()};
  while (world.tick() < 4) world.step();
  EXPECT_THAT(logs(world), ElementsAre(",1,2,3,", "1,2,3,4,", "12,34,", "1,3,4,"));
  ASSERT_EQ(world.events<Hit>().size(), 1U);
  EXPECT_EQ(world.events<Hit>()[0].damage, 4);
}

TEST(Events, ThatAreWaitingAreWorldState) {
  World world{talking_game()};
  world.step();
  World forked = world.fork();
  World loaded = reload(world, talking_game());
  for (World* each : {&world, &forked, &loaded}) each->step();
  EXPECT_EQ(logs(loaded)[2], "12,");
  EXPECT_EQ(forked.hash(), world.hash());
  EXPECT_EQ(loaded.hash(), world.hash());
}

TEST(Events, IncludeTheTicksInputsFirst) {
  World world{talking_game()};
  world.step({Value::of(Hit{8}), Value::of(Hit{9})});
  EXPECT_THAT(logs(world), ElementsAre("89,", "891,", "", "891,"));
}

TEST(Events, LastOneTickEvenUnderRulesThatEmitNone) {
  World world{talking_game()};
  world.step();
  World quiet = reload(world, Game{});
  EXPECT_EQ(quiet.events<Hit>().size(), 1U);
  quiet.step();
  EXPECT_THAT(quiet.events<Hit>(), IsEmpty());
}

}  // namespace
