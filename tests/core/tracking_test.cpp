/// What a host needs of a world: its own rate and seed, what it holds, and a look into its ticks.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <orrery/orrery.hpp>

namespace orrery {
namespace {

using testing::ElementsAre;
using testing::Gt;

struct Age {
  float seconds = 0;
};
struct Diary {
  std::vector<std::string> pages;
};

Game ageing_game() {
  Game game;
  game.system("age", [](Age& age, const Tick& tick) noexcept { age.seconds += tick.dt; });
  return game;
}

TEST(TickRate, DecidesTheLengthOfATickAndIsState) {
  const Game game = ageing_game();
  World world{game, {.tick_rate = 4}};
  const Entity entity = world.spawn(Age{});
  world.step();
  EXPECT_EQ(world.get<Age>(entity).seconds, 0.25F);
  world.each([](const Age&, const Tick& tick) { EXPECT_EQ(tick.dt, 0.25F); });
  EXPECT_EQ(Snapshot::decode(ageing_game(), world.snapshot().encode()).tick_rate(), 4);

  world.reset();
  EXPECT_EQ(world.tick_rate(), 4);
  EXPECT_NE(world.hash(), World{game}.hash());
  world.set_tick_rate(game.tick_rate());
  EXPECT_EQ(world.hash(), World{game}.hash());
  EXPECT_THROW(world.set_tick_rate(0), Error);
}

TEST(Reseeding, ChangesTheSeedAlone) {
  const Game game = ageing_game();
  World world{game, {.seed = 1}};
  world.reseed(2);
  EXPECT_EQ(world.hash(), World(game, {.seed = 2}).hash());
}

TEST(Resetting, FromASnapshotGivesItsStateAndEndsOldHandles) {
  World world{ageing_game()};
  const Handle old = world.spawn(Age{});
  const Snapshot start = world.snapshot();
  world.step();
  world.reset(start);
  EXPECT_EQ(world.hash(), start.hash());
  EXPECT_FALSE(world.alive(old));
}

TEST(Memory, IsSharedWithAForkUntilItIsWritten) {
  World world{ageing_game()};
  world.spawn_many(8192, Age{});
  const MemoryUsage alone = world.memory();
  EXPECT_EQ(alone.shared, 0U);
  EXPECT_NEAR(static_cast<double>(alone.own), 8192 * (4 + 8 + 12), 5000);

  World fork = world.fork();
  EXPECT_EQ(fork.memory().own, 0U);
  fork.step();
  EXPECT_NEAR(static_cast<double>(fork.memory().own), 8192 * 4, 2000);
  EXPECT_EQ(fork.memory().total(), alone.total());

  const SystemUsage system = fork.systems().at(0);
  EXPECT_EQ(system.name, "age");
  EXPECT_EQ(system.entities, 8192U);
  EXPECT_NEAR(static_cast<double>(system.memory.own), 8192 * 4, 2000);
  EXPECT_EQ(system.memory.shared, 0U);
}

TEST(Memory, CountsTextAndListsInComponentsAndResources) {
  World world{Game{}};
  const Diary diary{{std::string(100'000, 'a')}};
  world.spawn(diary);
  world.set_resource(diary);
  EXPECT_NEAR(static_cast<double>(world.memory().own), 200'000, 2000);
}

TEST(TickWatch, TimesEachSystemAndItsCheckUndoesAnyKindOfTick) {
  for (const std::size_t entities : {10, 100'000}) {
    World world{ageing_game()};
    world.spawn_many(entities, Age{});
    std::vector<double> seconds;
    world.step({}, {.system_seconds = &seconds});
    EXPECT_THAT(seconds, ElementsAre(Gt(0)));

    const std::uint64_t before = world.hash();
    const auto refuse = [](const World& ticked) {
      if (ticked.tick() == 2) throw Error{Code::limit, "too old"};
    };
    const FunctionRef<void(const World&)> check{refuse};
    EXPECT_THROW(world.step({}, {.check = &check}), TickError);
    EXPECT_EQ(world.hash(), before);
  }
}

}  // namespace
}  // namespace orrery
