#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/color_space.hpp>
#include <set>

#include "stage.hpp"

namespace orrery::test {
namespace {

/// Light, as a picture holds it.
float coded(float light) { return 255 * glm::convertLinearToSRGB(glm::vec3{light}).x; }

class Look : public Stage {
 public:
  /// A unit square that faces the camera.
  AssetId square(const Material& material, float repeats = 1) {
    Mesh mesh = *assets->model(shapes::plane)->parts[0].mesh;
    for (Vertex& vertex : mesh.vertices) vertex.uv *= repeats;
    return assets->add({{std::make_shared<const Mesh>(mesh), std::make_shared<const Material>(material),
                         glm::rotate(glm::mat4{1}, glm::radians(90.0F), {1, 0, 0})}});
  }

  static Material textured(const Image& image) { return {.texture = std::make_shared<const Image>(image)}; }
};

TEST_F(Look, ThingsAppearWhereTheyAreAndHideWhatIsBehind) {
  world.spawn(at({-3, 2, 0}), Drawn{shapes::box, red});
  world.spawn(at({3, -2, 0}), Drawn{shapes::sphere, green});
  world.spawn(at({3, -2, -1}, {4, 4, 0.1F}), Drawn{shapes::box, blue});
  const glm::quat rising = glm::angleAxis(glm::radians(45.0F), glm::vec3{0, 0, 1});
  world.spawn(Transform{{-3, -2, 0}, rising, {4, 0.5F, 0.1F}}, Drawn{shapes::box, green});
  const Image picture = draw();
  EXPECT_EQ(hue(seen_at(picture, -3, 2)), "red");
  EXPECT_EQ(hue(seen_at(picture, 3, -2)), "green");
  EXPECT_EQ(hue(seen_at(picture, 2, -1)), "blue");
  EXPECT_EQ(hue(seen_at(picture, -2, -1)), "green");
  EXPECT_EQ(hue(seen_at(picture, -4, -1)), "other");
  EXPECT_EQ(hue(seen_at(picture, 3, 2)), "other");
}

TEST_F(Look, ATextureIsUprightAndCutByItsAlpha) {
  Material material = textured({2, 2, {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 0, 0, 0}});
  material.alpha_cutoff = 0.5F;
  const Image sky = draw();
  world.spawn(at({0, 0, 0}, glm::vec3{8}), Drawn{square(material)});
  const Image picture = draw();
  EXPECT_EQ(hue(seen_at(picture, -2, 2)), "red");
  EXPECT_EQ(hue(seen_at(picture, 2, 2)), "green");
  EXPECT_EQ(hue(seen_at(picture, -2, -2)), "blue");
  EXPECT_EQ(seen_at(picture, 2, -2), seen_at(sky, 2, -2));
}

TEST_F(Look, HalfTheLightLooksTheSameFromATintATextureOrAFinePattern) {
  const Image stripes{2, 1, {0, 0, 0, 255, 255, 255, 255, 255}};
  const Image half_in_srgb{1, 1, {188, 188, 188, 255}};
  world.spawn(at({2, 0, 0}), Drawn{square({}), {0.5F, 0.5F, 0.5F, 1}});
  world.spawn(at({3, 0, 0}), Drawn{square(textured(half_in_srgb))});
  world.spawn(at({4, 0, 0}), Drawn{square(textured(stripes), 37)});
  world.spawn(at({5, 0, 0}), Drawn{square({})});
  const Image picture = draw();
  const int tinted = seen_at(picture, 2, 0).g;
  EXPECT_NEAR(seen_at(picture, 3, 0).g, tinted, 2);
  EXPECT_NEAR(seen_at(picture, 4, 0).g, tinted, 2);
  EXPECT_NEAR(seen_at(picture, 5, 0).g * 0.73, tinted, 3);
}

TEST_F(Look, MirroredInstancesAndPartsShowTheirOutsides) {
  const Entity box = world.spawn(at({2, -2, 0}, glm::vec3{2}), Drawn{shapes::box, red});
  const Image plain = draw();
  for (const glm::vec3 scale : {glm::vec3{-2, 2, 2}, glm::vec3{-2, -2, 2}, glm::vec3{-2, -2, -2}}) {
    world.set(box, at({2, -2, 0}, scale));
    EXPECT_LE(largest_difference(draw(), plain), 2);
  }
  std::vector<Part> parts = assets->model(shapes::box)->parts;
  parts[0].transform = glm::scale(glm::mat4{1}, {1, -1, 1});
  world.set(box, Drawn{assets->add(parts), red});
  EXPECT_LE(largest_difference(draw(), plain), 2);
}

TEST_F(Look, ASceneIsLitAlikeAtAnyScale) {
  const Entity box = world.spawn(Transform{}, Drawn{shapes::box, red});
  const glm::ivec3 usual = seen_at(draw(), 0, 0);
  for (const float scale : {1e-11F, 1e11F}) {
    world.set(box, at({0, 0, 0}, glm::vec3{scale}));
    world.set_resource(Camera{.eye = {0, 0, 5 * scale}, .fov_degrees = 90});
    EXPECT_NEAR(seen_at(draw(), 0, 0).r, usual.r, 2) << scale;
  }
}

TEST_F(Look, OnlyADoubleSidedSurfaceHasABack) {
  const glm::quat about_turn = glm::angleAxis(glm::radians(180.0F), glm::vec3{0, 1, 0});
  world.spawn(Transform{.position = {-2, 0, 0}, .rotation = about_turn}, Drawn{square({}), red});
  world.spawn(Transform{.position = {2, 0, 0}, .rotation = about_turn},
              Drawn{square({.texture = nullptr, .double_sided = true}), red});
  world.spawn(at({4, 0, 0}), Drawn{square({}), red});
  const Image picture = draw();
  EXPECT_EQ(hue(seen_at(picture, -2, 0)), "other");
  EXPECT_NEAR(seen_at(picture, 2, 0).r, seen_at(picture, 4, 0).r, 2);
}

TEST_F(Look, AlphaIsOpacityInATintAndInASeeThroughMaterial) {
  const glm::vec4 half_red{1, 0, 0, 0.5F};
  world.spawn(at({0, 0, -0.01F}, glm::vec3{20}), Drawn{square({}), blue});
  world.spawn(at({-4, 0, 0}), Drawn{square({.colour = half_red, .texture = nullptr})});
  world.spawn(at({-2, 0, 0}), Drawn{square({.colour = half_red, .texture = nullptr, .see_through = true})});
  world.spawn(at({2, 0, 0}), Drawn{square({}), half_red});
  world.spawn(at({4, 0, 0}), Drawn{square({}), {1, 0, 0, 0}});
  const Image picture = draw();
  EXPECT_EQ(hue(seen_at(picture, -4, 0)), "red");
  EXPECT_EQ(hue(seen_at(picture, 4, 0)), "blue");
  for (const float x : {-2.0F, 2.0F}) {
    EXPECT_NEAR(seen_at(picture, x, 0).r, 0.73 * seen_at(picture, -4, 0).r, 8);
    EXPECT_NEAR(seen_at(picture, x, 0).b, 0.73 * seen_at(picture, 4, 0).b, 8);
  }
  for (std::size_t i = 3; i < picture.rgba.size(); i += 4) ASSERT_EQ(picture.rgba[i], 255);
}

TEST_F(Look, OpacityHasEveryLevel) {
  world.spawn(at({0, 0, -1}, glm::vec3{20}), sprite({}, {0, 0, 0, 1}));
  const auto place = [](int level) { return static_cast<float>(level) - 5; };
  for (int level = 1; level < 10; ++level)
    world.spawn(at({place(level), 0, 0}), sprite({}, {1, 1, 1, 0.1F * static_cast<float>(level)}));
  const Image picture = draw();
  for (int level = 1; level < 10; ++level)
    EXPECT_NEAR(seen_at(picture, place(level), 0).g, coded(0.1F * static_cast<float>(level)), 1) << level;
}

TEST_F(Look, TwoSeeThroughLayersBlendExactlyInEitherOrderAndMoreHideTheBackgroundExactly) {
  world.spawn(at({0, 0, -1}, glm::vec3{20}), sprite({}, green));
  const auto add_pane = [&](float x, float z, glm::vec4 tint) {
    world.spawn(at({x, 0, z}, glm::vec3{2}), sprite({}, tint));
  };
  add_pane(-4, 0.01F, {1, 0, 0, 0.8F});
  add_pane(-4, 0, {0, 0, 1, 0.5F});
  add_pane(0, 0, {0, 0, 1, 0.5F});
  add_pane(0, 0.01F, {1, 0, 0, 0.8F});
  for (const float z : {0.0F, 0.02F, 0.01F, -2.0F}) add_pane(4, z, {1, 0, 0, 0.5F});
  const Image picture = draw();
  const auto expect_light = [&](float x, glm::vec3 light) {
    for (int channel = 0; channel < 3; ++channel)
      EXPECT_NEAR(seen_at(picture, x, 0)[channel], coded(light[channel]), 1) << x << ", " << channel;
  };
  expect_light(-4, {0.8F, 0.1F, 0.1F});
  expect_light(0, {0.8F, 0.1F, 0.1F});
  expect_light(4, {0.875F, 0.125F, 0});
}

TEST_F(Look, ASpriteFacesAnyCameraAndKeepsItsColours) {
  const Image quarters{2, 2, {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 200, 100, 50, 255}};
  Material material = textured(quarters);
  material.pixelated = true;
  world.spawn(at({0, 0, 0}, glm::vec3{4}), sprite(assets->add_material(material)));
  for (const glm::vec3 eye : {glm::vec3{0, 0, 5}, {0, 0, -5}, {3, 4, 0}, {0, 5, 0}}) {
    world.set_resource(Camera{.eye = eye, .fov_degrees = 90});
    const Image picture = draw();
    EXPECT_EQ(seen_at(picture, -1.8F, 1.8F), glm::ivec3(255, 0, 0));
    EXPECT_EQ(seen_at(picture, 0.2F, 0.2F), glm::ivec3(0, 255, 0));
    EXPECT_EQ(seen_at(picture, 1.8F, -1.8F), glm::ivec3(200, 100, 50));
  }
}

TEST_F(Look, ATransparentTexelLendsNoColourToAMipmap) {
  const Image stripes{4, 1, {255, 0, 0, 255, 255, 0, 0, 255, 255, 0, 0, 255, 0, 255, 0, 0}};
  Material material = textured(stripes);
  material.alpha_cutoff = 0.5F;
  world.spawn(at({0, 0, 0}), Drawn{.model = square(material, 37), .unlit = true});
  EXPECT_LT(seen_at(draw(), 0, 0).g, 8);
}

TEST_F(Look, AnEntityCanBeHiddenOrCastNoShadow) {
  world.set_resource(Camera{.eye = {0, 5, 0}, .target = {0, 0, 0}, .fov_degrees = 90});
  world.spawn(at({0, 0, 0}, glm::vec3{40}), Drawn{shapes::plane, green});
  const Image bare = draw();
  const Entity ball = world.spawn(at({-4.2F, 7.8F, 4.6F}, glm::vec3{2}), Drawn{.casts_shadow = false});
  EXPECT_TRUE(draw() == bare);
  world.set(ball, at({0, 1, 0}));
  world.set(ball, Drawn{.hidden = true});
  EXPECT_TRUE(draw() == bare);
  world.set(ball, Drawn{});
  EXPECT_FALSE(draw() == bare);
}

TEST_F(Look, SomethingOutOfViewStillCastsItsShadow) {
  world.set_resource(Camera{.eye = {0, 5, 0}, .target = {0, 0, 0}, .fov_degrees = 90});
  world.spawn(at({0, 0, 0}, glm::vec3{40}), Drawn{shapes::plane, green});
  const Image sunny = draw();
  world.spawn(at({-4.2F, 7.8F, 4.6F}, glm::vec3{2}), Drawn{shapes::sphere});
  const Image shaded = draw();
  EXPECT_EQ(renderer.count_visible(), 1);
  EXPECT_LT(seen_at(shaded, 0, 0).g, seen_at(sunny, 0, 0).g - 50);
  EXPECT_EQ(seen_at(shaded, 4, 0), seen_at(sunny, 4, 0));
}

TEST_F(Look, EdgesAreSmoothed) {
  const glm::quat tilt = glm::angleAxis(0.1F, glm::vec3{0, 0, 1});
  world.spawn(Transform{{0, -3, 0}, tilt, {20, 6, 1}}, Drawn{square({}), {0, 0, 0, 1}});
  const Image picture = draw();
  std::set<int> shades;
  for (std::uint32_t x = 60; x < 100; ++x) shades.insert(pixel(picture, x, 61).b / 16);
  EXPECT_GE(shades.size(), 4);
}

TEST_F(Look, AWorldNeverReachesPastItsTile) {
  std::vector<Snapshot> worlds(7, world.light_snapshot());
  const Image empty = renderer.draw(worlds, 320);
  world.spawn(at({0, 0, -1}, {30, 30, 1}), Drawn{shapes::box, red});
  world.spawn(at({0, -1, 0}, glm::vec3{500}), Drawn{shapes::plane, red});
  world.spawn(at({0, 0, -2}, {500, 500, 1}), Drawn{shapes::sphere, red});
  worlds[5] = world.light_snapshot();
  const Image picture = renderer.draw(worlds, 320);

  const Tile tile = TileGrid{7, 320}.tile(5);
  for (std::uint32_t y = 0; y < picture.height; ++y) {
    for (std::uint32_t x = 0; x < picture.width; ++x) {
      if (x - tile.x < tile.width && y - tile.y < tile.height) {
        ASSERT_EQ(hue(pixel(picture, x, y)), "red") << x << ", " << y;
      } else {
        ASSERT_EQ(pixel(picture, x, y), pixel(empty, x, y)) << x << ", " << y;
      }
    }
  }
}

TEST_F(Look, AWorldLooksTheSameInEveryTile) {
  world.set_resource(Camera{});
  world.spawn(at({0, -1, 0}, {60, 1, 60}), Drawn{shapes::box, green});
  world.spawn(at({0, 0.5F, 0}, glm::vec3{2}), Drawn{shapes::box, red});
  const Image picture = renderer.draw(std::vector(4, world.light_snapshot()), 256);
  int unlike = 0;
  for (std::uint32_t y = 0; y < 96; ++y) {
    for (std::uint32_t x = 0; x < 128; ++x) {
      unlike += glm::length(glm::vec3{pixel(picture, x, y) - pixel(picture, x + 128, y + 96)}) > 4 ? 1 : 0;
    }
  }
  EXPECT_LE(unlike, 4);  // A sample that lies on an edge may round either way.
}

TEST_F(Look, ASurfaceThatIsClippedToItsTileKeepsItsTexture) {
  const Material material = textured({2, 2, {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 9, 9, 9, 255}});
  const glm::quat turn = glm::angleAxis(0.4F, glm::vec3{0, 0, 1});
  const Entity wall = world.spawn(Transform{{0, 0, 0}, turn, glm::vec3{20}}, Drawn{square(material, 4)});
  const Image whole = draw();
  world.set(wall, Transform{{0, 0, 0}, turn, glm::vec3{200}});
  world.set(wall, Drawn{square(material, 40)});
  EXPECT_LE(largest_difference(draw(), whole), 12);
}

}  // namespace
}  // namespace orrery::test
