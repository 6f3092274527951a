#include "physics/stage.hpp"

namespace orrery::test {
namespace {

class Characters : public Stage {
 public:
  void walk(glm::vec3 wanted) {
    world.patch(hero, [&](Character& character) { character.walk = wanted; });
  }
  float feet() const { return height(hero) - 0.9F; }
  Entity ground() const { return world.get<Footing>(hero).ground; }
  /// Steps, and counts the ticks that end off the ground.
  int ticks_in_the_air(int ticks) {
    int count = 0;
    for (int tick = 0; tick < ticks; ++tick) {
      world.step();
      count += !ground();
    }
    return count;
  }
  /// It rises to the east from x = 1, and is 10 m long.
  Handle add_slope(float degrees) {
    const glm::quat tilt = about_z(degrees);
    return world.spawn(Body{.motion = Motion::fixed},
                       Transform{east + tilt * glm::vec3{5, -0.5F, 0}, tilt, {10, 1, 10}});
  }

  Handle hero = world.spawn(Character{}, Transform{{0, 0.9F, 0}});
};

TEST_F(Characters, FallLandAndThenAreNoChange) {
  move(hero, {0, 5.9F, 0});
  run(world, 30);
  EXPECT_NEAR(velocity(hero).linear.y, -9.81 / 2, 0.01);
  EXPECT_EQ(ground(), Entity{});
  run(world, 40);
  EXPECT_NEAR(feet(), 0, 0.005);
  EXPECT_EQ(ground(), floor);
  EXPECT_FALSE(is_awake(world, hero));
  EXPECT_THAT(changed_by_a_tick(), IsEmpty());
  world.despawn(floor);
  run(world, 30);
  EXPECT_LT(feet(), -1);
}

TEST_F(Characters, WalkAtTheirSpeedAndSlideAlongWalls) {
  add_block(world, {5.5F, 2, 0}, {1, 4, 100});
  walk({3, 99, 1});
  run(world, 60);
  EXPECT_THAT(place(hero), is_near({3, 0.9F, 1}, 0.1F));
  EXPECT_THAT(velocity(hero).linear, is_near({3, 0, 1}, 1e-3F));
  run(world, 120);
  EXPECT_NEAR(place(hero).x, 4.7, slop);
  EXPECT_THAT(velocity(hero).linear, is_near({0, 0, 1}, 0.02F));
}

TEST_F(Characters, WalkUpAndDownAGentleSlopeAndStandOnIt) {
  const Handle slope = add_slope(35);
  world.step();
  walk({4, 0, 0});
  EXPECT_EQ(ticks_in_the_air(90), 0);
  EXPECT_NEAR(place(hero).x, 6, 0.3);
  EXPECT_EQ(ground(), slope);
  EXPECT_THAT(world.get<Footing>(hero).normal, is_near(about_z(35) * -down, 1e-3F));
  walk({0, 0, 0});
  run(world, 20);
  EXPECT_THAT(changed_by_a_tick(), IsEmpty());
  walk({-4, 0, 0});
  EXPECT_EQ(ticks_in_the_air(120), 0);
  EXPECT_NEAR(feet(), 0, 0.005);
}

TEST_F(Characters, CannotClimbASteepSlopeAndSlideDownIt) {
  add_slope(55);
  walk({4, 0, 0});
  run(world, 120);
  EXPECT_LT(feet(), 0.1);
  walk({0, 0, 0});
  move(hero, {4, 6, 0});
  run(world, 180);
  EXPECT_LT(feet(), 0.01);

  world.set(hero, Character{.walk = {4, 0, 0}, .max_slope_degrees = 60});
  run(world, 60);
  EXPECT_GT(feet(), 3);
}

TEST_F(Characters, ClimbStairsAtAnySpeedAndComeDownThem) {
  for (int step = 0; step < 5; ++step) add_block(world, {21 + 0.4 * step, 0.25 * step, 0}, {40, 0.5F, 4});
  world.step();
  const Snapshot start = world.snapshot();
  for (const float speed : {0.5F, 2.0F, 6.0F}) {
    world.restore(start);
    const int ticks = static_cast<int>(300 / speed);
    walk({speed, 0, 0});
    EXPECT_EQ(ticks_in_the_air(ticks), 0) << speed;
    EXPECT_NEAR(feet(), 1.25, 0.005) << speed;
    EXPECT_GT(place(hero).x, 3.8) << speed;
    walk({-speed, 0, 0});
    EXPECT_EQ(ticks_in_the_air(2 * ticks), 0) << speed;
    EXPECT_NEAR(feet(), 0, 0.005) << speed;
  }
}

TEST_F(Characters, ClimbStairsOfTrianglesAndCanStandOnAnEdge) {
  for (int step = 0; step < 5; ++step) {
    world.spawn(Body{.motion = Motion::fixed, .collider = Collider::mesh, .model = shapes::box},
                Transform{.position = {6 + 0.3 * step, 0.3 * step, 0}, .scale = {10, 0.6F, 20}});
  }
  walk({1, 0, 2});
  EXPECT_EQ(ticks_in_the_air(85), 0);
  walk({0, 0, 0});
  run(world, 20);
  EXPECT_GT(feet(), 0.5);
  EXPECT_THAT(changed_by_a_tick(), IsEmpty());
  walk({1, 0, 0.5F});
  EXPECT_EQ(ticks_in_the_air(120), 0);
  EXPECT_NEAR(feet(), 1.5, 0.005);
}

TEST_F(Characters, FallOffALedgeAndDoNotClimbWallsInTheAir) {
  add_block(world, {0, 1.5F, 0}, {2, 3, 2});
  add_block(world, {3, 3, 0}, {1, 6, 9});
  move(hero, {0, 3.9F, 0});
  walk({3, 0, 0});
  EXPECT_GT(ticks_in_the_air(90), 30);
  EXPECT_THAT(place(hero), is_near({2.2F, 0.9F, 0}, 0.03F));
}

TEST_F(Characters, StopAtAStepThatIsTooHigh) {
  add_block(world, {6, 0.25F, 0}, {10, 0.5F, 4});
  walk({3, 0, 0});
  run(world, 90);
  EXPECT_THAT(place(hero), is_near({0.7F, 0.9F, 0}, 0.03F));
  world.patch(hero, [](Character& character) { character.step_height = 0.55F; });
  run(world, 30);
  EXPECT_NEAR(feet(), 0.5, 0.005);
}

TEST_F(Characters, JumpByTheirVelocityOrAnImpulseUntilTheyMeetACeiling) {
  run(world, 5);
  world.set(hero, Velocity{{0, 5, 0}});
  EXPECT_EQ(ticks_in_the_air(30), 30);
  EXPECT_NEAR(feet(), 5 * 5 / (2 * 9.81), 0.06);
  run(world, 60);
  add_block(world, {0, 2.8F, 0}, {4, 1, 4});
  world.step({Value::of(Impulse{hero, {0, 70 * 5, 0}})});
  EXPECT_NEAR(velocity(hero).linear.y, 5, 0.2);
  run(world, 10);
  EXPECT_LT(feet(), 0.5);
  EXPECT_LT(velocity(hero).linear.y, 0);
}

TEST_F(Characters, RideAPlatformThatStartsUnderThem) {
  const Handle lift =
      world.spawn(Body{.motion = Motion::kinematic}, Transform{.position = {0, 5, 0}, .scale = {4, 1, 4}});
  move(hero, {0, 6.4F, 0});
  run(world, 60);
  ASSERT_FALSE(is_awake(world, hero));
  for (const glm::vec3 way : {glm::vec3{1, 1, 0}, glm::vec3{0, -2, 1}, glm::vec3{0.01F, 0, 0}}) {
    world.set(lift, Velocity{way});
    EXPECT_LE(ticks_in_the_air(120), 1);
    EXPECT_THAT(place(hero) - place(lift), is_near({0, 1.4F, 0}, 0.06F));
    EXPECT_THAT(velocity(hero).linear, is_near(way, 0.005F));
  }
}

TEST_F(Characters, PushLightBodiesButNotHeavyOnesOrEachOther) {
  const auto pushed = [&](const auto&... obstacle) {
    World trial = world.fork();
    const Handle thing = trial.spawn(obstacle...);
    trial.set(hero, Character{.walk = {2, 0, 0}});
    run(trial, 120);
    EXPECT_LT(trial.get<Transform>(hero).position.x, trial.get<Transform>(thing).position.x - 0.55);
    return trial.get<Transform>(thing).position.x - 1.5F;
  };
  const Transform ahead{{1.5F, 0.9F, 0}};
  EXPECT_GT(pushed(ahead, Body{.size = {1, 1.8F, 1}, .mass = 10, .friction = 0.1F}), 2);
  EXPECT_LT(pushed(ahead, Body{.size = {1, 1.8F, 1}}), 0.01);
  EXPECT_LT(pushed(ahead, Character{}), 0.03);
}

TEST_F(Characters, RestOnALooseBodyAndDropWhatLiesOnThemWhenTheyLeave) {
  add_body(world, {0, 0.5F, 0}, {.size = {3, 1, 3}});
  world.set(hero, Body{.size = {0.6F, 1.8F, 0.6F}, .friction = 0});
  move(hero, {0, 1.9F, 0});
  const Handle hat = add_body(world, {0, 2.9F, 0}, {.size = glm::vec3{0.2F}});
  run(world, 120);
  EXPECT_NEAR(height(hat), 2.9, 2 * slop);
  EXPECT_THAT(changed_by_a_tick(), IsEmpty());
  walk({0, 0, 1});
  run(world, 70);
  EXPECT_GT(place(hero).z, 1);
  EXPECT_NEAR(height(hat), 1.1, 2 * slop);
}

TEST_F(Characters, ReportContactsKeepToLayersAndCanBecomePlainBodies) {
  world.set(hero, Body{.collider = Collider::capsule,
                       .size = {0.6F, 1.8F, 0.6F},
                       .collides_with = 1,
                       .reports_contacts = true});
  add_body(world, {1, 0.5F, 0}, {.motion = Motion::fixed, .layers = 2});
  const Handle wall = add_block(world, {3, 1, 0}, {1, 2, 4});
  walk({3, 0, 0});
  run(world, 60);
  EXPECT_THAT(world.get<Touching>(hero).entities, ElementsAre(floor, wall));
  world.remove<Character>(hero);
  world.set(hero, Velocity{.angular = {0, 0, 2}});
  run(world, 180);
  EXPECT_NEAR(height(hero), 0.3, slop);
  EXPECT_FALSE(world.has<Footing>(hero));
}

TEST_F(Characters, GoTheSameWayInASlowGameAndWhileASystemTurnsThem) {
  add_slope(20);
  walk({2, 0, 0});
  World slow = world.fork();
  slow.set_tick_rate(10);
  run(slow, 20);
  for (int tick = 0; tick < 120; ++tick) {
    world.patch(hero, [&](Transform& pose) { pose.rotation = glm::angleAxis(0.1F * tick, down); });
    world.step();
  }
  EXPECT_THAT(slow.get<Transform>(hero).position, is_near(place(hero), 0.01F));
  EXPECT_GT(feet(), 1);
}

}  // namespace
}  // namespace orrery::test
