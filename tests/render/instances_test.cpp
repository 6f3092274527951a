#include <glm/packing.hpp>
#include <orrery/render/wgpu.hpp>
#include <orrery/scene/hierarchy.hpp>
#include <orrery/scene/transforms.hpp>
#include <random>
#include <set>

#include "render/wgsl_struct.hpp"
#include "stage.hpp"

namespace game_of_its_own {
struct Velocity {
  double speed = 3;
};
}  // namespace game_of_its_own

namespace orrery::test {
namespace {

using testing::Optional;

struct Marked {};

// `wgsl_struct` asserts this of every record, so one that WGSL would lay out otherwise fails the build.
struct Misaligned {
  glm::vec3 first;
  glm::vec3 second;
};
struct ShortOfItsStride {
  glm::vec4 first;
  float second;
};
static_assert(render::has_wgsl_layout<Instance>());
static_assert(!render::has_wgsl_layout<Misaligned>() && !render::has_wgsl_layout<ShortOfItsStride>());

const ComputePass rise{"rise", "fn update(i: u32) { instances[i].position.y += 1.0; }"};

class Instances : public ViewStage {
 public:
  /// Holds the GPU's records against what the world says now.
  void expect_rebuild(WorldId of, const World& truth) {
    const std::map<Entity, Instance> held = records_of(of);
    ASSERT_EQ(held.size(), truth.count(game.query<With<Transform, Drawn>>()));
    std::set<std::uint32_t> slots;
    std::map<std::uint32_t, AssetId> models;
    std::map<AssetId, std::uint32_t> looks;
    for (const auto& [entity, record] : held) {
      const auto& drawn = truth.get<Drawn>(entity);
      const Velocity velocity = truth.has<Velocity>(entity) ? truth.get<Velocity>(entity) : Velocity{};
      const glm::mat3 shape{
          record.scale.x, 0, 0, record.shear.x, record.scale.y, 0, record.shear.y, record.shear.z,
          record.scale.z};
      const glm::mat3 axes = glm::mat3_cast(record.rotation) * shape;
      const glm::mat4x3 expected = world_matrix(truth, entity);
      for (int axis = 0; axis < 3; ++axis)
        ASSERT_LE(glm::distance(axes[axis], expected[axis]), 1e-4F * glm::length(expected[axis]));
      ASSERT_EQ(record.position, expected[3]);
      ASSERT_EQ(record.velocity, velocity.linear);
      ASSERT_EQ(record.angular_velocity, velocity.angular);
      ASSERT_EQ(record.tint(), drawn.tint);
      ASSERT_EQ(record.flags, instance_flags::casts_shadow | (drawn.hidden ? instance_flags::hidden : 0));
      ASSERT_EQ(models.try_emplace(record.look, drawn.model).first->second, drawn.model);
      ASSERT_EQ(looks.try_emplace(drawn.model, record.look).first->second, record.look);
      ASSERT_TRUE(slots.insert(record.slot).second);
    }
  }
};

class Editor {
 public:
  explicit Editor(unsigned seed) : random_{seed} {}

  void edit(World& world) {
    Entity& entity = entities_[below(entities_.size())];
    const std::array models{shapes::box, shapes::cylinder, shapes::plane, shapes::quad};
    const Drawn drawn{models[below(4)], below(2) == 0 ? red : blue, {}, below(9) == 0};
    const Transform transform{vector(), glm::normalize(glm::quat{vector()}), vector()};
    if (!world.alive(entity)) {
      entity = world.spawn(transform, drawn);
      return;
    }
    const Entity other = entities_[below(entities_.size())];
    const bool may_adopt =
        world.alive(other) && other != entity && !world.has<Parent>(other) && !world.has<Children>(entity);
    const std::array<std::function<void()>, 11> edits{
        [&] { world.despawn(entity); },
        [&] { world.remove<Drawn>(entity); },
        [&] { world.remove<Transform>(entity); },
        [&] { world.remove<Velocity>(entity); },
        [&] { world.remove<Parent>(entity); },
        [&] { world.set(entity, Marked{}); },
        [&] { world.set(entity, Velocity{vector(), vector()}); },
        [&] { world.set(entity, drawn); },
        [&] { world.set(entity, transform); },
        [&] { world.set(entity, transform), world.set(entity, drawn); },
        [&] { may_adopt ? set_parent(world, entity, other) : void(); }};
    edits[below(edits.size())]();
  }

