#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <format>
#include <thread>

#include <orrery/core/workers.hpp>

#include "physics/busy.hpp"
#include "support/child.hpp"
#include "support/files.hpp"

namespace orrery::test {
namespace {

using testing::Each;
using testing::Gt;

void save(const Snapshot& snapshot, const std::filesystem::path& folder) {
  const Bytes bytes = snapshot.encode();
  write_file(folder / "snapshot", {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

World load(const Game& game, const std::filesystem::path& folder) {
  const std::string bytes = read_file(folder / "snapshot");
  return Snapshot::decode(game, std::as_bytes(std::span{bytes})).fork();
}

/// What a run came across, to show that it tests something.
struct Tally {
  std::size_t contacts = 0, sensings = 0, joints = 0, footings = 0, compounds = 0, sleepers = 0;

  void add(const World& world) {
    contacts += world.events<ContactEvent>().size();
    sensings += world.events<SensorEvent>().size();
    joints += physics_usage(world).joints;
    world.each([&](const Footing& footing) { footings += footing.ground != Entity{}; });
    world.each([&](const BodyPart&) { ++compounds; });
    world.each([&](Entity entity, const Body& body) {
      sleepers += body.motion == Motion::dynamic && !is_awake(world, entity);
    });
  }
};

/// Does to a world one of the things that must leave no trace.
void interrupt(World& world, Random& random) {
  const Game game = world.game();
  switch (random.below(5)) {
    case 0:
      world = world.fork();
      break;
    case 1:
      world = Snapshot::decode(game, world.snapshot().encode()).fork();
      break;
    case 2: {
      const Snapshot now = world.snapshot();
      run(world, 2);
      world.restore(now);
      break;
    }
    default:
      EXPECT_THROW(world.step({Value::of(Sabotage{})}), TickError);
  }
}

/// Random joints can make a heap that no solver holds together. Then this gives the error.
std::string run_a_tick(World& world) try {
  run_busy(world, 1);
  return {};
} catch (const TickError& error) {
  EXPECT_THAT(error.what(), testing::HasSubstr("the solver lost it"));
  return error.what();
}

TEST(Exactness, ForksRestoresLoadsAndFailedTicksMatchAnUnbrokenRun) {
  const Game game = busy_game();
  Tally tally;
  std::uint64_t ticks = 0;
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    World straight = busy_world(game, seed);
    World broken = straight.fork();
    Random random{seed};
    const float how_often = seed % 2 == 1 ? 0.9F : 0.03F;
    for (int tick = 1; tick <= 400; ++tick) {
      const std::string error = run_a_tick(straight);
      ASSERT_EQ(run_a_tick(broken), error) << "seed " << seed << ", tick " << tick;
      if (!error.empty()) break;
      if (random.chance(how_often)) interrupt(broken, random);
      ASSERT_EQ(broken.hash(), straight.hash()) << "seed " << seed << ", tick " << tick;
      tally.add(straight);
    }
    EXPECT_GT(physics_usage(straight).bodies, 32);
    ticks += straight.tick();
  }
  EXPECT_GT(ticks, 5 * 400);
  EXPECT_THAT((std::array{tally.contacts, tally.sensings, tally.joints, tally.footings, tally.compounds,
                          tally.sleepers}),
              Each(Gt(100)));
}

TEST(Exactness, ABusyWorldContinuesBitForBitInANewProcess) {
  const Game game = busy_game();
  if (const auto folder = Child::folder()) {
    World loaded = load(game, *folder);
    run_busy(loaded, 150);
    write_file(*folder / "hash", std::to_string(loaded.hash()));
    return;
  }
  World world = busy_world(game, 7);
  run_busy(world, 90);
  const TempDir dir;
  save(world.snapshot(), dir.path());
  run_busy(world, 150);
  ASSERT_TRUE(Child{dir.path()}.passes());
  EXPECT_EQ(read_file(dir / "hash"), std::to_string(world.hash()));
}

TEST(Exactness, ALargeWorldIsTheSameOnOneThreadAndOnTwo) {
  const auto final_hash = [](unsigned threads) {
    World world = busy_world(busy_game(), 8);
    for (int i = 0; i < 2100; ++i) world.spawn(Radar{.angle = 0.01F * static_cast<float>(i)});
    Random random{threads};
    Workers{threads}.run([&] {
      for (int tick = 0; tick < 40; ++tick) {
        run_busy(world, 1);
        if (threads > 1 && tick % 8 == 0) interrupt(world, random);
      }
    });
    return world.hash();
  };
  EXPECT_EQ(final_hash(2), final_hash(1));
}

/// A line for each tick up to 300, with how many bodies are awake and the hash.
std::string trace(World& world) {
  std::string lines;
  while (world.tick() < 300) {
    world.step();
    lines += std::format("{} {} {}\n", world.tick(), count_awake(world), world.hash());
  }
  return lines;
}

TEST(Exactness, ASettlingStackContinuesBitForBitHereAndInANewProcess) {
  const Game game = physics_game();
  if (const auto folder = Child::folder()) {
    World loaded = load(game, *folder);
    write_file(*folder / "trace", trace(loaded));
    return;
  }
  World world{game};
  add_floor(world);
  for (int level = 0; level < 10; ++level) add_body(world, {0.01 * (level % 3), 0.55 + 1.05 * level, 0});
  run(world, 60);
  ASSERT_EQ(count_awake(world), 10);
  const Snapshot settling = world.snapshot();
  const Snapshot without_contacts = world.light_snapshot();
  const std::string straight = trace(world);
  ASSERT_EQ(count_awake(world), 0);

  world.restore(settling);
  EXPECT_EQ(trace(world), straight);
  world.restore(without_contacts);
  EXPECT_NE(trace(world), straight);

  const TempDir dir;
  save(settling, dir.path());
  ASSERT_TRUE(Child{dir.path()}.passes());
  EXPECT_EQ(read_file(dir / "trace"), straight);
}

TEST(Exactness, MoreContactsThanFitLoseNone) {
  // Planks in layers that cross: each touches 15 below and 15 above.
  World world{physics_game()};
  add_floor(world);
  std::vector<Entity> planks;
  for (int layer = 0; layer < 2; ++layer) {
    for (int i = -7; i <= 7; ++i) {
      const Transform along_x{.position = {0, 0.25F, i}, .scale = {16, 0.5F, 0.5F}};
      const Transform along_z{.position = {i, 1.25F, 0}, .scale = {0.5F, 0.5F, 16}};
      planks.push_back(world.spawn(Body{}, layer == 0 ? along_x : along_z));
    }
  }
  World resumed = world.fork();
  for (int tick = 0; tick < 120; ++tick) {
    world.step();
    resumed = resumed.fork();
    resumed.step();
  }
  EXPECT_EQ(resumed.hash(), world.hash());
  EXPECT_EQ(count_awake(world), 0);
  for (std::size_t i = 0; i < planks.size(); ++i) {
    EXPECT_NEAR(world.get<Transform>(planks[i]).position.y, i < 15 ? 0.25 : 0.75, 0.05) << i;
  }
}

TEST(Exactness, ATickThatFailsAfterPhysicsIsUndoneAtAnyAgeOfTheSolver) {
  const Game game = busy_game();
  for (const int age : {0, 1, 63, 64, 65, 66, 150}) {
    World straight{game};
    add_heap(straight, 10, {.reports_contacts = true});
    World world = straight.fork();
    run(world, age);
    const std::uint64_t before = world.hash();
    for (int attempt = 0; attempt < 2; ++attempt)
      EXPECT_THROW(world.step({Value::of(Sabotage{})}), TickError);
    EXPECT_EQ(world.hash(), before);
    World fork = world.fork();
    run(world, 30);
    run(fork, 30);
    run(straight, age + 30);
    EXPECT_EQ(world.hash(), straight.hash()) << age;
    EXPECT_EQ(fork.hash(), straight.hash()) << age;
  }
}

TEST(Exactness, AHeapThatOutgrowsItsRoomSurvivesAFailedCheckAndAFork) {
  World straight{physics_game()};
  add_floor(straight);
  for (int i = 0; i < 250; ++i)
    add_body(straight, {0.9 * (i % 7), 0.5 + 0.1 * (i / 5 % 50), 0.9 * (i / 7 % 5)});
  World world = straight.fork();
  const auto object = [](const World&) { throw std::runtime_error{"over budget"}; };
  const FunctionRef<void(const World&)> check{object};
  for (int round = 0; round < 3; ++round) {
    EXPECT_THROW(world.step({}, {.check = &check}), TickError);
    run(world, 10);
    world = world.fork();
  }
  run(straight, 30);
  EXPECT_EQ(world.hash(), straight.hash());
}

TEST(Exactness, ColdStartsFromOneStateAgreeAndWakeNothing) {
  World world = busy_world(busy_game(), 4);
  const Handle sleeper = add_body(world, {50, 0.5F, 0});
  run(world, 60);
  World first = world.light_snapshot().fork();
  World second = Snapshot::decode(world.game(), world.light_snapshot().encode()).fork();
  run(first, 1);
  EXPECT_FALSE(is_awake(first, sleeper));
  run(first, 59);
  run(second, 60);
  EXPECT_EQ(first.hash(), second.hash());
}

TEST(Exactness, ARefusedValueLeavesNoTraceInTheSolver) {
  World world{physics_game()};
  const Entity body = add_heap(world, 12, {}).back();
  World straight = world.fork();
  run(world, 90);
  world.set(body, Body{.collider = Collider::hull, .model = AssetId{99}});
  EXPECT_THROW(world.step(), Error);
  world.set(body, Body{});
  world.set_resource(Gravity{{0, 1e30F, 0}});
  EXPECT_THROW(world.step(), Error);
  world.remove_resource<Gravity>();
  run(world, 60);
  run(straight, 150);
  EXPECT_EQ(world.hash(), straight.hash());
}

TEST(Exactness, WorldsOnSeveralThreadsMatchWorldsOnOne) {
  const auto final_hash = [](const Game& game, std::uint64_t seed) {
    World world = busy_world(game, seed);
    run_busy(world, 100);
    return world.hash();
  };
  const Game shared = busy_game();
  std::vector<std::uint64_t> hashes(8);
  {
    std::vector<std::jthread> threads;
    threads.reserve(hashes.size());
    for (std::uint64_t seed = 0; seed < hashes.size(); ++seed) {
      threads.emplace_back([&, seed] { hashes[seed] = final_hash(shared, seed); });
    }
  }
  for (std::uint64_t seed = 0; seed < hashes.size(); ++seed) {
    EXPECT_EQ(hashes[seed], final_hash(busy_game(), seed));
  }
}

}  // namespace
}  // namespace orrery::test
