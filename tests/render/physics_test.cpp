#include <malloc.h>

#include <orrery/host/host.hpp>

#include "examples/swarm/swarm.hpp"
#include "stage.hpp"

namespace orrery::test {
namespace {

class WithPhysics : public ViewStage {
 public:
  WithPhysics() {
    game = Game{};
    add_physics(game);
    world = new_world();
  }

  void add_floor(float side) { world.spawn(at({0, -1, 0}, {side, 1, side}), Body{.motion = Motion::fixed}); }

  void settle(Entity entity) {
    do world.step();
    while (is_awake(world, entity) && world.tick() < 600);
    ASSERT_FALSE(is_awake(world, entity));
  }
};

TEST_F(WithPhysics, AmongTenThousandRestingBodiesOnlyTheOneThatMovesIsUploaded) {
  add_floor(400);
  Entity last;
  for (int row = 0; row < 100; ++row) {
    for (int column = 0; column < 100; ++column)
      last = world.spawn(at({2 * column - 100, 0, 2 * row - 100}), Drawn{}, Body{});
  }
  settle(last);
  const Entity falling = world.spawn(at({0, 100, 0}), Drawn{}, Body{});
  world.step();
  sync();
  const std::map<Entity, Instance> before = records();

  world.step();
  sync();
  // Its transform and its velocity, each with an index and a word for its kind.
  EXPECT_EQ(renderer.stats().bytes_uploaded, sizeof(Transform) + sizeof(Velocity) + 4 * 4);
  EXPECT_LT(records().at(falling).position.y, before.at(falling).position.y);
  EXPECT_EQ(records().at(falling).velocity, world.get<Velocity>(falling).linear);

  world.enable("physics", false);
  world.step();
  sync();
  EXPECT_EQ(renderer.stats().bytes_uploaded, 0);
}

TEST_F(WithPhysics, ATeleportedBodyIsNeverDrawnOnItsWayButAThrownOneIs) {
  add_floor(400);
  const Entity box = world.spawn(at({-50, 0, 0}), Drawn{shapes::box, red}, Body{});
  settle(box);
  const Snapshot asleep = world.snapshot();
  for (int attempt = 0; attempt < 2; ++attempt) {
    world.restore(asleep);
    show();
    world.patch(box, [](Transform& transform) { transform.position.x += 100; });
    world.step();
    for (const float blend : {0.0F, 0.48F, 0.5F, 0.52F}) {
      show(blend);
      EXPECT_EQ(renderer.count_visible(), 0) << blend;
    }
  }

  world.set(box, at({-3, 3, 0}));
  show();
  world.set(box, Velocity{{360, 0, 0}});
  world.step();
  EXPECT_EQ(hue(seen_at(show(0.5F), 0, 3.3F)), "red");
}

/// A host with physics, a renderer and a compute pass, from start to end.
std::pair<std::uint64_t, Image> run_whole_engine() {
  const Game game = swarm::make_game();
  Host host{2};
  Renderer renderer{game.service<Assets>()};
  const World& world = host.create("w0", game, {.parameters = {{"sprites", "1"}}});
  Image picture;
  for (int tick = 0; tick < 3; ++tick) {
    EXPECT_TRUE(host.step().empty());
    picture = renderer.draw(std::vector{world.light_snapshot()}, 64);
  }
  return {world.hash(), picture};
}

TEST(WholeEngine, ComesAndGoesTwentyTimesWithOneResultAndNoGrowth) {
  const auto in_use = [] {
    release_spare_memory();
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<std::ptrdiff_t>(heap.uordblks + heap.hblkhd);
  };
  const auto expected = run_whole_engine();
  std::ptrdiff_t warm = 0;
  for (int run = 1; run < 20; ++run) {
    if (run == 5) warm = in_use();
    ASSERT_TRUE(run_whole_engine() == expected) << run;
  }
  // The driver loses a little as it compiles. One engine's GPU side is many megabytes.
  EXPECT_LT((in_use() - warm) / 15, 64 << 10);
}

TEST(Swarm, MovesItsSpritesAroundTheBodiesWithNoUploadForThem) {
  const Game game = swarm::make_game();
  World world{game};
  Renderer renderer{game.service<Assets>()};
  const WorldId id = renderer.add_world(world.light_snapshot());
  renderer.sync();
  const Readback first = renderer.read_back(id);
  while (world.tick() < 40) {
    world.step();
    renderer.update(id, world.light_snapshot());
    renderer.sync();
    ASSERT_LT(renderer.stats().bytes_uploaded, 9 * sizeof(Instance));
  }

  const GpuResults start = first.results();
  const GpuResults end = renderer.read_back(id).results();
  ASSERT_EQ(end.entities.size(), 100'000);
  std::size_t moved = 0;
  std::size_t inside_a_ball = 0;
  std::size_t against_a_ball = 0;
  for (std::size_t i = 0; i < end.entities.size(); ++i) {
    const glm::vec3 position = end.entities[i].transform.position;
    moved += glm::distance(position, start.entities[i].transform.position) > 0.1F ? 1 : 0;
    world.each([&](const Transform& ball, With<swarm::Ball>) {
      const float gap = glm::distance(position, ball.position) - ball.scale.x / 2;
      inside_a_ball += gap < 0 ? 1 : 0;
      against_a_ball += gap < 0.35F ? 1 : 0;
    });
  }
  EXPECT_GT(moved, 99'000);
  EXPECT_GT(against_a_ball, 100);
  EXPECT_LT(inside_a_ball, against_a_ball / 50);
}

}  // namespace
}  // namespace orrery::test