  void thin_out(World& world) {
    for (const Entity entity : entities_) {
      if (world.alive(entity) && below(10) != 0) world.despawn(entity);
    }
  }

 private:
  std::size_t below(std::size_t end) { return random_() % end; }
  float number() { return (static_cast<float>(below(8)) - 3.5F) / 2; }
  glm::vec3 vector() { return {number(), number(), number()}; }

  std::mt19937 random_;
  std::vector<Entity> entities_ = std::vector<Entity>(1300);
};

TEST_F(Instances, AfterRandomEditsTheGpuHoldsWhatARebuildWould) {
  Editor editor{28};
  std::map<Entity, Instance> before;
  for (int frame = 0; frame < 500; ++frame) {
    const Snapshot start = world.light_snapshot();
    if (frame % 100 == 99) editor.thin_out(world);
    for (int edit = frame % 100 == 2 ? -2500 : 0; edit < 40; ++edit) editor.edit(world);
    update_hierarchy(world, start);
    sync();
    ASSERT_NO_FATAL_FAILURE(expect_rebuild(id, world)) << frame;
    std::map<Entity, Instance> now = records();
    for (const auto& [entity, record] : now) {
      ASSERT_EQ(record.slot, before.contains(entity) ? before[entity].slot : record.slot) << frame;
    }
    before = std::move(now);
  }
}

TEST_F(Instances, WorldsThatGrowShrinkComeAndGoKeepTheirOwnRecords) {
  struct Played {
    World world;
    WorldId id;
    Editor editor;
  };
  std::vector<Played> all;
  std::mt19937 random{3};
  for (unsigned frame = 0; frame < 120; ++frame) {
    if (all.size() < 7) all.push_back({new_world(), renderer.add_world(), Editor{frame}});
    for (Played& played : all) {
      if (random() % 25 == 0) played.editor.thin_out(played.world);
      for (auto edits = random() % 3 * (random() % 60); edits > 0; --edits) played.editor.edit(played.world);
      update_hierarchy(played.world);
      renderer.update(played.id, played.world.light_snapshot());
    }
    if (frame % 9 == 8) {
      const auto leaving = all.begin() + static_cast<std::ptrdiff_t>(random() % all.size());
      renderer.remove(leaving->id);
      all.erase(leaving);
    }
    renderer.sync();
    for (const Played& played : all)
      ASSERT_NO_FATAL_FAILURE(expect_rebuild(played.id, played.world)) << frame;
  }
}

TEST_F(Instances, AnEntityKeepsItsSlotThroughArchetypesAndAFreedOneIsUsedAgain) {
  const std::vector<Entity> boxes = world.spawn_many(5, Transform{}, Drawn{});
  const Entity undrawn = world.spawn(Transform{});
  renderer.update(id, world.light_snapshot());
  EXPECT_THAT(renderer.slot(id, boxes[3]), Optional(3));
  EXPECT_EQ(renderer.slot(id, undrawn), std::nullopt);

  world.set(boxes[3], Marked{});
  world.set(boxes[3], Drawn{shapes::sphere});
  world.despawn(boxes[1]);
  const Entity newcomer = world.spawn(Transform{}, Drawn{});
  sync();
  EXPECT_THAT(renderer.slot(id, boxes[3]), Optional(3));
  EXPECT_THAT(renderer.slot(id, newcomer), Optional(1));
  EXPECT_EQ(renderer.slot(id, boxes[1]), std::nullopt);
  EXPECT_EQ(renderer.read_back(id).records().size(), 5);
  EXPECT_EQ(renderer.read_back(id).entities()[1], newcomer);
  EXPECT_THROW(renderer.slot(id, new_world().spawn(Transform{}, Drawn{})), Error);
}

TEST_F(Instances, GrowingAndCompactingKeepSlotsAndWhatAPassWrote) {
  const std::vector<Entity> boxes = world.spawn_many(3000, Transform{}, Drawn{}, GpuOwned{});
  const PassId pass = renderer.add_pass(id, rise);
  sync();
  renderer.remove(pass);
  const std::size_t small = renderer.stats().capacity;

  const std::vector<Entity> crowd = world.spawn_many(50'000, Transform{}, Drawn{});
  sync();
  EXPECT_GT(renderer.stats().capacity, 10 * small);
  std::map<Entity, Instance> held = records();
  for (const Entity box : boxes) ASSERT_EQ(held.at(box).position.y, 1);

  world.despawn_many(crowd);
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    if (i % 30 != 29) world.despawn(boxes[i]);
  }
  sync();
  EXPECT_LT(renderer.stats().capacity, 200);
  EXPECT_LE(renderer.stats().bytes_uploaded, 100 * 8);
  EXPECT_EQ(renderer.read_back(id).records().size(), 100);
  held = records();
  for (std::uint32_t i = 29; i < boxes.size(); i += 30) {
    ASSERT_EQ(held.at(boxes[i]).position.y, 1);
    ASSERT_EQ(held.at(boxes[i]).slot, i);
    ASSERT_THAT(renderer.slot(id, boxes[i]), Optional(i));
  }
  const Entity newcomer = world.spawn(Transform{}, Drawn{});
  sync();
  EXPECT_THAT(renderer.slot(id, newcomer), Optional(0));
}

TEST_F(Instances, ASmallWorldThatGrowsLeavesALargeOneWhereItIs) {
  World large = new_world();
  large.spawn_many(5000, Transform{}, Drawn{});
  const WorldId large_id = renderer.add_world(large.light_snapshot());
  renderer.sync();
  const WgpuHandles before = wgpu_handles(renderer, large_id);
  for (int count = 0; count < 100; ++count) {
    world.spawn(at({count, 0, 0}), Drawn{});
    sync();
  }
  EXPECT_EQ(wgpu_handles(renderer, large_id).instances, before.instances);
  EXPECT_EQ(wgpu_handles(renderer, large_id).offset, before.offset);
  expect_rebuild(id, world);
}

TEST_F(Instances, CountsAreRightAtEverySizeWithFramesInFlight) {
  renderer.add_pass(
      id, {"count", "fn update(i: u32) { instances[i].velocity.x = f32(arrayLength(&instances)); }"});
  edit_view([](View& options) { options.shadows = false; });
  std::vector<Entity> quads;
  std::vector<std::pair<std::size_t, Readback>> copies;
  const auto resize = [&](std::size_t count) {
    while (quads.size() < count)
      quads.push_back(world.spawn(at({0, 0, 0}, glm::vec3{1e-3F}), Drawn{shapes::quad}));
    for (; quads.size() > count; quads.pop_back()) world.despawn(quads.back());
    renderer.update(id, world.light_snapshot());
    renderer.frame();
  };
  const std::array<std::size_t, 15> counts{0, 1, 63, 64, 65, 256, 257, 100'000, 257, 256, 65, 64, 63, 1, 0};
  for (const std::size_t count : counts) {
    resize(count);
    copies.emplace_back(count, renderer.read_back(id));
  }
  for (const auto& [count, copy] : copies) {
    const auto is_reached = [size = static_cast<float>(copy.records().size())](const Instance& record) {
      return record.look != no_look && record.velocity.x == size;
    };
    EXPECT_EQ(std::ranges::count_if(copy.records(), is_reached), count);
  }
  for (const std::size_t count : counts) {
    resize(count);
    EXPECT_EQ(renderer.count_visible(), count);
  }
}

TEST_F(Instances, AShaderSeesEveryFieldWhereCppPutIt) {
  // Each field is written to another, so that one that is read or written amiss shows.
  const std::string echo = R"(
    fn update(i: u32) {
      let it = instances[i];
      instances[i] = Instance(it.scale, it.flags, it.rotation.wxyz, it.velocity, it.look, it.angular_velocity,
                              it.slot, it.shear, it.tint_ba, it.position, it.tint_rg);
    })";
  const Entity parent = world.spawn(at({0, 0, 0}, {1, 2, 3}));
  for (std::uint16_t i = 0; i < 100; ++i) {
    const glm::vec4 first = glm::vec4{1, 2, 3, 4} + 4.0F * static_cast<float>(i);
    world.spawn(Transform{first, glm::quat{glm::vec3{first}}, first / 7.0F}, Parent{parent},
                Velocity{first + 1000.0F, first + 2000.0F}, Drawn{.tint = first}, GpuOwned{.tag = i});
  }
  update_hierarchy(world);
  sync();
  const std::map<Entity, Instance> sent = records();
  renderer.add_pass(id, {"echo", echo});
  sync();
  ASSERT_EQ(sent.size(), 100);
  for (const auto& [entity, echoed] : records()) {
    const Instance& it = sent.at(entity);
    EXPECT_EQ(it.velocity, world.get<Velocity>(entity).linear);
    EXPECT_EQ(it.tint(), world.get<Drawn>(entity).tint);
    EXPECT_EQ(it.flags >> instance_flags::tag_shift, world.get<GpuOwned>(entity).tag);
    EXPECT_NE(it.shear, glm::vec3{0});
    const glm::quat turned = glm::quat::wxyz(it.rotation.z, it.rotation.w, it.rotation.x, it.rotation.y);
    const Instance expected{it.scale,
                            it.flags,
                            turned,
                            it.velocity,
                            it.look,  //
                            it.angular_velocity,
                            it.slot,
                            it.shear,
                            it.tint_ba,
                            it.position,
                            it.tint_rg};
    EXPECT_EQ(to_json(echoed), to_json(expected));
  }
}

TEST_F(Instances, NoChangeUploadsMoreThanAQuarterBeyondItsRecords) {
  const Entity parent = world.spawn(at({0, 0, 0}, {1, 2, 3}));
  std::vector<Entity> boxes = world.spawn_many(400, Transform{}, Drawn{}, Velocity{});
  sync();
  for (std::size_t i = 0; i < boxes.size(); i += 4) {
    world.set(boxes[i], Transform{.rotation = glm::quat{glm::vec3{1, 2, 3}}});
    world.set(boxes[i], Parent{parent});
    world.set(boxes[i], Velocity{{1, 2, 3}});
    world.set(boxes[i], Drawn{.tint = red});
  }
  update_hierarchy(world);
  sync();
  EXPECT_LE(renderer.stats().bytes_uploaded, 100 * sizeof(Instance) * 5 / 4);
  expect_rebuild(id, world);
}

TEST_F(Instances, AGameMayHaveAVelocityOfItsOwn) {
  const Entity box = world.spawn(Transform{}, Drawn{});
  sync();
  world.set(box, game_of_its_own::Velocity{});
  world.set(box, at({1, 0, 0}));
  sync();
  EXPECT_EQ(records().at(box).position.x, 1);
  EXPECT_EQ(records().at(box).velocity, glm::vec3{0});
}

TEST_F(Instances, BoundsFollowTheModelTheScaleAndTheParent) {
  std::vector<Part> parts = assets->model(shapes::box)->parts;
  parts[0].transform[3] = {-20, 0, 0, 1};
  const Entity box = world.spawn(at({20, 0, 0}), Drawn{shapes::box, red});
  const Entity parent = world.spawn(at({-20, 0, 0}));
  const auto is_seen = [&] {
    update_hierarchy(world);
    const bool is_red = hue(seen_at(show(), 0, 0)) == "red";
    EXPECT_EQ(renderer.count_visible(), is_red ? 1 : 0);
    return is_red;
  };
  EXPECT_FALSE(is_seen());
  world.set(box, Drawn{assets->add(parts), red});
  EXPECT_TRUE(is_seen());
  world.set(box, at({20, 0, 0}, {-1, 1, 1}));
  EXPECT_FALSE(is_seen());
  world.set(box, Drawn{shapes::box, red});
  world.set(box, at({20, 0, 0}, {50, 1, 1}));
  EXPECT_TRUE(is_seen());
  world.set(box, at({20, 0, 0}));
  set_parent(world, box, parent);
  EXPECT_TRUE(is_seen());
  world.set(parent, at({-20, 0, 0}, {2, 1, 1}));
  EXPECT_FALSE(is_seen());
}

}  // namespace
}  // namespace orrery::test
