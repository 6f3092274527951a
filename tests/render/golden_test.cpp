// Whole pictures against those in golden/, which ORRERY_WRITE_GOLDEN=1 writes again. Look at each new one.

#include <orrery/render/png.hpp>
#include <orrery/scene/scene.hpp>

#include "stage.hpp"
#include "support/pictures.hpp"

namespace orrery::test {
namespace {

namespace fs = std::filesystem;

/// Drivers differ in where an edge's samples lie and in how they filter, but not in a surface's colour.
bool looks_like(const Image& picture, const Image& golden) {
  if (picture.width != golden.width || picture.height != golden.height) return false;
  double sum = 0;
  double far_off = 0;
  for (std::size_t i = 0; i < picture.rgba.size(); ++i) {
    const int difference = std::abs(picture.rgba[i] - golden.rgba[i]);
    sum += difference;
    far_off += difference > 24 ? 1 : 0;
  }
  const auto size = static_cast<double>(picture.rgba.size());
  return sum / size < 0.75 && far_off / size < 0.003;
}

class Golden : public Stage {
 public:
  Golden() { game.provide(assets); }

  static fs::path file(const std::string& name) {
    return ORRERY_SOURCE_DIR "/tests/render/golden/" + name + ".png";
  }

  Image picture(std::size_t worlds = 1) {
    return renderer.draw(std::vector(worlds, world.light_snapshot()), 400);
  }

  static void expect_golden(const std::string& name, const Image& made) {
    if (std::getenv("ORRERY_WRITE_GOLDEN") != nullptr) write_png(made, file(name));
    if (looks_like(made, read_png(file(name)))) return;
    const fs::path kept = fs::path{testing::TempDir()} / ("orrery-" + name + ".png");
    write_png(made, kept);
    ADD_FAILURE() << kept << " is unlike " << file(name);
  }

  void add_shapes() {
    world.set_resource(Camera{});
    world.spawn(at({0, -1, 0}, glm::vec3{200}), Drawn{shapes::plane, {0.5F, 0.5F, 0.45F, 1}});
    world.spawn(at({-2, 0, 1}, glm::vec3{2}), Drawn{shapes::box, {0.8F, 0.15F, 0.1F, 1}});
    world.spawn(at({1.5F, 0, 2}, glm::vec3{2}), Drawn{shapes::sphere, {0.1F, 0.35F, 0.8F, 1}});
    world.spawn(at({2.5F, 0.25F, -1}, {1.5F, 2.5F, -1.5F}), Drawn{shapes::cylinder, {0.9F, 0.65F, 0.1F, 1}});
    const AssetId rocket = assets->unit_sized(assets->load(ORRERY_SOURCE_DIR "/examples/models/rocket.glb"));
    world.spawn(at({-0.7F, 0.75F, -1.5F}, glm::vec3{3.5F}), Drawn{rocket});
  }
};

TEST_F(Golden, TheDefaultLook) {
  add_shapes();
  expect_golden("shapes", picture());
}

TEST_F(Golden, TheToleranceLetsNoChangeOfLightOrShadowPass) {
  add_shapes();
  const Image golden = read_png(file("shapes"));
  world.set_resource(Light{.colour = Light{}.colour * 1.1F});
  EXPECT_FALSE(looks_like(picture(), golden));
  world.remove_resource<Light>();
  world.each([](Drawn& drawn) { drawn.casts_shadow = drawn.model != shapes::sphere; });
  EXPECT_FALSE(looks_like(picture(), golden));
}

TEST_F(Golden, TilesWithNoPerspective) {
  add_shapes();
  world.set_resource(Camera{.eye = {12, 10, 16}, .orthographic_height = 7});
  expect_golden("tiles", picture(4));
}

TEST_F(Golden, TexturesHolesGlassAndSprites) {
  Image checks{8, 8, {}};
  Image glow{32, 32, {}};
  for (int i = 0; i < 64; ++i) {
    const bool is_light = (i / 32 + i % 8 / 4) % 2 == 0;
    const std::uint8_t level = is_light ? 235 : 90;
    checks.rgba.insert(checks.rgba.end(),
                       {level, level, level, static_cast<std::uint8_t>(is_light ? 255 : 0)});
  }
  for (int i = 0; i < 32 * 32; ++i) {
    const float out = glm::length(glm::vec2{i % 32, i / 32} - 15.5F) / 16;
    glow.rgba.insert(glow.rgba.end(),
                     {255, 255, 255, static_cast<std::uint8_t>(255 * glm::clamp(2 - 2 * out, 0.0F, 1.0F))});
  }
  const auto checked = std::make_shared<const Image>(checks);
  Mesh floor = *assets->model(shapes::plane)->parts[0].mesh;
  for (Vertex& vertex : floor.vertices) vertex.uv *= 60;

  world.set_resource(Camera{.eye = {2, 4, 13}});
  world.spawn(at({0, -1, 0}, glm::vec3{120}),
              Drawn{assets->add({{std::make_shared<const Mesh>(floor),
                                  std::make_shared<const Material>(Material{.texture = checked})}})});
  const Material fence{.texture = checked, .alpha_cutoff = 0.5F, .double_sided = true, .pixelated = true};
  world.spawn(at({-3, 0, 1}, glm::vec3{2}),
              Drawn{shapes::box, {0.9F, 0.3F, 0.05F, 1}, assets->add_material(fence)});
  world.spawn(at({0, 0, 2}, glm::vec3{2}), Drawn{shapes::sphere, {0.05F, 0.3F, 0.9F, 0.6F}});
  world.spawn(at({1, 0, 0}, glm::vec3{2}), Drawn{shapes::box, {0.9F, 0.05F, 0.1F, 0.4F}});
  const AssetId soft =
      assets->add_material({.texture = std::make_shared<const Image>(glow), .see_through = true});
  for (const float x : {2.6F, 3.1F, 3.6F})
    world.spawn(at({x, x - 2, x - 2}), sprite(soft, {1, (x - 2.4F) / 1.5F, 0, 1}));
  expect_golden("materials", picture());
}

}  // namespace
}  // namespace orrery::test
