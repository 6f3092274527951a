/// What a body's fields, forces and impulses do.

#include "physics/stage.hpp"

namespace orrery::test {
namespace {

using Properties = Stage;
using Forces = Stage;
using Meshes = Stage;

TEST_F(Properties, DampingSlowsSpeedAndSpinApart) {
  float_freely();
  const Velocity start{{2, 0, 0}, {0, 2, 0}};
  const Handle slowed =
      world.spawn(Body{.linear_damping = 1, .angular_damping = 0}, Transform{{0, 5, 0}}, start);
  const Handle steadied =
      world.spawn(Body{.linear_damping = 0, .angular_damping = 1}, Transform{{0, 9, 0}}, start);
  run(world, 60);
  EXPECT_NEAR(velocity(slowed).linear.x, 2 / std::exp(1), 0.01);
  EXPECT_EQ(velocity(slowed).angular.y, 2);
  EXPECT_EQ(velocity(steadied).linear.x, 2);
  EXPECT_NEAR(velocity(steadied).angular.y, 2 / std::exp(1), 0.01);
}

TEST_F(Properties, LayersLetBodiesMeetOnlyIfBothAgree) {
  constexpr std::uint32_t ghosts = 1U << 31;
  const Handle shelf = add_block(world, {0, 2, 0}, {20, 1, 2});
  world.patch(shelf, [](Body& body) { body.layers = 2, body.collides_with = ~ghosts; });
  const Handle plain = add_body(world, {-3, 3, 0});
  const Handle ghost = add_body(world, {0, 3, 0}, {.layers = ghosts});
  const Handle choosy = add_body(world, {3, 3, 0}, {.collides_with = 1});
  run(world, 120);
  EXPECT_NEAR(height(plain), 3, slop);
  EXPECT_NEAR(height(ghost), 0.5, slop);
  EXPECT_NEAR(height(choosy), 0.5, slop);

  world.patch(shelf, [](Body& body) { body.collides_with = 0; });
  run(world, 120);
  EXPECT_NEAR(height(plain), 0.5, slop);
}

TEST_F(Properties, ContinuousBodiesDoNotSkipThroughAThinWall) {
  float_freely();
  const Handle wall = add_block(world, {10, 10, 0}, {0.02F, 20, 20});
  const auto shoot = [&](float z, Collider collider, bool continuous) {
    const Body bullet{
        .collider = collider, .restitution = 0.5F, .continuous = continuous, .reports_contacts = true};
    const Transform pose{{0, 10, z}, about_z(20), glm::vec3{0.1F}};
    return world.spawn(bullet, pose, Velocity{{400, 0, 0}});
  };
  const Handle plain = shoot(0, Collider::sphere, false);
  const Handle ball = shoot(2, Collider::sphere, true);
  const Handle cube = shoot(4, Collider::box, true);
  run(world, 2);
  EXPECT_THAT(world.get<Touching>(ball).entities, ElementsAre(wall));
  EXPECT_NEAR(world.events<ContactEvent>()[0].speed, 400, 2);
  run(world, 20);
  EXPECT_GT(place(plain).x, 100);
  EXPECT_NEAR(velocity(ball).linear.x, -200, 10);
  EXPECT_LT(place(cube).x, 10);
}

TEST_F(Properties, ContinuousBodiesAreNotHeldBackByTheFloorOrByEachOther) {
  const Body puck{.size = glm::vec3{0.2F}, .friction = 0, .linear_damping = 0, .continuous = true};
  const Handle behind = world.spawn(puck, Transform{{0, 0.1F, 0}}, Velocity{{60, 0, 0}});
  const Handle ahead = world.spawn(puck, Transform{{0.5F, 0.1F, 0}}, Velocity{{60, 0, 0}});
  run(world, 60);
  EXPECT_NEAR(place(behind).x, 60, 0.01);
  EXPECT_NEAR(place(ahead).x, 60.5, 0.01);
}

TEST_F(Properties, ShapesAreSharedBetweenWorlds) {
  const AssetId valley = add_valley(game);
  std::vector<World> worlds;
  std::vector<std::size_t> shapes;
  for (int i = 0; i < 5; ++i) {
    World& made = worlds.emplace_back(game);
    add_body(made, {0, 0, 0}, {.motion = Motion::fixed, .collider = Collider::mesh, .model = valley});
    const Handle hull =
        add_body(made, {0, 3 + i, 0}, {.collider = Collider::hull, .model = shapes::cylinder});
    made.spawn(BodyPart{}, Transform{{1, 0, 0}}, Parent{hull});
    run(made, 2);
    shapes.push_back(physics_usage(made).shapes);
  }
  EXPECT_THAT(shapes, testing::Each(4));  // The mesh, the hull, the box, and the compound of those two.
}

TEST_F(Properties, ShapesThatNoBodyHasAreForgotten) {
  const Handle balloon = add_body(world, {0, 50, 0});
  world.spawn(BodyPart{}, Transform{{1, 0, 0}}, Parent{balloon});
  for (int tick = 0; tick < 1000; ++tick) {
    world.patch(balloon, [](Transform& transform) { transform.scale *= 1.001F; });
    world.step();
  }
  EXPECT_LT(physics_usage(world).shapes, 700);
}

TEST_F(Forces, AccelerateByMassForAsLongAsTheyAreThere) {
  float_freely();
  world.set_tick_rate(20);
  const Handle box = add_body(world, {0, 5, 0}, {.mass = 6, .linear_damping = 0, .angular_damping = 0});
  run(world, 20);
  ASSERT_FALSE(is_awake(world, box));
  world.set(box, Force{.linear = {12, 0, 0}, .torque = {0, 3, 0}});
  run(world, 20);
  world.remove<Force>(box);
  run(world, 20);
  EXPECT_THAT(velocity(box).linear, is_near({2, 0, 0}, 1e-3F));
  EXPECT_THAT(velocity(box).angular, is_near({0, 3, 0}, 1e-3F));  // This cube's inertia is 1.
}

TEST_F(Forces, LetABodyThatTheyCannotMoveSleep) {
  world.spawn(Body{}, Transform{{0, 0.5F, 0}}, Force{.linear = {10, 0, 0}});
  run(world, 60);
  EXPECT_THAT(changed_by_a_tick(), IsEmpty());
}

TEST_F(Forces, ImpulsesAddUpActOnceAndSpinWhatTheyStrikeOffCentre) {
  Game windy = physics_game();
  windy.system("gust", [](Entity entity, const Velocity&, const Tick& tick, Emit<Impulse> emit) {
    if (tick.number == 41) emit({.body = entity, .linear = {6, 0, 0}});
  });
  world = World{windy};
  float_freely();
  const Handle box = add_body(world, {0, 5, 0}, {.mass = 6, .linear_damping = 0, .angular_damping = 0});
  const Handle wall = add_block(world, {0, -5, 0}, {1, 1, 1});
  run(world, 40);
  ASSERT_FALSE(is_awake(world, box));
  world.step({Value::of(Impulse{box, {6, 0, 0}, {0, 0, -1}, glm::vec3{0, 5.5F, 0}}),
              Value::of(Impulse{wall, {6, 0, 0}}), Value::of(Impulse{Entity{}, {6, 0, 0}})});
  run(world, 10);
  EXPECT_THAT(velocity(box).linear, is_near({2, 0, 0}, 1e-4F));
  EXPECT_THAT(velocity(box).angular, is_near({0, 0, -4}, 1e-3F));
  EXPECT_EQ(place(wall), glm::vec3(0, -5, 0));
}

TEST_F(Meshes, AreHollowWhereTheirHullIsNotAtAnyScale) {
  const AssetId valley = add_valley(game);
  const auto ball_in = [&](float z, Collider collider, glm::vec3 scale) {
    world.spawn(Body{.motion = Motion::fixed, .collider = collider, .model = valley},
                Transform{.position = {0, 1, z}, .scale = scale});
    return add_body(world, {0, 4, z}, {.collider = Collider::sphere});
  };
  const Handle in_mesh = ball_in(0, Collider::mesh, {1, 1, 1});
  const Handle in_mirrored = ball_in(10, Collider::mesh, {-1, 2, 1});
  const Handle on_hull = ball_in(20, Collider::hull, {1, 1, 1});
  run(world, 120);
  EXPECT_NEAR(height(in_mesh), 1 + 0.5 * std::sqrt(1.25), 2 * slop);
  EXPECT_NEAR(height(in_mirrored), 1 + 0.5 * std::sqrt(2), 2 * slop);
  EXPECT_NEAR(height(on_hull), 2.5, slop);
}

TEST_F(Meshes, CarryBodiesWhenKinematic) {
  world.spawn(Body{.motion = Motion::kinematic, .collider = Collider::mesh, .model = shapes::plane},
              Transform{.position = {0, 1, 0}, .scale = glm::vec3{4}}, Velocity{{0, 1, 0}});
  const Handle box = add_body(world, {0, 1.5F, 0});
  run(world, 120);
  EXPECT_NEAR(height(box), 3.5, slop);
}

}  // namespace
}  // namespace orrery::test
