#include <gtest/gtest.h>

#include <format>
#include <thread>

#include "physics/scenes.hpp"
#include "support/child.hpp"
#include "support/files.hpp"

namespace orrery::test {
namespace {

/// One edit of each kind now and then, keyed by the world's seed and tick. It spawns enough to outgrow the
/// solver twice, and has quiet spells in which bodies fall asleep.
void meddle(World& world) {
  if (world.tick() / 100 % 2 == 1) return;
  Random random = world.random("meddle");
  const std::vector<Entity> all = world.entities(world.game().query<With<Body, Velocity>>());
  const Entity some = all[random.below(all.size())];
  const glm::vec3 place{random.uniform(-6.0F, 6.0F), random.uniform(0.5F, 2.0F), random.uniform(-6.0F, 6.0F)};
  switch (random.below(12)) {
    case 0:
      world.despawn(some);
      add_body(world, place, {.collider = Collider::hull, .model = shapes::cylinder});
      break;
    case 1:
      world.remove<Body>(some);
      break;
    case 2:
      world.patch(some, [&](Transform& transform) { transform.position = place; });
      break;
    case 3:
      world.patch(some, [](Transform& transform) { transform.scale *= 0.9F; });
      break;
    case 4:
      world.set(some, Velocity{place});
      break;
    case 5:
      world.patch(some, [&](Body& body) { body.motion = static_cast<Motion>(random.below(3)); });
      world.set(some, Velocity{});
      break;
    case 6:
      world.set_resource(Gravity{{0, -9 - place.y, 0}});
      break;
    default:
      add_body(world, place);
  }
}

World meddled_world(const Game& game, std::uint64_t seed) {
  World world{game, {.seed = seed}};
  add_heap(world, 12, {});
  return world;
}

void run_meddled(World& world, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) {
    world.step();
    meddle(world);
  }
}

TEST(Exactness, AWorldResumedAfterEveryTickMatchesAStraightOne) {
  const Game game = physics_game();
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    World straight = meddled_world(game, seed);
    World resumed = straight.fork();
    for (int tick = 1; tick <= 480; ++tick) {
      run_meddled(straight, 1);
      run_meddled(resumed, 1);
      ASSERT_EQ(resumed.hash(), straight.hash()) << "seed " << seed << ", tick " << tick;
      resumed = tick % 2 ? resumed.fork() : Snapshot::decode(game, resumed.snapshot().encode()).fork();
    }
    EXPECT_GT(straight.count(game.query<With<Body>>()), 64U);
  }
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
    const std::string bytes = read_file(*folder / "snapshot");
    World loaded = Snapshot::decode(game, std::as_bytes(std::span{bytes})).fork();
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
  const Bytes bytes = settling.encode();
  write_file(dir / "snapshot", {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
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

TEST(Exactness, AFailedTickRestartsTheSolverAsALightSnapshotDoes) {
  struct Sabotage {};
  Game game = physics_game();
  game.stage_after("late", "physics");
  game.system("fail",
              [](Events<Sabotage> events) {
                if (!events.empty()) throw std::runtime_error{"sabotage"};
              })
      .in("late");
  World world = meddled_world(game, 4);
  const Handle sleeper = add_body(world, {50, 0.5F, 0});
  run(world, 60);
  World cold = world.light_snapshot().fork();
  const Value sabotage = Value::of(Sabotage{});
  EXPECT_THROW(world.step({&sabotage, 1}), Error);
  EXPECT_EQ(world.hash(), cold.hash());

  run(world, 1);
  run(cold, 1);
  EXPECT_FALSE(is_awake(world, sleeper));
  EXPECT_GT(count_awake(world), 0);
  run(world, 100);
  run(cold, 100);
  EXPECT_EQ(world.hash(), cold.hash());
}

TEST(Exactness, ARefusedValueLeavesNoTraceInTheSolver) {
  World world = meddled_world(physics_game(), 5);
  World straight = world.fork();
  const Entity body = world.entities(world.game().query<With<Body>>()).back();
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
    World world = meddled_world(game, seed);
    run_meddled(world, 100);
    return world.hash();
  };
  const Game shared = physics_game();
  std::vector<std::uint64_t> hashes(8);
  {
    std::vector<std::jthread> threads;
    threads.reserve(hashes.size());
    for (std::uint64_t seed = 0; seed < hashes.size(); ++seed) {
      threads.emplace_back([&, seed] { hashes[seed] = final_hash(shared, seed); });
    }
  }
  for (std::uint64_t seed = 0; seed < hashes.size(); ++seed) {
    EXPECT_EQ(hashes[seed], final_hash(physics_game(), seed));
  }
}

}  // namespace
}  // namespace orrery::test
