/// Each `block_N.inc` is that block of C++ in docs/physics.md.

#include <gtest/gtest.h>

#include <orrery/physics/physics.hpp>

namespace orrery {
namespace {

struct Gun {
  glm::vec3 direction{1, 0, 0};
  Entity target = {};
};

struct Pad {
  glm::vec3 direction{1, 0, 0};
  bool jump = false;
};

class Manual : public testing::Test {
 protected:
  Manual() { add_physics(game); }

  static void run(World& world, int ticks) {
    for (int tick = 0; tick < ticks; ++tick) world.step();
  }

  Game game;
};

TEST_F(Manual, TheHammersWeightIsInItsHead) {
  World world{game};
#include "block_2.inc"
  world.step({Impulse{.body = hammer, .linear = {1, 0, 0}, .point = glm::vec3{0, 0.25F, 0}}});
  EXPECT_GT(world.get<Velocity>(hammer).angular.z, 0) << "the blow is below the centre of mass";
}

TEST_F(Manual, TheGunFindsWhatIsAhead) {
#include "block_3.inc"
  World world{game};
  const Entity wall = world.spawn(Body{.motion = Motion::fixed}, Transform{.position = {9, 0, 0}});
  const Entity turret = world.spawn(Body{.motion = Motion::fixed}, Transform{}, Gun{});
  world.step();
  EXPECT_EQ(world.get<Gun>(turret).target, wall);
}

TEST_F(Manual, TheCharacterWalksAndJumps) {
#include "block_4.inc"
  World world{game};
  world.spawn(Body{.motion = Motion::fixed}, Transform{.position = {0, -0.5F, 0}, .scale = {40, 1, 40}});
  const Entity hero = world.spawn(Character{}, Transform{.position = {0, 1, 0}}, Pad{});
  run(world, 60);
  EXPECT_NEAR(world.get<Velocity>(hero).linear.x, 4, 0.01);
  world.set(hero, Pad{.jump = true});
  run(world, 20);
  EXPECT_GT(world.get<Transform>(hero).position.y, 1.8);
}

TEST_F(Manual, TheDoorSwingsAsFarAsItsLimit) {
  World world{game};
  const Entity frame = world.spawn(Body{.motion = Motion::fixed, .collider = Collider::none}, Transform{});
  const Entity door = world.spawn(Body{.mass = 10}, Transform{}, Force{.torque = {0, 50, 0}});
#include "block_5.inc"
  run(world, 120);
  EXPECT_NEAR(glm::angle(world.get<Transform>(door).rotation), 2, 0.05);
}

}  // namespace
}  // namespace orrery
