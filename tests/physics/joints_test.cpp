#include <orrery/host/transfer.hpp>

#include "physics/stage.hpp"

namespace orrery::test {
namespace {

class Joints : public Stage {
 public:
  /// A plank of 2 m that sticks out to the east of the hook, on a hinge at its near end.
  Handle add_flap(std::optional<float> lowest = {}) {
    const Handle flap =
        world.spawn(Body{.angular_damping = 4}, Transform{.position = {1, 10, 0}, .scale = {2, 0.1F, 1}});
    world.set(flap, Joint{.kind = JointKind::hinge,
                          .body = flap,
                          .other = hook,
                          .anchor = {-0.5F, 0, 0},
                          .axis = {0, 0, 2},
                          .min = lowest});
    return flap;
  }
  /// A box that sleeps 2 m under the hook, and the entity of its joint.
  std::pair<Handle, Handle> add_lamp() {
    const Handle lamp = add_body(world, {0, 8, 0});
    const Handle joint = world.spawn(Joint{.kind = JointKind::distance, .body = lamp, .other = hook});
    run(world, 60);
    EXPECT_FALSE(is_awake(world, lamp));
    EXPECT_NEAR(height(lamp), 8, 1e-3);
    return {lamp, joint};
  }

  Handle hook = add_body(world, {0, 10, 0}, {.motion = Motion::fixed, .collider = Collider::none});
};

TEST_F(Joints, FixedOnesKeepTwoBodiesAsTheyStood) {
  const Handle first = world.spawn(Body{}, Transform{{5, 4, 0}, about_z(30)}, Velocity{{0, 0, 3}, {2, 0, 0}});
  const Handle second = world.spawn(Body{.collider = Collider::none}, Transform{{5.5F, 5, 0}, about_z(-50)});
  world.spawn(BodyPart{}, Transform{{0.3F, 0, 0}}, Parent{second});
  const auto relative = [&] {
    return combine(invert(world_matrix(world, first)), world_matrix(world, second));
  };
  const glm::mat4x3 start = relative();
  world.spawn(Joint{.body = first, .other = second});
  run(world, 300);
  EXPECT_LT(height(first), 2);
  for (int column = 0; column < 4; ++column) EXPECT_THAT(relative()[column], is_near(start[column], 0.01F));
}

TEST_F(Joints, HingesTurnAboutOneAxisAlone) {
  const Handle flap = add_flap();
  world.step({Value::of(Impulse{flap, {0, 0, 300}})});
  run(world, 600);
  EXPECT_THAT(place(flap), is_near({0, 9, 0}, 0.05F));
}

TEST_F(Joints, HingesKeepTheirLimitsThroughEditsAndTransfers) {
  const Handle flap = add_flap(-glm::radians(30.0F));
  const glm::vec3 at_limit{std::sqrt(0.75F), 9.5F, 0};
  run(world, 120);
  EXPECT_THAT(place(flap), is_near(at_limit, 0.02F));
  world.patch(flap, [](Body& body) { body.friction = 1; });
  run(world, 60);
  EXPECT_THAT(place(flap), is_near(at_limit, 0.02F));

  World away{game};
  add_floor(away);
  add_floor(away);  // So that the ids differ.
  const Handle arrived = transfer(std::array{flap, hook}, world, away, Transfer::copy)[0];
  run(away, 60);
  EXPECT_THAT(away.get<Transform>(arrived).position, is_near(at_limit, 0.02F));

  world.patch(flap, [](Joint& joint) { joint.min = -glm::radians(60.0F); });
  run(world, 120);
  EXPECT_THAT(place(flap), is_near({0.5F, 10 - std::sqrt(0.75F), 0}, 0.02F));
}

TEST_F(Joints, DistancesAreRodsOrRopes) {
  const Handle on_rod = add_body(world, {0, 12, 0});
  const Handle on_rope = add_body(world, {0, 9, 0}, {.collides_with = 0});
  world.spawn(Joint{.kind = JointKind::distance, .body = on_rod, .other = hook});
  world.spawn(Joint{.kind = JointKind::distance,
                    .body = on_rope,
                    .other = hook,
                    .anchor = {0, 0.5F, 0},
                    .other_anchor = {0, -1, 0},
                    .min = 0,
                    .max = 3});
  run(world, 120);
  EXPECT_NEAR(height(on_rod), 12, 0.01);
  EXPECT_NEAR(height(on_rope), 10 - 1 - 3 - 0.5, 0.01);
  EXPECT_EQ(physics_usage(world).joints, 2);
}

TEST_F(Joints, LetTheirBodiesPassThroughEachOtherUnlessAsked) {
  const Handle box = add_body(world, {0, 0.5F, 0});
  const Handle joint = world.spawn(
      Joint{.kind = JointKind::distance, .body = box, .other = floor, .min = 0, .max = 20, .collide = true});
  run(world, 60);
  EXPECT_NEAR(height(box), 0.5, slop);
  world.patch(joint, [](Joint& edited) { edited.collide = false; });
  run(world, 60);
  EXPECT_LT(height(box), -3);
}

TEST_F(Joints, DropASleepingBodyHoweverTheyGo) {
  const auto [lamp, joint] = add_lamp();
  EXPECT_THAT(changed_by_a_tick(), IsEmpty());
  World away{game};
  const std::function<void()> ways[] = {
      [&] { world.despawn(joint); },
      [&] { world.remove<Joint>(joint); },
      [&] { world.patch(joint, [](Joint& edited) { edited.other = {}; }); },
      [&] { world.despawn(hook); },
      [&] { world.remove<Body>(hook); },
      [&] { transfer(std::array{hook}, world, away); },
      [&] { world.despawn(hook), add_body(world, {0, 10, 0}, {.motion = Motion::fixed}); },
  };
  for (const Snapshot& start : {world.snapshot(), world.light_snapshot()}) {
    for (const auto& cut : ways) {
      world.restore(start);
      cut();
      run(world, 120);
      EXPECT_NEAR(height(lamp), 0.5, slop) << &cut - ways;
      EXPECT_EQ(physics_usage(world).joints, 0);
    }
  }
}

TEST_F(Joints, FollowABodyThatIsTeleportedReplacedOrComesLate) {
  const Handle lamp = add_lamp().first;
  move(hook, {0, 11, 0});
  run(world, 90);
  EXPECT_NEAR(height(lamp), 9, 0.02);
  world.remove<Body>(hook);
  run(world, 10);
  world.set(hook, Body{.motion = Motion::kinematic});
  run(world, 90);
  EXPECT_NEAR(height(lamp), 9, 0.02);
}

TEST_F(Joints, TakeANewRestWhenGivenAnotherBody) {
  const auto [lamp, joint] = add_lamp();
  const Handle higher = add_body(world, {0, 15, 0}, {.motion = Motion::fixed});
  world.patch(joint, [&](Joint& edited) { edited.other = higher; });
  run(world, 60);
  EXPECT_NEAR(height(lamp), 8, 1e-3);
  EXPECT_THAT(world.get<Joint>(joint).rest.value().position, is_near({0, 7, 0}, 1e-3F));
}

TEST_F(Joints, ThatLeaveTheirOtherBodyBehindHoldNothing) {
  const Handle flap = add_flap();
  run(world, 10);
  World away{game};
  add_floor(away);
  add_body(away, {0, 10, 5}, {.motion = Motion::fixed});  // It has the hook's id.
  const Handle arrived = transfer(std::array{flap}, world, away)[0];
  run(away, 120);
  EXPECT_LT(away.get<Transform>(arrived).position.y, 2);
}

}  // namespace
}  // namespace orrery::test
