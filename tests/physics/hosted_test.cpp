/// Real bodies in worlds that are pooled, and in entities that change worlds.

#include <gtest/gtest.h>

#include <orrery/host/pool.hpp>
#include <orrery/host/transfer.hpp>

#include "physics/scenes.hpp"

namespace orrery::test {
namespace {

TEST(PooledBodies, EachUseGoesAsAForkOfTheTemplateDoes) {
  World start{physics_game()};
  add_heap(start, 6, {});
  run(start, 30);
  World expected = start.fork();
  run(expected, 40);

  Pool pool{start.snapshot()};
  for (int use = 0; use < 5; ++use) {
    World world = pool.take();
    run(world, 40);
    ASSERT_EQ(world.hash(), expected.hash()) << use;
    add_body(world, {0, 1, 0}, {.motion = Motion::fixed});
    run(world, 5);
    pool.give_back(std::move(world));
  }
}

TEST(TransferredBodies, CollideInTheNewWorldAndNoLongerInTheOld) {
  World home{physics_game()};
  World away{physics_game()};
  const std::vector<Handle> floor{add_floor(home)};
  const Handle left = add_body(home, {0, 0.5F, 0});
  run(home, 120);
  const Handle met = add_body(away, {0, 2, 0});

  transfer(floor, home, away);
  run(home, 120);
  run(away, 120);
  EXPECT_LT(home.get<Transform>(left).position.y, -5);
  EXPECT_NEAR(away.get<Transform>(met).position.y, 0.5, 0.05);
}

}  // namespace
}  // namespace orrery::test
