#include <orrery/scene/hierarchy.hpp>
#include <orrery/scene/transforms.hpp>

#include "core/fixture.hpp"

namespace {

const glm::quat quarter_turn = glm::angleAxis(glm::radians(90.0F), glm::vec3{0, 1, 0});

bool near(const glm::mat4x3& left, const glm::mat4x3& right) {
  for (int column = 0; column < 4; ++column) {
    if (!(glm::distance(left[column], right[column]) < 1e-4F)) return false;
  }
  return true;
}

class Hierarchy : public testing::Test {
 public:
  static Game make_game() {
    Game game;
    add_hierarchy(game);
    return game;
  }
  std::vector<Entity> children(Handle parent) const {
    return world.has<Children>(parent) ? world.get<Children>(parent).entities : std::vector<Entity>{};
  }
  Handle add(Handle parent, Transform transform = {.position = {1, 0, 0}}) {
    const Handle child = world.spawn(transform);
    set_parent(world, child, parent);
    return child;
  }

  World world{make_game()};
  Handle root = world.spawn(Transform{{0, 5, 0}, quarter_turn, glm::vec3{2}});
};

TEST_F(Hierarchy, DeletesAParentWithItsChildrenButNotOneThatWasDetached) {
  for (const bool plainly : {false, true}) {
    const Handle parent = add(root);
    const Handle a = add(parent);
    const Handle b = add(parent, {{0, 0, 3}, quarter_turn});
    world.step();
    const glm::mat4x3 pose = world.get<WorldTransform>(b).matrix;
    EXPECT_LT(glm::distance(pose[3], {6, 5, -2}), 1e-5F);

    detach(world, b);
    plainly ? world.despawn(parent) : despawn_tree(world, parent);
    if (plainly) world.step();
    EXPECT_FALSE(world.alive(parent) || world.alive(a));
    EXPECT_FALSE(world.has<Children>(root));
    EXPECT_TRUE(near(to_matrix(world.get<Transform>(b)), pose));
  }
}

TEST_F(Hierarchy, MovesAndDeletesAChainAHundredThousandDeep) {
  Handle last = world.spawn(Transform{});
  const Handle top = last;
  for (int depth = 0; depth < 100'000; ++depth) last = add(last);
  world.step();
  EXPECT_EQ(world.get<WorldTransform>(last).matrix[3].x, 100'000);
  EXPECT_TRUE(fails([&] { set_parent(world, top, last); }, Code::invalid_argument, {"its own ancestor"}));
  World other = world.fork();
  despawn_tree(world, top);
  EXPECT_EQ(world.size(), 1);
  other.despawn(top);
  other.step();
  EXPECT_EQ(other.size(), 1);
}

TEST_F(Hierarchy, RefusesACircleHoweverItIsMade) {
  const Handle child = world.spawn(Parent{root});
  const std::uint64_t hash = world.hash();
  EXPECT_TRUE(fails([&] { set_parent(world, root, root); }, Code::invalid_argument));
  EXPECT_TRUE(fails([&] { set_parent(world, root, child); }, Code::invalid_argument));
  EXPECT_EQ(world.hash(), hash);
  world.set(root, Parent{child});
  EXPECT_TRUE(fails([&] { world.step(); }, Code::tick_failed, {"its own ancestor"}));
  EXPECT_TRUE(fails([&] { world_matrix(world, child); }, Code::invalid_argument));
  world.remove<Parent>(root);
  world.step();
  EXPECT_THAT(children(root), ElementsAre(child));
}

TEST_F(Hierarchy, RewritesOnlyWhatIsUnderAChange) {
  const Handle moving = add(root);
  const Handle carried = add(moving);
  add(add(root));
  world.step();
  const Snapshot before = world.snapshot();
  world.step();
  EXPECT_THAT(diff(before, world.snapshot()).changed_components(), IsEmpty());

  world.set(moving, Transform{});
  world.step();
  std::vector<Entity> changed;
  diff(before, world.snapshot()).each<WorldTransform>([&](Entity entity, auto*, auto*) {
    changed.push_back(entity);
  });
  EXPECT_THAT(changed, UnorderedElementsAre(moving, carried));
}

TEST_F(Hierarchy, AgreesWithItsParentsAfterAnyEdits) {
  Random random{7};
  const auto below = [&](std::size_t count) { return random.bits() % count; };
  const auto pose = [&] { return Transform{{static_cast<float>(below(3)), 1, 0}, quarter_turn}; };
  Snapshot updated;
  for (int round = 0; round < 600; ++round) {
    for (int edit = 0; edit < 12; ++edit) {
      if (world.size() < 30) world.spawn(pose());
      const std::vector<Entity> all = everyone(world);
      const Entity one = all[below(all.size())];
      const Entity other = all[below(all.size())];
      const bool may_adopt = std::ranges::count(with_descendants(world, {&one, 1}), other) == 0;
      switch (below(14)) {
        case 0:
          world.despawn(one);
          break;
        case 1:
          despawn_tree(world, one);
          break;
        case 2:
          detach(world, one, Keep::transform);
          break;
        case 3:
          world.remove<Parent>(one);
          break;
        case 4:
          world.remove<Transform>(one);
          break;
        case 5:
          world.remove<Children>(one);
          break;
        case 6:
          world.set(one, Children{{other, one, other}});
          break;
        case 7:
          world.set(one, WorldTransform{});
          break;
        case 8:
          world.spawn(pose(), Parent{other});
          break;
        case 9:
          copy({Handle{one}}, world, world);
          break;
        case 10:
          if (may_adopt) world.set(one, Parent{other});
          break;
        case 11:
          if (may_adopt) set_parent(world, one, other);
          break;
        default:
          world.set(one, pose());
      }
    }
    below(3) == 0 ? update_hierarchy(world, updated) : world.step();
    updated = world.light_snapshot();

    std::map<Entity, std::vector<Entity>> expected;
    world.each([&](Entity child, const Parent& parent) { expected[parent.entity].push_back(child); });
    for (auto& [parent, list] : expected) {
      ASSERT_TRUE(world.alive(parent)) << round;
      std::ranges::sort(list);
    }
    for (const Entity entity : everyone(world)) {
      ASSERT_EQ(children(entity), expected[entity]) << round;
      const auto* placed = world.try_get<WorldTransform>(entity);
      ASSERT_EQ(placed != nullptr, world.has<Parent>(entity) && world.has<Transform>(entity)) << round;
      ASSERT_TRUE(!placed || placed->matrix == world_matrix(world, entity)) << round;
    }
  }
}

TEST_F(Hierarchy, CopiesTreesToAnotherWorldWithTheirWorldPose) {
  const Entity arm = add(root);
  const Entity hand = world.spawn(Transform{.position = {0, 1, 0}}, Parent{arm});
  World other{make_game()};
  const std::vector<Handle> copies = copy_trees({&arm, 1}, world, other);
  ASSERT_EQ(copies.size(), 2);
  EXPECT_FALSE(other.has<Parent>(copies[0]));
  EXPECT_THAT(other.get<Children>(copies[0]).entities, ElementsAre(copies[1]));
  EXPECT_TRUE(near(other.get<WorldTransform>(copies[1]).matrix, world_matrix(world, hand)));

  const Entity twin = copy_trees({&arm, 1}, world, world)[0];
  EXPECT_THAT(children(root), ElementsAre(arm, twin));
}

TEST_F(Hierarchy, KeepsAWorldPoseUnderAMirroredParentButNotAFlatOne) {
  const Handle child = add(root, {{1, 2, 3}, quarter_turn, {1, 2, 3}});
  const glm::mat4x3 pose = world_matrix(world, child);
  set_parent(world, child, world.spawn(Transform{{4, 0, 0}, quarter_turn, {3, -3, 3}}), Keep::world_pose);
  EXPECT_TRUE(near(world_matrix(world, child), pose));
  const Handle flat = world.spawn(Transform{.scale = {1, 0, 1}});
  EXPECT_TRUE(
      fails([&] { set_parent(world, child, flat, Keep::world_pose); }, Code::invalid_argument, {"zero"}));
  for (const glm::vec3 scale : {glm::vec3{0, 2, 3}, glm::vec3{1, 0, 3}, glm::vec3{0, 0, 3}, glm::vec3{0}}) {
    const glm::mat4x3 matrix = to_matrix({{}, quarter_turn, scale});
    EXPECT_TRUE(near(to_matrix(to_transform(matrix)), matrix));
  }
}

TEST_F(Hierarchy, FindsEntitiesByTheirNames) {
  const Handle lamp = world.spawn(Name{"Lamp"}, Parent{root});
  const Handle spare = world.spawn(Name{"Bulb"});
  const Handle bulb = world.spawn(Name{"Bulb"}, Parent{lamp});
  EXPECT_EQ(find_named(world, "Bulb"), spare);
  EXPECT_EQ(find_named(world, "Lamp/Bulb"), bulb);
  EXPECT_EQ(find_named(world, "Bulb", root), bulb);
  EXPECT_FALSE(find_named(world, "LampBulb") || find_named(world, "amp/Bulb"));
  EXPECT_EQ(path_of(world, bulb), "0v1/Lamp/Bulb");
}

TEST_F(Hierarchy, CarriesCamerasAndLights) {
  EXPECT_EQ(active_camera(world).eye, Camera{}.eye);
  world.set_resource(Camera{.eye = {9, 9, 9}});
  world.spawn(Camera{.active = false});
  EXPECT_EQ(active_camera(world).eye, glm::vec3{9});
  world.spawn(Parent{root}, Camera{.eye = {0, 0, 1}}, Light{.direction = {0, 0, 1}});
  EXPECT_LT(glm::distance(active_camera(world).eye, {2, 5, 0}), 1e-5F);
  EXPECT_LT(glm::distance(active_light(world).direction, {2, 0, 0}), 1e-5F);
}

}  // namespace
