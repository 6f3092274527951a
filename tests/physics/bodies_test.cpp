#include "physics/stage.hpp"

namespace orrery::test {
namespace {

class Bodies : public Stage {
 public:
  /// A box asleep on a fixed one, which is returned second.
  std::pair<Handle, Handle> box_on_pedestal() {
    const Handle pedestal = add_body(world, {0, 0.5F, 0}, {.motion = Motion::fixed});
    const Handle box = add_body(world, {0, 1.5F, 0});
    run(world, 60);
    EXPECT_FALSE(is_awake(world, box));
    return {box, pedestal};
  }
};

TEST_F(Bodies, FallUnderTheWorldsGravity) {
  World moon{game};
  moon.set_resource(Gravity{{0, -1.62F, 0}});
  const Handle here = add_body(world, {0, 100, 0});
  const Handle there = add_body(moon, {0, 100, 0});
  run(world, 60);
  run(moon, 60);
  EXPECT_NEAR(height(here), 100 - 9.81 / 2, 0.1);
  EXPECT_NEAR(world.get<Velocity>(here).linear.y, -9.81, 0.3);  // Less a little drag.
  EXPECT_NEAR(moon.get<Transform>(there).position.y, 100 - 1.62 / 2, 0.02);
}

TEST_F(Bodies, RestAtTheHeightOfTheirScaledCollider) {
  const auto drop = [&](float x, const Body& body, glm::vec3 scale) {
    return world.spawn(body, Transform{.position = {x, 3, 0}, .scale = scale});
  };
  const Handle box = drop(0, {.size = {1, 2, 1}}, {3, 1.5F, -3});
  const Handle sphere = drop(10, {.collider = Collider::sphere}, glm::vec3{0.5F});
  const Handle capsule = drop(20, {.collider = Collider::capsule}, {1, 2, 1});
  const Handle hull = drop(30, {.collider = Collider::hull, .model = shapes::box}, {-4, 0.5F, 4});
  const Handle sheet = drop(40, {.collider = Collider::hull, .model = shapes::plane}, glm::vec3{1});
  run(world, 120);
  EXPECT_NEAR(height(box), 1.5, slop);
  EXPECT_NEAR(height(sphere), 0.25, slop);
  EXPECT_NEAR(height(capsule), 1, slop);
  EXPECT_NEAR(height(hull), 0.25, slop);
  EXPECT_NEAR(height(sheet), 0.02, slop);
  EXPECT_EQ(world.get<Transform>(box).scale, glm::vec3(3, 1.5F, -3));
}

TEST_F(Bodies, ShareMomentumByMassOrDensity) {
  world.set_resource(Gravity{{0, 0, 0}});
  const Body light{.collider = Collider::sphere, .mass = 1000 * 0.5236F, .restitution = 1};
  const Handle thrown = world.spawn(light, Transform{{0, 5, 0}}, Velocity{{8, 0, 0}});
  const Handle struck = add_body(world, {1.2F, 5, 0}, {.collider = Collider::sphere, .density = 3000});
  run(world, 5);
  EXPECT_NEAR(world.get<Velocity>(thrown).linear.x, -4, 0.1);
  EXPECT_NEAR(world.get<Velocity>(struck).linear.x, 4, 0.1);
}

TEST_F(Bodies, SlideUntilTheirFrictionIsEdited) {
  const Handle box = world.spawn(Body{.friction = 0}, Transform{{0, 0.5F, 0}}, Velocity{{2, 0, 0}});
  run(world, 60);
  EXPECT_GT(world.get<Velocity>(box).linear.x, 1.8);
  world.patch(box, [](Body& body) { body.friction = 0.5F; });
  run(world, 90);
  EXPECT_FALSE(is_awake(world, box));
  EXPECT_NEAR(world.get<Transform>(box).position.x, 2.3, 0.1);
}

TEST_F(Bodies, TakeSubstepsInASlowGame) {
  Game slow_game = physics_game();
  slow_game.set_tick_rate(4);
  World slow{slow_game};
  add_floor(slow);
  const Entity in_slow = add_body(slow, {0, 3, 0}, {.restitution = 0.5F});
  const Entity in_fast = add_body(world, {0, 3, 0}, {.restitution = 0.5F});
  for (int tick = 0; tick < 16; ++tick) {
    slow.step();
    run(world, 15);
    ASSERT_NEAR(slow.get<Transform>(in_slow).position.y, height(in_fast), 1e-4) << tick;
  }
  EXPECT_FALSE(is_awake(slow, in_slow));
}

TEST_F(Bodies, StepAtTheRateThatTheGameChose) {
  // After one tick from rest, n steps of 1/(60 n) s have fallen g (n + 1) / (2 n 60²).
  for (const float steps : {1.0F, 4.0F}) {
    World fine{physics_game({.step_rate = 60 * steps})};
    const Handle box = add_body(fine, {0, 0, 0}, {.linear_damping = 0});
    fine.step();
    EXPECT_NEAR(fine.get<Transform>(box).position.y, -9.81 * (steps + 1) / (2 * steps * 3600), 1e-6);
  }
}

TEST_F(Bodies, AreCarriedByAKinematicOneHoweverSlow) {
  const Handle lift =
      world.spawn(Body{.motion = Motion::kinematic}, Transform{{0, 5, 0}}, Velocity{{0, 0.01F, 0}});
  const Handle box = add_body(world, {0, 6, 0});
  run(world, 600);
  EXPECT_NEAR(height(lift), 5.1, 1e-3);
  EXPECT_NEAR(height(box), 6.1, slop);
  world.set(lift, Velocity{});
  run(world, 60);
  EXPECT_EQ(count_awake(world), 0);
}

TEST_F(Bodies, WakeWhenTheirSupportGoesInAnyWay) {
  const auto [box, pedestal] = box_on_pedestal();
  const std::function<void()> ways[] = {
      [&] { world.despawn(pedestal); },
      [&] { world.remove<Body>(pedestal); },
      [&] { world.remove<Transform>(pedestal); },
      [&] { move(pedestal, {9, 0.5F, 0}); },
      [&] {
        world.patch(pedestal, [](Transform& transform) { transform.position.y = -5, transform.scale *= 2; });
      },
  };
  for (const Snapshot& start : {world.snapshot(), world.light_snapshot()}) {
    for (const auto& take_away : ways) {
      world.restore(start);
      take_away();
      run(world, 90);
      EXPECT_NEAR(height(box), 0.5, slop) << &take_away - ways;
    }
  }
}

TEST_F(Bodies, WakeWhenGravityChanges) {
  const Handle box = box_on_pedestal().first;
  world.set_resource(Gravity{{0, 1, 0}});
  run(world, 60);
  EXPECT_NEAR(height(box), 2, 0.05);
  world.remove_resource<Gravity>();
  run(world, 120);
  EXPECT_NEAR(height(box), 1.5, slop);
  EXPECT_FALSE(is_awake(world, box));
}

TEST_F(Bodies, SleepOnThroughAColdStartUnderAnyGravity) {
  world.set_resource(Gravity{{0, -20, 0}});
  box_on_pedestal();
  world.restore(world.light_snapshot());
  run(world, 3);
  EXPECT_EQ(count_awake(world), 0);
}

TEST_F(Bodies, AreLiftedByAFixedOneThatAppearsInThem) {
  const Handle box = box_on_pedestal().first;
  add_body(world, {0, 0.7F, 0}, {.motion = Motion::fixed});
  run(world, 90);
  EXPECT_NEAR(height(box), 1.7, slop);
}

TEST_F(Bodies, ArePushedThroughVelocity) {
  const Handle box = box_on_pedestal().first;
  world.set(box, Velocity{{0, 5, 0}});
  run(world, 30);
  EXPECT_NEAR(height(box), 1.5 + 5 * 0.5 - 9.81 / 8, 0.1);
}

TEST_F(Bodies, TeleportPastWallsAndAgainAfterARollback) {
  const Handle box = box_on_pedestal().first;
  world.patch(box, [](Body& body) { body.continuous = body.reports_contacts = true; });
  const Handle bystander = add_body(world, {50, 0.5F, 0});
  add_block(world, {70, 5, 0}, {1, 10, 10});
  run(world, 60);
  ASSERT_FALSE(is_awake(world, box));
  const Snapshot start = world.snapshot();
  std::uint64_t hashes[2] = {};
  for (std::uint64_t& hash : hashes) {
    world.restore(start);
    move(box, {100, 1.5F, 0});
    world.step();
    EXPECT_EQ(place(box).x, 100);
    EXPECT_EQ(velocity(box).linear.x, 0);
    EXPECT_TRUE(is_awake(world, box));
    EXPECT_FALSE(is_awake(world, bystander));
    EXPECT_THAT(world.events<ContactEvent>(),
                ElementsAre(testing::Field(&ContactEvent::touch, Touch::ended)));
    hash = world.hash();
  }
  EXPECT_EQ(hashes[0], hashes[1]);
}

TEST_F(Bodies, ChangeTheirMotionAndSize) {
  const Handle box = add_body(world, {0, 3, 0}, {.motion = Motion::fixed});
  run(world, 10);
  EXPECT_EQ(height(box), 3);
  EXPECT_FALSE(world.has<Velocity>(box));
  world.set(box, Body{});
  run(world, 120);
  EXPECT_NEAR(height(box), 0.5, slop);
  world.patch(box, [](Transform& transform) { transform.scale = glm::vec3{0.5F}; });
  run(world, 120);
  EXPECT_NEAR(height(box), 0.25, slop);
}

TEST_F(Bodies, AreCopiedAsNewBodies) {
  const Handle box = box_on_pedestal().first;
  const Handle twin = copy({box}, world, world)[0];
  move(twin, {5, 1.5F, 0});
  World other{game};
  add_floor(other);
  const Handle abroad = copy({box}, world, other)[0];
  run(world, 90);
  run(other, 90);
  EXPECT_NEAR(height(box), 1.5, slop);
  EXPECT_NEAR(height(twin), 0.5, slop);
  EXPECT_NEAR(other.get<Transform>(abroad).position.y, 0.5, slop);
}

TEST_F(Bodies, LeaveNoGhostWhenTheLastOneGoes) {
  run(world, 2);
  world.despawn(floor);
  run(world, 2);
  EXPECT_EQ(physics_usage(world).bodies, 0);
  const Handle box = add_body(world, {0, 1, 0});
  run(world, 60);
  EXPECT_LT(height(box), -3);
}

TEST_F(Bodies, TenThousandAtRestAndOneMovingAreOneChangeAndNoneWhenPaused) {
  for (int i = 0; i < 10'000; ++i) add_body(world, {1.5 * (i % 100) - 75, 0.5F, 1.5 * (i / 100 % 100) - 75});
  const Entity falling = add_body(world, {-95, 1000, 0});
  run(world, 35);
  const Snapshot before = world.light_snapshot();
  world.step();
  std::vector<Entity> changed;
  const Delta delta = diff(before, world.light_snapshot());
  for (const Type* type : delta.changed_components()) {
    delta.each(*type, [&](const ChangedRows& rows) {
      changed.insert(changed.end(), rows.entities, rows.entities + rows.size);
    });
  }
  EXPECT_THAT(changed, ElementsAre(falling, falling));  // Its transform and its velocity.

  world.enable("physics", false);
  EXPECT_THAT(changed_by_a_tick(), IsEmpty());
  world.enable("physics", true);
  world.despawn(falling);
  world.step();
  const Snapshot still = world.light_snapshot();
  EXPECT_THAT(changed_by_a_tick(), IsEmpty());
  EXPECT_EQ(&still.get<Transform>(floor), &world.get<Transform>(floor));
  EXPECT_EQ(physics_usage(world).bodies, 10'001);
}

TEST_F(Bodies, AbsentCostAWorldNoSolverAndNoCopies) {
  World empty{game};
  const Handle entity = empty.spawn(Transform{});
  empty.step();
  const Transform* place = &empty.get<Transform>(entity);
  empty.patch(entity, [](Transform& transform) { transform.position.x = 1; });
  EXPECT_EQ(&empty.get<Transform>(entity), place);
  EXPECT_EQ(empty.snapshot().encode(), empty.light_snapshot().encode());
}

TEST_F(Bodies, DoNotKeepTheirModelPastTheirWorld) {
  Assets& assets = *game.service<Assets>();
  {
    World brief{game};
    add_body(
        brief, {0, 1, 0},
        {.collider = Collider::hull, .model = assets.load(ORRERY_SOURCE_DIR "/examples/models/rocket.glb")});
    run(brief, 2);
    EXPECT_EQ(assets.usage().files, 1);
  }
  EXPECT_EQ(assets.usage().files, 0);
}

TEST_F(Bodies, OfALoadedModelFallIntoAHeapAndSleep) {
  Assets& assets = *game.service<Assets>();
  World heap{game};
  const AssetId rocket = assets.unit_sized(assets.load(ORRERY_SOURCE_DIR "/examples/models/rocket.glb"));
  const std::vector<Entity> rockets = add_heap(heap, 24, {.collider = Collider::hull, .model = rocket});
  run(heap, 900);
  EXPECT_EQ(count_awake(heap), 0);
  for (const Entity entity : rockets) {
    const glm::vec3 position = heap.get<Transform>(entity).position;
    EXPECT_GT(position.y, 0);
    EXPECT_LT(glm::length(position), 10);
  }
}

}  // namespace
}  // namespace orrery::test
