#include <set>

#include "core/fixture.hpp"

namespace {

/// Adds a system that appends its name to the `Label` resource.
SystemOptions marker(Game& game, const std::string& name) {
  return game.system(name, [name](Resource<Label> log) { log->text += name; });
}

std::string log_after(const Game& game, int ticks) {
  World world{game};
  world.set_resource(Label{});
  for (int tick = 0; tick < ticks; ++tick) world.step();
  return world.resource<Label>().text;
}

TEST(Schedule, RunsStagesInOrderAndSystemsAsDeclared) {
  Game game;
  game.stage_after("late", "physics");
  game.stage_before("early", "inputs");
  marker(game, "l").in("late");
  marker(game, "p").in("physics");
  marker(game, "1");
  marker(game, "2");
  marker(game, "a").in("agents");
  marker(game, "i").in("inputs");
  marker(game, "e").in("early");
  EXPECT_EQ(log_after(game, 1), "eia12pl");
}

TEST(Schedule, KeepsBeforeAndAfter) {
  Game game;
  marker(game, "c").after("b");
  marker(game, "d");
  marker(game, "b");
  marker(game, "a").before("b");
  EXPECT_EQ(log_after(game, 1), "abcd");
}

TEST(Schedule, NamesAnOrderThatCannotBeKept) {
  const auto refused = [](Code code, std::initializer_list<std::string_view> words, auto declare) {
    Game game;
    marker(game, "move");
    return fails([&] { declare(game), World{game}; }, code, words);
  };
  EXPECT_TRUE(refused(Code::invalid_argument, {"'move' after 'a' after 'move'"},
                      [](Game& game) { marker(game, "a").before("move").after("move"); }));
  EXPECT_TRUE(
      refused(Code::not_found, {"'mvoe'", "'move'"}, [](Game& game) { marker(game, "a").after("mvoe"); }));
  EXPECT_TRUE(refused(Code::not_found, {"'physic'", "'physics'"},
                      [](Game& game) { marker(game, "a").in("physic"); }));
  EXPECT_TRUE(refused(Code::invalid_argument, {"stage"},
                      [](Game& game) { marker(game, "a").in("inputs").after("move"); }));
  EXPECT_TRUE(refused(Code::invalid_argument, {"'move'", "taken"}, [](Game& game) { marker(game, "move"); }));
  EXPECT_TRUE(refused(Code::invalid_argument, {"0 ticks"}, [](Game& game) { marker(game, "a").every(0); }));
  EXPECT_TRUE(refused(Code::invalid_argument, {"tick rate"}, [](Game& game) { game.set_tick_rate(0); }));
  EXPECT_TRUE(refused(Code::invalid_argument, {"'a'", "world.each"},
                      [](Game& game) { game.system("a", [](World&, Health&) {}); }));
}

TEST(Schedule, RunsEveryNTicksWithALongerStep) {
  Game game;
  game.set_tick_rate(4);
  game.system("slow",
              [](Position& p, const Tick& tick) { p = {p.x + 1, tick.dt, static_cast<float>(tick.number)}; })
      .every(3);
  World world{game};
  const Handle entity = world.spawn(Position{});
  while (world.tick() < 8) world.step();
  EXPECT_EQ(world.get<Position>(entity), (Position{2, 0.75F, 6}));
}

TEST(Schedule, AsksAConditionAfterTheSystemsBeforeIt) {
  Game game;
  marker(game, "a");
  marker(game, "!")
      .when([](const World& world) { return world.resource<Label>().text.ends_with("aa"); })
      .when([](const World& world) { return world.tick() > 2; });
  EXPECT_EQ(log_after(game, 5), "aaa!aa!");
}

TEST(Schedule, SwitchesASystemOffInOneWorldAsPartOfItsState) {
  Game game;
  game.system("heal", [](Health& health) { ++health.points; });
  World on{game};
  on.spawn(Health{});
  World off = on.fork();
  off.enable("heal", false);
  EXPECT_NE(off.hash(), on.hash());
  World loaded = reload(off, game);
  for (World* world : {&on, &off, &loaded}) world->step();
  EXPECT_THAT(healths(on), ElementsAre(1));
  EXPECT_THAT(healths(off), ElementsAre(0));
  EXPECT_FALSE(loaded.enabled("heal"));
  loaded.enable("heal", true);
  loaded.step();
  EXPECT_THAT(healths(loaded), ElementsAre(1));
  EXPECT_TRUE(fails([&] { on.enable("heel", false); }, Code::not_found, {"'heal'"}));
}

TEST(Games, AreFixedByTheirFirstWorldWhichKeepsThemAlive) {
  std::optional<World> world;
  {
    Game game;
    SystemOptions options = game.system("heal", [](Health& health) { ++health.points; });
    world.emplace(game);
    EXPECT_TRUE(fails([&] { marker(game, "late"); }, Code::misuse, {"'late'", "new game"}));
    EXPECT_TRUE(fails([&] { options.every(2); }, Code::misuse));
    EXPECT_TRUE(fails([&] { game.on_start([](World&) {}); }, Code::misuse));
  }
  world->spawn(Health{});
  world->step();
  EXPECT_THAT(healths(*world), ElementsAre(1));
}

TEST(Games, StartNewWorldsWithTheirParameters) {
  struct Settings {
    int count = 1;
    std::string title;
  };
  Game game;
  game.parameters<Settings>();
  game.on_start(
      [](World& world) { world.spawn_many(world.resource<Settings>().count, Label{world.name()}); });
  World world{game, {.seed = 7, .name = "w", .parameters = {{"count", "3"}, {"title", "a b"}}}};
  EXPECT_EQ(world.resource<Settings>().title, "a b");
  EXPECT_EQ(world.fork().size(), 3U);
  EXPECT_EQ(World{game}.size(), 1U);

  const std::uint64_t fresh = world.hash();
  world.spawn();
  world.step();
  world.reset();
  EXPECT_EQ(world.hash(), fresh);
  EXPECT_TRUE(fails([&] { World(game, {.parameters = {{"cuont", "3"}}}); }, Code::not_found, {"'count'"}));
  EXPECT_TRUE(
      fails([&] { World(game, {.parameters = {{"count", "many"}}}); }, Code::bad_data, {"'count'", "many"}));
  EXPECT_TRUE(
      fails([] { World(Game{}, {.parameters = {{"count", "3"}}}); }, Code::not_found, {"no parameters"}));
}

TEST(Systems, SeeOtherEntitiesAsTheyWereThroughALookup) {
  Game game;
  game.system("copy", [](Health& health, const Follows& follows, const Lookup<Health>& others) {
    health = others.get(follows.target);
  });
  World world{game};
  const std::vector<Entity> ring = spawn_numbered(world, 3);
  for (std::size_t at = 0; at < 3; ++at) world.set(ring[at], Follows{ring[(at + 2) % 3]});
  world.step();
  EXPECT_THAT(healths(world), ElementsAre(2, 0, 1));
}

TEST(Systems, CannotChangeTheWorldBehindTheirParameters) {
  World* captured = nullptr;
  Game game;
  game.system("cheat", [&](const Health&) { captured->spawn(); });
  World world{game};
  captured = &world;
  world.spawn(Health{});
  EXPECT_TRUE(fails([&] { world.step(); }, Code::tick_failed, {"'cheat'", "Commands&"}));
}

TEST(RandomStreams, AreKeyedBySeedTickSystemAndEntity) {
  const auto draws = [](const std::string& system, std::uint64_t seed, int ticks, bool with_a_rival) {
    Game game;
    if (with_a_rival)
      game.system("rival",
                  [](Health& health, Random& random) { health.points = static_cast<int>(random.below(9)); });
    game.system(system, [](Health& health, Random& random) {
      health.points = static_cast<int>(random.below(1U << 30));
    });
    World world{game, {.seed = seed}};
    const std::vector<Entity> ids = spawn_numbered(world, 2);
    if (with_a_rival) world.set(ids[0], Frozen{});
    for (int tick = 0; tick < ticks; ++tick) world.step();
    return std::vector{world.get<Health>(ids[0]).points, world.get<Health>(ids[1]).points};
  };
  EXPECT_EQ(draws("roll", 1, 1, true), draws("roll", 1, 1, false));
  std::set<int> all;
  for (const auto& pair : {draws("roll", 1, 1, false), draws("roll", 2, 1, false), draws("roll", 1, 2, false),
                           draws("toss", 1, 1, false)}) {
    all.insert(pair.begin(), pair.end());
  }
  EXPECT_EQ(all.size(), 8U);
}

TEST(RandomStreams, FillTheirRangeEvenly) {
  EXPECT_EQ(Random{0}.bits(), 0xe220a8397b1dcdafU);  // SplitMix64's published first output.
  Random random{3};
  std::array<int, 6> faces{};
  for (int roll = 0; roll < 60'000; ++roll) {
    ++faces.at(random.below(6));
    const float number = random.uniform();
    ASSERT_TRUE(number >= 0 && number < 1);
  }
  for (const int count : faces) EXPECT_NEAR(count, 10'000, 400);
}

TEST(Games, LastAsLongAsAnythingThatReadsThemAndNoLonger) {
  auto service = std::make_shared<Score>();
  const std::weak_ptr<Score> watched = service;
  std::optional<Lookup<Health>> lookup;
  std::optional<Delta> delta;
  {
    Game game;
    game.provide(std::move(service));
    game.system("sweep", [query = game.query<With<Frozen>>()](World& world) { world.despawn_all(query); });
    World world{game};
    world.spawn(Health{4});
    lookup = world.lookup<Health>();
    delta = diff({}, world.snapshot());
  }
  const Entity entity = delta->spawned().at(0);
  delta.reset();
  EXPECT_EQ(lookup->get(entity).points, 4);
  lookup.reset();
  EXPECT_TRUE(watched.expired());
}

}  // namespace
