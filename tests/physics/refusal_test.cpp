#include "physics/stage.hpp"

namespace orrery::test {
namespace {

class Refusals : public Stage {
 public:
  Refusals() { run(world, 40); }

  /// With these components the crate fails a tick that changes nothing, in a message that names it.
  void expect_refused(const char* cause, const auto&... components) {
    expect_of(crate, "Yard/Crate", cause, components...);
  }

  void expect_of(Handle entity, const std::string& path, const char* cause, const auto&... components) {
    World trial = world.fork();
    (trial.set(entity, components), ...);
    const std::uint64_t hash = trial.hash();
    EXPECT_THAT([&] { trial.step(); },
                ThrowsMessage<Error>(
                    AllOf(HasSubstr("entity " + to_string(entity) + " '" + path + "'"), HasSubstr(cause))));
    EXPECT_EQ(trial.hash(), hash);
    EXPECT_TRUE(Space{trial}.cast_ray({50, 1, 0}, down));
  }

  Handle crate =
      world.spawn(Name{"Crate"}, Parent{world.spawn(Name{"Yard"})}, Body{}, Transform{{0, 0.5F, 0}});
  Handle root = world.spawn(Name{"Root"}, Body{}, Transform{{5, 0.5F, 0}});
};

TEST_F(Refusals, NameABodyWithAPoseOrScaleThatIsUnusable) {
  for (const auto& [entity, path] : {std::pair{crate, "Yard/Crate"}, {root, "Root"}}) {
    expect_of(entity, path, "Transform.position", Transform{.position = {0, not_a_number, 0}});
    expect_of(entity, path, "Transform.position", Transform{.position = {1e30F, 0, 0}});
    expect_of(entity, path, "Transform.rotation", Transform{.rotation = {not_a_number, 0, 0, 0}});
    expect_of(entity, path, "Transform.scale", Transform{.scale = {1, 0, 1}});
    expect_of(entity, path, "Transform.scale", Transform{.scale = {1, not_a_number, 1}});
  }
  expect_of(root, "Root", "Transform.rotation", Transform{.rotation = {0, 0, 0, 0}});
  expect_refused("an ancestor's Transform",
                 Parent{world.spawn(Name{"Yard"}, Transform{{not_a_number, 0, 0}})});
  expect_refused("evenly", Body{.collider = Collider::sphere, .size = {1, 2, 1}});
  expect_refused("capsule", Body{.collider = Collider::capsule, .size = {2, 1, 2}});
  expect_refused("hull", Body{.collider = Collider::hull, .model = shapes::box, .size = glm::vec3{1e-9F}});
}

TEST_F(Refusals, NameTheFieldThatIsOutOfRange) {
  expect_refused("Velocity.angular", Velocity{.angular = {not_a_number, 0, 0}});
  expect_refused("Force.torque", Force{.torque = {0, 1e30F, 0}});
  expect_refused("Body.motion", Body{.motion = static_cast<Motion>(9)});
  expect_refused("Body.collider", Body{.collider = static_cast<Collider>(9)});
  expect_refused("Body.mass", Body{.mass = -1});
  expect_refused("Body.density", Body{.density = 0});
  expect_refused("Body.friction", Body{.friction = not_a_number});
  expect_refused("Body.restitution", Body{.restitution = 2});
  expect_refused("Body.linear_damping", Body{.linear_damping = -1});
  expect_refused("Character.walk", Character{.walk = {not_a_number, 0, 0}});
  expect_refused("Character.max_slope_degrees", Character{.max_slope_degrees = 90});
  expect_refused("must be solid", Character{}, Body{.sensor = true});
  expect_refused("Name two entities", Joint{.body = crate, .other = crate});
  expect_refused("Joint.anchor", Joint{.anchor = {not_a_number, 0, 0}});
  expect_refused("Joint.axis", Joint{.kind = JointKind::hinge, .axis = {0, 0, 0}});
  expect_refused("Joint.min", Joint{.kind = JointKind::hinge, .min = 1});
  expect_refused("Joint.max", Joint{.kind = JointKind::distance, .min = 2, .max = 1});
  const auto strike = [&] { world.step({Value::of(Impulse{crate, {not_a_number, 0, 0}})}); };
  EXPECT_THAT(strike, ThrowsMessage<Error>(AllOf(HasSubstr("Yard/Crate"), HasSubstr("Impulse.linear"))));
  world.set_resource(Gravity{{0, not_a_number, 0}});
  EXPECT_THAT([&] { world.step(); }, ThrowsMessage<Error>(HasSubstr("Gravity.acceleration")));
}

TEST_F(Refusals, NameABodyWhoseMeshIsEmptyMissingOrMisused) {
  const auto mesh = [](const AssetId& model, Motion motion = Motion::fixed) {
    return Body{.motion = motion, .collider = Collider::mesh, .model = model};
  };
  expect_refused("mesh is empty", mesh(add_model(game, {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}})));
  expect_refused("Body.model", mesh({}));
  expect_refused("model", mesh(AssetId{99}));
  expect_refused("no inside", mesh(shapes::box, Motion::dynamic));
  expect_refused("Transform.scale", mesh(shapes::box), Transform{.scale = {1, 0, 1}});
  expect_refused("a millionth", mesh(shapes::box), Transform{.scale = {1, 1e-9F, 1}});
}

TEST_F(Refusals, NameThePartAndNotItsBody) {
  const Handle lid = world.spawn(Name{"Lid"}, Parent{crate}, Transform{}, BodyPart{});
  const auto expect = [&](const char* cause, const auto& component) {
    expect_of(lid, "Yard/Crate/Lid", cause, component);
  };
  expect("Transform.position", Transform{{not_a_number, 0, 0}});
  expect("Transform.scale", Transform{.scale = {0, 1, 1}});
  expect("BodyPart.model", BodyPart{.collider = Collider::hull});
  expect("BodyPart.relative_density", BodyPart{.relative_density = 0});
  world.patch(crate, [](Transform& transform) { transform.scale.x = 3; });
  expect("shears it", Transform{.rotation = about_z(30)});
  expect_refused("Transform.scale", Transform{.scale = {0, 1, 1}});
}

TEST_F(Refusals, NameABodyThatTheSolverLoses) {
  world.spawn(Name{"Speck"}, Body{.size = glm::vec3{1e-4F}, .mass = 1e-6F}, Transform{{0, 9, 0}});
  world.spawn(Joint{.kind = JointKind::hinge,
                    .body = root,
                    .other = find_named(world, "Speck"),
                    .anchor = glm::vec3{1e6F}});
  world.set(root, Velocity{{100, 0, 0}, {40, 0, 0}});
  EXPECT_THAT([&] { run(world, 60); },
              ThrowsMessage<Error>(HasSubstr("' cannot be simulated: the solver lost it")));
  EXPECT_TRUE(std::isfinite(glm::length(place(root) + velocity(root).linear)));
}

TEST_F(Refusals, OfQueriesSayWhatIsWrong) {
  const Space space{world};
  const auto says = [](const char* words) { return ThrowsMessage<Error>(HasSubstr(words)); };
  EXPECT_THAT([&] { space.cast_ray(glm::vec3{not_a_number}, down); }, says("origin"));
  EXPECT_THAT([&] { space.cast_ray(east, glm::vec3{0}); }, says("direction"));
  EXPECT_THAT([&] { space.cast_ray(east, down, {.reach = -1}); }, says("Search.reach"));
  EXPECT_THAT([&] { space.overlap({.collider = Collider::mesh}); }, says("inside"));
  EXPECT_THAT([&] { space.cast_shape({.pose = {.scale = glm::vec3{0}}}, down); }, says("probe"));
  EXPECT_THAT([&] { world.each([&](const Body&) { Space{world}.overlap({}); }); }, says("inside a loop"));
  EXPECT_THAT([] { Space{World{Game{}}}.overlap({}); }, says("add_physics"));
}

TEST_F(Refusals, OfRatesSayWhatIsWrong) {
  EXPECT_THAT([] { physics_game({.step_rate = 0}); }, ThrowsMessage<Error>(HasSubstr("step_rate")));
  Game twice = physics_game();
  EXPECT_THAT([&] { add_physics(twice); }, ThrowsMessage<Error>(HasSubstr("once")));
  world.set_tick_rate(1e-4);
  EXPECT_THAT([&] { world.step(); }, ThrowsMessage<Error>(HasSubstr("Raise the tick rate")));
}

TEST_F(Refusals, OfTooManyBodiesInOnePlaceLeaveTheSolverAsItWas) {
  world.set(root, Velocity{{3, 1, 0}, {0, 2, 2}});
  run(world, 20);
  World untried = world.fork();
  const std::vector<Entity> crowd = world.spawn_many(5000, Body{}, Transform{});
  untried.spawn_many(5000, Body{}, Transform{});
  EXPECT_THAT([&] { world.step(); }, ThrowsMessage<Error>(HasSubstr("Spread them out")));
  for (World* each : {&world, &untried}) {
    each->despawn_many(crowd);
    run(*each, 30);
  }
  EXPECT_EQ(world.hash(), untried.hash());
}

}  // namespace
}  // namespace orrery::test
