#include <glm/ext/matrix_transform.hpp>
#include <orrery/scene/hierarchy.hpp>
#include <orrery/scene/spawn_model.hpp>

#include "stage.hpp"

namespace orrery::test {
namespace {

using Scene = Stage;

constexpr const char* rocket = ORRERY_SOURCE_DIR "/examples/models/rocket.glb";

TEST_F(Scene, AChildIsDrawnWhereItsParentTakesIt) {
  const Handle parent = world.spawn(at({3, 0, 0}));
  const Handle child = world.spawn(at({0, 2, 0}), Parent{parent}, Drawn{shapes::sphere, red});
  const auto expect_at = [&](float x, float y) {
    update_hierarchy(world);
    const Image picture = draw();
    EXPECT_EQ(hue(seen_at(picture, x, y)), "red") << x << ", " << y;
    EXPECT_TRUE(picture == draw_afresh());
  };
  expect_at(3, 2);
  world.set(parent, at({-3, 0, 0}, {1, -1, 1}));
  expect_at(-3, -2);
  world.set(child, at({1, 1, 0}));
  expect_at(-2, -1);
  detach(world, child, Keep::transform);
  expect_at(1, 1);
  world.set(child, at({2, 1, 0}));
  expect_at(2, 1);
  set_parent(world, child, parent);
  expect_at(-1, -1);
}

TEST_F(Scene, AShearedChildLooksAsTheSameShearInAModelDoes) {
  Part part = assets->model(shapes::box)->parts.at(0);
  part.transform = glm::rotate(glm::scale(glm::mat4{1}, {6, 2, 1}), glm::radians(45.0F), {0, 0, 1});
  world.spawn(Transform{}, Drawn{assets->add({part}), red});
  const Image expected = draw();

  world = new_world();
  const Transform turned{.rotation = glm::quat::wxyz(1, 0, 0, std::tan(glm::radians(22.5F)))};
  world.spawn(turned, Parent{world.spawn(at({0, 0, 0}, {6, 2, 1}))}, Drawn{shapes::box, red});
  update_hierarchy(world);
  EXPECT_LE(largest_difference(draw(), expected), 2);
}

TEST_F(Scene, AModelsNodesLookAsTheWholeModelDoes) {
  const AssetId model = assets->load(rocket);
  world.spawn(at({0, -1, 0}, glm::vec3{2}), Drawn{model});
  const Image whole = draw();
  const RenderStats before = renderer.stats();
  world = new_world();
  spawn_model(world, *assets, model, at({0, -1, 0}, glm::vec3{2}));
  EXPECT_LE(largest_difference(draw(), whole), 2);
  EXPECT_EQ(renderer.stats().meshes, before.meshes);
}

TEST_F(Scene, AMaterialOrATextureReplacesTheModelsOwnForOneEntity) {
  const AssetId paint = assets->add_material({.colour = green, .texture = nullptr});
  const AssetId texture = assets->add_texture({1, 1, {0, 0, 255, 255}});
  Part part = assets->model(shapes::box)->parts.at(0);
  part.material = std::make_shared<const Material>(Material{.colour = red, .texture = nullptr});
  const AssetId model = assets->add({part});
  world.spawn(at({-3, 0, 0}), Drawn{.model = model});
  world.spawn(at({0, 0, 0}), Drawn{.model = model, .material = paint});
  const Handle last = world.spawn(at({3, 0, 0}), Drawn{.model = model, .material = texture});
  const Image picture = draw();
  EXPECT_EQ(hue(seen_at(picture, -3.3F, 0)), "red");
  EXPECT_EQ(hue(seen_at(picture, 0, 0)), "green");
  EXPECT_EQ(hue(seen_at(picture, 3.3F, 0)), "blue");
  EXPECT_EQ(renderer.stats().meshes, 1);

  world.set(last, Drawn{.model = model});
  EXPECT_EQ(hue(seen_at(draw(), 3.3F, 0)), "red");
}

TEST_F(Scene, EachWorldHasItsOwnLightAndCamera) {
  world.spawn(at({20, 0, 0}, glm::vec3{3}), Drawn{});
  world.spawn(at({20, 0, 0}), Camera{.eye = {0, 0, 5}});
  World other = world.fork();
  world.set_resource(Light{.direction = {0, 0, -1}, .colour = {1, 0, 0}, .ambient = {0, 0, 0}});
  const Handle lamp = other.spawn(Transform{}, Light{{0, -1, 0}, {0, 1, 0}, {0, 0, 0.6F}});
  const auto hue_of = [&](std::size_t index) {
    const Tile tile = TileGrid{2, 2 * width}.tile(index);
    const Image picture =
        renderer.draw(std::vector{world.light_snapshot(), other.light_snapshot()}, 2 * width);
    return hue(pixel(picture, tile.x + tile.width / 2, tile.y + tile.height / 2));
  };
  EXPECT_EQ(hue_of(0), "red");
  EXPECT_EQ(hue_of(1), "blue");  // The sun only grazes the front.
  other.set(lamp, Transform{.rotation = glm::angleAxis(glm::radians(90.0F), glm::vec3{1, 0, 0})});
  other.patch(lamp, [](Light& light) { light.ambient = {}; });
  EXPECT_EQ(hue_of(1), "green");

  world.set_resource(Light{.direction = {0, 0, 0}});
  EXPECT_THAT([&] { draw(); }, testing::ThrowsMessage<Error>(testing::HasSubstr("world 0: its Light")));
}

TEST_F(Scene, TheGpuFreesItsCopyOfAnAssetWithTheAsset) {
  world.spawn(at({-3, 0, 0}), Drawn{});
  const Image before = draw();
  AssetId model = assets->load(rocket);
  const Snapshot without = world.snapshot();
  world.spawn(Transform{}, Drawn{model});
  const Image with_rocket = draw();
  world.restore(without);
  draw();
  EXPECT_EQ(renderer.stats().textures, 1);

  const AssetId decoded{std::exchange(model, {}).value};
  EXPECT_TRUE(draw() == before);
  EXPECT_EQ(renderer.stats().textures, 0);
  EXPECT_EQ(renderer.stats().meshes, 1);

  world.spawn(Transform{}, Drawn{decoded});
  for (int frame = 0; frame < 2; ++frame) EXPECT_TRUE(draw() == with_rocket);
  EXPECT_EQ(assets->usage().reads, 2);
}

TEST_F(Scene, ARendererLetsGoOfTheWorldsThatItDrew) {
  for (std::uint8_t shade = 200; shade < 210; ++shade) {
    world = new_world();
    world.spawn(Transform{}, Drawn{.material = assets->add_texture({1, 1, {shade, 0, 0, 255}})});
    EXPECT_EQ(hue(seen_at(draw(), 0, 0)), "red");
    EXPECT_EQ(renderer.stats().textures, 1);
  }
  world = new_world();
  renderer.follow({});
  EXPECT_EQ(assets->usage().bytes, 0);
  EXPECT_EQ(renderer.stats().textures, 0);
}

}  // namespace
}  // namespace orrery::test
