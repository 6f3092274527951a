/// A mirror beside the other modules of its floor.

#include <gmock/gmock.h>

#include <orrery/net/feed.hpp>
#include <orrery/net/mirror.hpp>
#include <orrery/physics/physics.hpp>
#include <orrery/render/renderer.hpp>

#include "cli/ledger.hpp"

namespace orrery::test {
namespace {

using namespace std::chrono_literals;

TEST(Mirror, AmongTenThousandRestingBodiesOnlyTheOneThatMovesIsReplicated) {
  Game game;
  add_physics(game);
  game.replicate<Transform>();
  game.replicate<Velocity>();
  World world{game};
  world.spawn(Transform{.position = {0, -1, 0}, .scale = {400, 1, 400}}, Body{.motion = Motion::fixed});
  for (int row = 0; row < 100; ++row) {
    for (int column = 0; column < 100; ++column)
      world.spawn(Transform{{2 * column - 100, 0, 2 * row - 100}}, Body{});
  }
  while (world.tick() < 60) world.step();
  const Entity falling = world.spawn(Transform{{0, 100, 0}}, Body{});
  world.step();
  Feed feed{world.light_snapshot()};
  Viewer viewer;
  Mirror mirror{feed.schema()};
  mirror.apply(feed.update_for(viewer));
  const auto step = [&] {
    world.step();
    feed.advance(world.light_snapshot());
    return feed.update_for(viewer);
  };

  const ByteView moving = step();
  // The header, and two blocks of one row with one number.
  EXPECT_LE(moving.size(), 9U + 2 * 12);
  mirror.apply(moving);
  EXPECT_EQ(mirror.world().get<Transform>(mirror.local_id(falling)).position,
            world.get<Transform>(falling).position);
  world.enable("physics", false);
  EXPECT_EQ(step().size(), 9U);
}

using Mirrored = ProgramTest;

TEST_F(Mirrored, AServedModelCanBeDrawn) {
  Process server{folder.path(), "orrery serve rocket.glb --set count=3 --listen 127.0.0.1:0 --for 300"};
  const auto assets = std::make_shared<Assets>();
  const AssetId rocket = assets->unit_sized(assets->load(folder / "rocket.glb"));
  Client client{address_of(server)};
  ASSERT_TRUE(client.update(60s));
  std::size_t rockets = 0;
  client.world().each([&](const Drawn& drawn) { rockets += drawn.model == rocket; });
  ASSERT_EQ(rockets, 3U);

  Renderer renderer{assets};
  const Image picture = renderer.draw(std::vector{client.world().light_snapshot()}, 160);
  EXPECT_EQ(renderer.stats().instances, 4U);
  World bare = client.world().fork();
  bare.each([&](Drawn& drawn) { drawn.hidden = drawn.model == rocket; });
  EXPECT_NE(renderer.draw(std::vector{bare.light_snapshot()}, 160), picture);
}

}  // namespace
}  // namespace orrery::test
