#include <orrery/host/transfer.hpp>

#include "physics/stage.hpp"

namespace orrery::test {
namespace {

/// A table top of 4 by 0.2 by 4 m, on four legs of 1 m that hang from an entity of their own.
class Compounds : public Stage {
 public:
  Compounds() {
    for (const glm::vec3 foot : {glm::vec3{1, 0, 1}, {1, 0, -1}, {-1, 0, 1}, {-1, 0, -1}})
      legs.push_back(world.spawn(BodyPart{.size = {0.2F, 1, 0.2F}}, Transform{1.8F * foot}, Parent{frame}));
  }

  Handle table = add_body(world, {0, 1.5F, 0}, {.size = {4, 0.2F, 4}});
  Handle frame = world.spawn(Transform{{0, -0.6F, 0}}, Parent{table});
  std::vector<Handle> legs;
};

TEST_F(Compounds, StandOnTheirPartsAsOneBodyAndSleep) {
  const Handle ball =
      world.spawn(Body{.collider = Collider::sphere, .friction = 0},
                  Transform{.position = {-5, 0.25F, 0}, .scale = glm::vec3{0.5F}}, Velocity{{5, 0, 0}});
  run(world, 120);
  EXPECT_NEAR(height(table), 1.1, slop);
  EXPECT_NEAR(world.get<WorldTransform>(legs[0]).matrix[3].y, 0.5, slop);
  EXPECT_GT(place(ball).x, 4);  // It went between the legs.
  EXPECT_EQ(physics_usage(world).bodies, 3);
  world.despawn(ball);
  world.step();
  EXPECT_THAT(changed_by_a_tick(), IsEmpty());
}

TEST_F(Compounds, FollowEveryEditToTheirPartsAndWakeWhatRestsOnThem) {
  const Handle vase = add_body(world, {0, 2.2F, 0});
  run(world, 120);
  ASSERT_EQ(count_awake(world), 0);
  const Snapshot standing = world.snapshot();
  const std::pair<std::function<void()>, float> edits[] = {
      {[&] { world.despawn(frame); }, 0.2F},
      {[&] { world.despawn_many(legs); }, 0.2F},
      {[&] { world.remove_many<BodyPart>(legs); }, 0.2F},
      {[&] { world.remove_many<Transform>(legs); }, 0.2F},
      {[&] { detach(world, frame); }, 0.2F},
      {[&] { move(frame, {0, -0.1F, 0}); }, 0.7F},
      {[&] { world.set_many(legs, BodyPart{.size = {0.2F, 0.4F, 0.2F}}); }, 0.9F},
      {[&] { world.patch(table, [](Transform& transform) { transform.scale = {1, 0.5F, 1}; }); }, 0.6F},
      {[&] { world.remove<Body>(table); }, 0.0F},
  };
  for (const auto& edit : edits) {
    world.restore(standing);
    edit.first();
    run(world, 120);
    EXPECT_NEAR(height(vase), edit.second + 0.5, 2 * slop) << &edit - edits;
  }
}

TEST_F(Compounds, LoseAPartThatIsGivenABodyOfItsOwn) {
  world.patch(table, [](Body& body) { body.motion = Motion::fixed; });
  world.step();
  world.set(legs[0], Body{.size = {0.2F, 1, 0.2F}});
  run(world, 60);
  EXPECT_NEAR(height(legs[0]), 0.5, slop);
  EXPECT_NEAR(height(legs[1]), 0.9, 1e-5);
  EXPECT_EQ(physics_usage(world).bodies, 3);
}

TEST_F(Compounds, HaveTheMassAndBalanceOfTheirParts) {
  float_freely();
  const Handle hammer =
      add_body(world, {0, 20, 0}, {.collider = Collider::none, .density = 2, .linear_damping = 0});
  world.spawn(BodyPart{}, Transform{{0, 0, 0}}, Parent{hammer});
  world.spawn(BodyPart{.relative_density = 3}, Transform{{4, 0, 0}}, Parent{hammer});
  world.step({Value::of(Impulse{.body = hammer, .linear = {0, 8, 0}, .point = glm::vec3{3, 20, 0}})});
  EXPECT_THAT(velocity(hammer).linear, is_near({0, 1, 0}, 1e-4F));
  EXPECT_THAT(velocity(hammer).angular, is_near({0, 0, 0}, 1e-4F));
}

TEST_F(Compounds, AreScaledInSizeAndOffsetForBodiesAndRaysAlike) {
  const Handle rig = world.spawn(Body{.motion = Motion::fixed, .collider = Collider::none},
                                 Transform{.position = {0, 5, 20}, .scale = {-2, 2, 2}});
  const Handle cube = world.spawn(BodyPart{}, Transform{{-3, 0, 0}}, Parent{rig});
  const Handle on = add_body(world, {6.8F, 6.5F, 20}, {.size = {0.2F, 1, 0.2F}});
  const Handle beside = add_body(world, {7.2F, 6.5F, 20}, {.size = {0.2F, 1, 0.2F}});
  run(world, 30);
  EXPECT_NEAR(height(on), 6.5, slop);
  EXPECT_LT(height(beside), 5.5);
  const SpaceHit hit = Space{world}.cast_ray({0, 5, 20}, east).value();
  EXPECT_NEAR(hit.point.x, 5, 1e-4);
  EXPECT_EQ(hit.body, rig);
  EXPECT_EQ(hit.part, cube);
}

TEST_F(Compounds, ArriveWholeInAnotherWorld) {
  run(world, 10);
  World away{game};
  add_floor(away);
  const Handle arrived = transfer(std::array{table}, world, away)[0];
  run(away, 90);
  world.step();
  EXPECT_NEAR(away.get<Transform>(arrived).position.y, 1.1, slop);
  EXPECT_EQ(physics_usage(world).bodies, 1);
}

}  // namespace
}  // namespace orrery::test
