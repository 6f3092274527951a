#include <orrery/scene/compare.hpp>

#include "physics/stage.hpp"

namespace orrery::test {
namespace {

const glm::quat tilt = glm::angleAxis(0.7F, glm::normalize(glm::vec3{1, 2, 3}));

using ChildBodies = Stage;

TEST_F(ChildBodies, LeaveNothingOfTheSolverInAScene) {
  world.spawn(Transform{.position = {3, 0, 0}}, Parent{floor}, Body{.motion = Motion::fixed});
  world.set_resource(Gravity{{0, -1, 0}});
  const World before = world.fork();
  run(world, 2);
  EXPECT_EQ(to_text(compare(before, world)), "");
}

TEST_F(ChildBodies, AreSolidWhereTheirParentPutsThemFromTheFirstTick) {
  const Handle group = world.spawn(Transform{.position = {0, 1, 0}, .scale = glm::vec3{2}});
  world.spawn(Transform{.position = {3, 0, 0}}, Parent{group}, Body{.motion = Motion::fixed});
  const Handle box = add_body(world, {6.8F, 2.5F, 0}, {.size = {0.2F, 1, 0.2F}});
  run(world, 90);
  EXPECT_NEAR(place(box).y, 2.5F, 0.03F);

  world.patch(group, [](Transform& transform) { transform.position.z = 10; });
  run(world, 30);
  EXPECT_LT(place(box).y, 1.5F);
}

TEST_F(ChildBodies, AreScaledInSizeAndOffsetByTheirParentAtOnce) {
  const Handle group = world.spawn(Transform{.position = {0, 5, 0}, .scale = glm::vec3{2}});
  const Handle cube =
      world.spawn(Transform{.position = {3, 0, 0}}, Parent{group}, Body{.motion = Motion::fixed});
  for (int ticks = 0; ticks < 2; ++ticks) {
    const Space space{world};
    EXPECT_NEAR(space.cast_ray({0, 5, 0}, east).value().point.x, 5, 1e-4);
    EXPECT_NEAR(space.cast_ray({10, 5, 0}, -east).value().point.x, 7, 1e-4);
    world.step();
  }
  world.patch(cube, [](Body& body) { body.collider = Collider::sphere; });
  world.patch(group, [](Transform& transform) { transform.scale.y = 3; });
  EXPECT_THAT([&] { world.step(); },
              ThrowsMessage<Error>(AllOf(HasSubstr(to_string(cube)), HasSubstr("evenly"))));
}

TEST_F(ChildBodies, FallStraightDownUnderATurnedOrMirroredParentAndThenSleep) {
  for (const glm::vec3 scale : {glm::vec3{2}, glm::vec3{2, -2, 2}}) {
    const Handle box = world.spawn(Transform{.position = {5 * scale.y, 3, 1}, .scale = {1, 1, -1}}, Body{});
    set_parent(world, box, world.spawn(Transform{{1, 2, 3}, tilt, scale}), Keep::world_pose);
    const glm::vec3 own_scale = world.get<Transform>(box).scale;
    run(world, 150);
    EXPECT_LT(glm::distance(place(box), {5 * scale.y, 0.5F, 1}), 0.05F);
    EXPECT_EQ(world.get<WorldTransform>(box).matrix[3], place(box));
    EXPECT_EQ(world.get<Transform>(box).scale, own_scale);
    EXPECT_FALSE(is_awake(world, box));
  }
  const Snapshot resting = world.snapshot();
  world.step();
  EXPECT_THAT(diff(resting, world.snapshot()).changed_components(), testing::IsEmpty());
}

TEST_F(ChildBodies, ContinueBitForBitInAFork) {
  const Handle group = world.spawn(Transform{{0, 3, 0}, tilt, glm::vec3{0.7F}});
  std::vector<Handle> boxes;
  for (const float y : {0.0F, 1.5F, 3.0F, 4.5F}) {
    boxes.push_back(world.spawn(Transform{.position = {0, y, 0}}, Parent{group}, Body{}));
  }
  const Handle loose = add_body(world, {0, 9, 0});
  run(world, 50);
  detach(world, boxes[0]);
  set_parent(world, loose, group);
  World fork = world.fork();
  run(world, 60);
  run(fork, 60);
  EXPECT_EQ(fork.hash(), world.hash());
}

TEST_F(ChildBodies, StopBeingSolidWhenTheirParentIsDespawned) {
  const Handle group = world.spawn(Transform{.position = {0, 3, 0}});
  world.spawn(Transform{}, Parent{group}, Body{.motion = Motion::fixed});
  const Handle box = add_body(world, {0, 4, 0});
  run(world, 60);
  world.despawn(group);
  run(world, 90);
  EXPECT_NEAR(place(box).y, 0.5F, 0.03F);
}

TEST_F(ChildBodies, CarryChildrenThatHaveNoBodyInTheSameTick) {
  const Handle box = add_body(world, {0, 9, 0});
  const Handle hat = world.spawn(Transform{.position = {0, 1, 0}}, Parent{box});
  run(world, 10);
  EXPECT_LT(place(box).y, 8.9F);
  EXPECT_FLOAT_EQ(world.get<WorldTransform>(hat).matrix[3].y, place(box).y + 1);
}

TEST_F(ChildBodies, AreRefusedWhereTheSolverCannotFollow) {
  const auto expect_refusal = [&](const Transform& own, const Body& body, const char* words) {
    return [&, own, body, words](const auto&... parents_components) {
      World trial = world.fork();
      trial.spawn(own, body, Parent{trial.spawn(parents_components...)});
      EXPECT_THAT([&] { trial.step(); }, ThrowsMessage<TickError>(HasSubstr(words)));
    };
  };
  const Transform stretched{.scale = {1, 3, 1}};
  expect_refusal({}, {.motion = Motion::fixed}, "whose body moves")(Transform{}, Body{});
  expect_refusal({.rotation = tilt}, {.motion = Motion::fixed}, "shears it")(stretched);
  expect_refusal({}, {}, "moves under an ancestor with an uneven scale")(stretched);
}

TEST(Courtyard, KnocksTheTopCrateOffAndSavesWhatIsLeft) {
  const Game game = physics_game();
  const Scene scene = Scene::load(game, ORRERY_SOURCE_DIR "/examples/scenes/courtyard.json");
  EXPECT_THAT(scene.warnings(), testing::IsEmpty());
  World world{game};
  scene.spawn(world);
  run(world, 300);
  Entity top;
  world.each([&](Entity entity, const SceneId& id) { top = id.text == "Crates/top" ? entity : top; });
  EXPECT_LT(world_matrix(world, top)[3].y, 1.5F);
  World reloaded{game};
  Scene::parse(game, Scene::of(world, {scene}).to_json()).spawn(reloaded);
  EXPECT_EQ(to_text(compare(world, reloaded)), "");
  EXPECT_NO_THROW(run(reloaded, 2));
}

TEST(Playground, ItsWalkerReachesTheTopAndItsChainHolds) {
  const Game game = physics_game();
  World world{game};
  Scene::load(game, ORRERY_SOURCE_DIR "/examples/scenes/playground.json").spawn(world);
  run(world, 80);
  EXPECT_NEAR(world.get<Transform>(find_named(world, "Walker")).position.y, 1.2 + 0.9, 0.05);
  EXPECT_THAT(world.get<Transform>(find_named(world, "Ball")).position, is_near({2.6F, 4.05F, 0}, 3.1F));
  EXPECT_EQ(physics_usage(world).joints, 4);
}

TEST(SceneFiles, HoldEveryKindOfComponentAndSimulate) {
  const Game game = physics_game();
  const Scene scene = Scene::parse(game, R"({
    "resources": {"Gravity": {"acceleration": [0, -5, 0]}},
    "entities": [
      {"name": "Ground", "components": {"Transform": {"scale": [40, 1, 40]},
                                        "Body": {"motion": "fixed", "collider": "mesh", "model": "plane"}}},
      {"name": "Hook", "components": {"Transform": {"position": [9, 5, 0]},
                                      "Body": {"motion": "fixed", "collider": "none"}}},
      {"name": "Lamp", "components": {
         "Transform": {"position": [9, 4, 0]}, "Body": {"collider": "none", "linear_damping": 3},
         "Force": {"linear": [0, -10, 0]},
         "Joint": {"kind": "distance", "body": "Lamp", "other": "Hook", "min": 0, "max": 2}},
       "children": [{"components": {"Transform": {}, "BodyPart": {"collider": "sphere"}}}]},
      {"name": "Goal", "components": {"Transform": {"position": [2, 1, 0]},
                                      "Body": {"motion": "fixed", "sensor": true}}},
      {"name": "Hero", "components": {"Transform": {"position": [0, 0.9, 0]}, "Character": {"walk": [1, 0, 0]}}}
    ]})");
  EXPECT_THAT(scene.warnings(), IsEmpty());
  World world{game};
  scene.spawn(world);
  run(world, 120);
  EXPECT_NEAR(world.get<Transform>(find_named(world, "Lamp")).position.y, 3, slop);
  EXPECT_THAT(world.get<Touching>(find_named(world, "Goal")).entities,
              ElementsAre(find_named(world, "Hero")));

  const std::string saved = Scene::of(world, {scene}).to_json();
  for (const char* derived : {"Touching", "Footing", "BodyAssembly", "BodyLink", "SolverSummary"})
    EXPECT_THAT(saved, testing::Not(HasSubstr(derived)));
  World reloaded{game};
  Scene::parse(game, saved).spawn(reloaded);
  EXPECT_EQ(to_text(compare(world, reloaded)), "");
}

}  // namespace
}  // namespace orrery::test
