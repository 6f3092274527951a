#include <orrery/host/transfer.hpp>

#include "physics/busy.hpp"
#include "physics/stage.hpp"

namespace orrery::test {
namespace {

using Queries = Stage;

std::vector<Entity> bodies_of(const std::vector<SpaceHit>& hits) {
  std::vector<Entity> bodies(hits.size());
  std::ranges::transform(hits, bodies.begin(), &SpaceHit::body);
  return bodies;
}

TEST_F(Queries, RaysHitEveryKindOfCollider) {
  const AssetId valley = add_valley(game);
  const std::pair<Body, float> tops[] = {
      {{}, 0.5F},
      {{.collider = Collider::sphere, .size = glm::vec3{2}}, std::sqrt(0.96F)},
      {{.collider = Collider::capsule, .size = {2, 4, 2}}, 1 + std::sqrt(0.96F)},
      {{.collider = Collider::hull, .model = valley}, 1.0F},
      {{.motion = Motion::fixed, .collider = Collider::mesh, .model = valley}, 0.1F},
  };
  for (const auto& [body, top] : tops) {
    const Handle entity = add_body(world, {0, 5, 0}, body);
    const SpaceHit hit = Space{world}.cast_ray({0.2F, 10, 0}, {0, -7, 0}).value();
    EXPECT_EQ(hit.body, entity);
    EXPECT_NEAR(hit.distance, 5 - top, 1e-3);
    EXPECT_THAT(hit.point, is_near({0.2F, 5 + top, 0}, 1e-3F));
    EXPECT_GT(hit.normal.y, 0.85);
    EXPECT_LT(Space{world}.cast_ray({0.2F, 1, 0}, -down).value().normal.y, -0.85);
    world.despawn(entity);
  }
}

TEST_F(Queries, ComeByDistanceThenIdAndKeepToTheirSearch) {
  const Handle far = add_body(world, {9, 5, 0}, {.layers = 2});
  const Handle near = add_body(world, {3, 5, 0});
  const Handle twin = add_body(world, {3, 5, 0});
  const Handle sensor = add_body(world, {6, 5, 0}, {.sensor = true});
  const Space space{world};
  const auto along = [&](const Search& search) {
    return bodies_of(space.cast_ray_all({0, 5, 0}, east, search));
  };
  EXPECT_THAT(along({}), ElementsAre(near, twin, far));
  EXPECT_THAT(along({.reach = 8.4F, .sensors = true}), ElementsAre(near, twin, sensor));
  EXPECT_THAT(along({.layers = 2}), ElementsAre(far));
  EXPECT_THAT(along({.ignore = near}), ElementsAre(twin, far));
  EXPECT_EQ(space.cast_ray({0, 5, 0}, east).value().body, near);
  EXPECT_FALSE(space.cast_ray({0, 5, 0}, -east));
  EXPECT_EQ(space.cast_ray({9, 5, 0}, east).value(), (SpaceHit{far, far, 0, {9, 5, 0}, -east}));
}

TEST_F(Queries, ShapeCastsStopWhereTheShapeFirstTouches) {
  const Handle post = add_block(world, {5, 5, 0.7F}, {1, 1, 1});
  const Handle wall = add_block(world, {9, 5, 0}, {1, 8, 8});
  const Space space{world};
  EXPECT_EQ(space.cast_ray({0, 5, 0}, east).value().body, wall);
  const Probe cube{.collider = Collider::box, .pose = {{0, 5, 0}}};
  const SpaceHit hit = space.cast_shape(cube, east).value();
  EXPECT_NEAR(hit.distance, 4, 1e-3);
  EXPECT_NEAR(hit.point.x, 4.5, 1e-3);
  EXPECT_THAT(hit.normal, is_near(-east, 1e-2F));
  EXPECT_THAT(bodies_of(space.cast_shape_all(cube, east)), ElementsAre(post, wall));
  EXPECT_FALSE(space.cast_shape(cube, east, {.reach = 3.9F}));

  const Probe lying{Collider::capsule, {{0, 5, 0}, about_z(90), {1, 3, 1}}};
  EXPECT_NEAR(space.cast_shape(lying, down).value().distance, 4.5, 1e-3);
  const Probe drum{Collider::hull, {.position = {0, 5, 0}, .scale = {1, 3, 1}}, shapes::cylinder};
  EXPECT_NEAR(space.cast_shape(drum, down).value().distance, 3.5, 1e-2);
  EXPECT_EQ(space.cast_shape({.pose = {{9, 5, 0}}}, east).value().distance, 0);
}

TEST_F(Queries, OverlapsListEachBodyOnceById) {
  const Handle compound = add_body(world, {1, 5, 0});
  world.spawn(BodyPart{}, Transform{{0, 1, 0}}, Parent{compound});
  const Handle hero = world.spawn(Character{}, Transform{{-1, 5, 0}});
  add_body(world, {2.3F, 7.3F, 0});  // Inside the probe's bounds, but outside the probe.
  const Probe ball{.pose = {.position = {0, 5, 0}, .scale = glm::vec3{4}}};
  EXPECT_THAT(Space{world}.overlap(ball), ElementsAre(compound, hero));
  EXPECT_THAT(Space{world}.overlap(ball, {.ignore = compound}), ElementsAre(hero));
}

TEST(DeletedWalls, StopNeitherRaysNorBallsAtFourHertzOrWhenPaused) {
  const Game game = physics_game({.step_rate = 4});
  World elsewhere{game};
  for (int way = 0; way < 6; ++way) {
    World world{game, {.tick_rate = 4}};
    world.set_resource(Gravity{{0, 0, 0}});
    const Handle group = world.spawn(Name{"Room"});
    const Handle wall = add_block(world, {5, 0, 0}, {2, 9, 9});
    set_parent(world, wall, group);
    const Handle ball = add_body(world, {0, 0, 0}, {.collider = Collider::sphere});
    run(world, 3);
    ASSERT_EQ(Space{world}.cast_ray({1, 0, 0}, east).value().body, wall);

    const bool paused = way >= 3;
    world.enable("physics", !paused);
    if (way % 3 == 0) world.despawn(wall);
    if (way % 3 == 1) world.despawn(group);
    if (way % 3 == 2) transfer(std::array{wall}, world, elsewhere);
    EXPECT_FALSE(Space{world}.cast_ray({1, 0, 0}, east)) << way;
    run(world, 3);
    world.enable("physics", true);
    world.set(ball, Velocity{{3, 0, 0}});
    run(world, 12);
    EXPECT_GT(world.get<Transform>(ball).position.x, 8) << way;
    EXPECT_EQ(physics_usage(world).bodies, world.count(game.query<With<Body>>()));
  }
  EXPECT_EQ(Space{elsewhere}.cast_ray_all({1, 0, 0}, east).size(), 2);
}

TEST_F(Queries, SeeTheirOwnMomentWhateverHappensLater) {
  const Handle box = add_body(world, {0, 5, 0});
  const Space before{world};
  const Snapshot snapshot = world.light_snapshot();
  move(box, {9, 5, 0});
  EXPECT_EQ(Space{world}.cast_ray({0, 9, 0}, down).value().body, floor);
  world.each([&](Transform& transform) {
    transform.position.y = 7;
    EXPECT_EQ(before.cast_ray({0, 9, 0}, down).value().body, box);
  });
  EXPECT_EQ(Space{snapshot}.cast_ray({0, 9, 0}, down).value().body, box);
  world.restore(snapshot);
  EXPECT_EQ(Space{world}.cast_ray({0, 9, 0}, down).value().body, box);
}

TEST_F(Queries, InASystemSeeTheStartOfTheTickOrWhatPhysicsLeft) {
  struct Tops {
    std::vector<float> heights;
  };
  const auto look = [](const World& seen, Resource<Tops> tops) {
    tops->heights.push_back(Space{seen}.cast_ray({0, 99, 0}, down).value().point.y);
  };
  Game looking = physics_game();
  looking.stage_after("late", "physics");
  looking.system("lift", [](Transform& transform) { transform.position.y += 10; });
  looking.system("early", look);
  looking.system("late", look).in("late");
  world = World{looking};
  world.set_resource(Tops{});
  add_body(world, {0, 0, 0}, {.motion = Motion::fixed});
  run(world, 2);
  EXPECT_THAT(world.resource<Tops>().heights,
              testing::Pointwise(testing::FloatNear(1e-3F), {0.5F, 10.5F, 10.5F, 20.5F}));
}

TEST(FollowedSpaces, AgreeWithFreshOnesAndChangeNothing) {
  const Game game = busy_game();
  World asked = busy_world(game, 11);
  asked.despawn_all(game.query<With<Radar>>());
  World alone = asked.fork();
  Random random{11};
  const auto anywhere = [&] {
    return glm::vec3{random.uniform(-6, 6), random.uniform(0, 3), random.uniform(-6, 6)};
  };
  std::size_t hits = 0;
  for (int tick = 0; tick < 260; ++tick) {
    run_busy(asked, 1);
    run_busy(alone, 1);
    const Space followed{asked};
    const Space fresh{asked.fork()};
    const Probe probe{Collider::box, {anywhere(), about_z(30)}};
    const glm::vec3 direction = anywhere() - probe.pose.position;
    const std::vector<SpaceHit> all = followed.cast_shape_all(probe, direction);
    ASSERT_EQ(all, fresh.cast_shape_all(probe, direction)) << tick;
    ASSERT_EQ(followed.cast_shape(probe, direction), all.empty() ? std::nullopt : std::optional{all[0]});
    ASSERT_EQ(followed.cast_ray(probe.pose.position, direction),
              fresh.cast_ray(probe.pose.position, direction));
    const Probe everything{.pose = {.scale = glm::vec3{60}}};
    ASSERT_EQ(followed.overlap(everything, {.sensors = true}), fresh.overlap(everything, {.sensors = true}));
    hits += all.size();
  }
  EXPECT_GT(hits, 500);
  EXPECT_EQ(asked.hash(), alone.hash());
}

}  // namespace
}  // namespace orrery::test
