#include <orrery/scene/hierarchy.hpp>

#include "stage.hpp"

namespace orrery::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Views : public ViewStage {
 public:
  bool did_nothing() const {
    const RenderStats& stats = renderer.stats();
    return stats.bytes_uploaded + stats.views + stats.draws + stats.passes == 0;
  }

  /// A world that is all one colour.
  Snapshot plain(glm::vec4 tint) const {
    World made = new_world();
    made.spawn(at({0, 0, 0}, glm::vec3{1000}), sprite({}, tint));
    return made.light_snapshot();
  }

  Entity pick(float x, float y) {
    return renderer
        .pick(image, static_cast<std::uint32_t>(81 + 12 * x), static_cast<std::uint32_t>(61 - 12 * y))
        .entity;
  }
};

TEST_F(Views, AnUnchangedViewIsNotDrawnAndAnyChangeDrawsIt) {
  const Entity box = world.spawn(Transform{}, Drawn{shapes::box, red});
  const std::vector<std::function<void()>> changes{
      [&] { world.set(box, at({1, 0, 0})); },
      [&] { world.set(box, Drawn{shapes::box, blue}); },
      [&] { world.set_resource(Camera{}); },
      [&] { world.set_resource(Light{.ambient = glm::vec3{0.1F}}); },
      [&] { edit_view([](View& options) { options.camera = Camera{.eye = {0, 9, 1}}; }); },
      [&] { edit_view([](View& options) { options.tile = Tile{5, 5, 50, 50}; }); },
      [&] { world.despawn(box); }};
  Image last = show();
  for (const auto& change : changes) {
    world.step();
    world.spawn(Transform{});
    EXPECT_TRUE(show(0.5F) == last);
    EXPECT_TRUE(did_nothing());
    change();
    const Image next = show();
    EXPECT_EQ(renderer.stats().views, 1);
    EXPECT_FALSE(next == std::exchange(last, next));
  }
}

TEST_F(Views, AHiddenViewsWorldIsNotEvenComparedAndCatchesUpLater) {
  const Entity box = world.spawn(Transform{}, Drawn{shapes::box, red});
  show();
  edit_view([](View& options) { options.hidden = true; });
  for (const float x : {1.0F, 2.0F, 3.0F}) {
    world.set(box, at({x, 0, 0}));
    EXPECT_EQ(seen_at(show(), 0, 0), glm::ivec3{255});
    EXPECT_TRUE(did_nothing());
    EXPECT_EQ(renderer.stats().worlds_synced, 0);
  }
  edit_view([](View& options) { options.hidden = false; });
  EXPECT_TRUE(show() == draw_afresh());
}

TEST_F(Views, EachViewKeepsToItsOwnRate) {
  const Entity box = world.spawn(Transform{}, Drawn{});
  const WorldId slow_world = renderer.add_world();
  renderer.add_view({.world = slow_world, .target = renderer.add_image(16, 16), .rate = 10});
  edit_view([](View& options) { options = {options.world, options.target, Tile{0, 0, 16, 16}}; });
  std::size_t drawn = 0;
  std::size_t synced = 0;
  for (int frame = 0; frame < 60; ++frame) {
    world.set(box, at({0.01F * static_cast<float>(frame), 0, 0}));
    renderer.update(id, world.light_snapshot());
    renderer.update(slow_world, world.light_snapshot());
    renderer.frame(Renderer::Clock::time_point{} + frame * 16'600us);
    drawn += renderer.stats().views;
    synced += renderer.stats().worlds_synced;
  }
  EXPECT_EQ(drawn, 60 + 10);
  EXPECT_EQ(synced, 60 + 10);
}

TEST_F(Views, OnlyTheTileThatChangedIsCulledAndDrawn) {
  const Entity box = world.spawn(at({0, 0, 0}, glm::vec3{4}), Drawn{shapes::box, red});
  std::vector<Snapshot> worlds(16, world.light_snapshot());
  renderer.draw(worlds, 256);
  world.set(box, Drawn{shapes::box, green});
  worlds[6] = world.light_snapshot();
  const Image picture = renderer.draw(worlds, 256);
  EXPECT_EQ(renderer.stats().views, 1);
  EXPECT_EQ(renderer.count_visible(), 1);
  for (std::size_t i = 0; i < 16; ++i) {
    const Tile tile = TileGrid{16, 256}.tile(i);
    EXPECT_EQ(hue(pixel(picture, tile.x + tile.width / 2, tile.y + tile.height / 2)),
              i == 6 ? "green" : "red");
  }
}

TEST_F(Views, OneWorldHasManyCamerasAndTargetsAndOneCopyOfEverything) {
  const AssetId texture = assets->add_texture({1, 1, {0, 255, 0, 255}});
  world.spawn(at({0, 0, 1}, glm::vec3{2}), Drawn{shapes::box, red});
  world.spawn(at({0, 0, -1}, glm::vec3{2}), Drawn{.material = texture});
  const TargetId behind = renderer.add_image(40, 90);
  renderer.add_view({.world = id, .target = behind, .camera = Camera{.eye = {0, 0, -9}}});
  EXPECT_EQ(hue(seen_at(show(), 0, 0)), "red");
  EXPECT_EQ(hue(pixel(renderer.read(behind), 20, 45)), "green");
  EXPECT_EQ(renderer.stats().instances, 2);

  renderer.draw(std::vector(2, world.light_snapshot()), 256);
  const RenderStats few = renderer.stats();
  renderer.draw(std::vector(100, world.light_snapshot()), 256);
  EXPECT_EQ(renderer.stats().meshes, 1);
  EXPECT_EQ(renderer.stats().textures, 1);
  EXPECT_EQ(renderer.stats().pipelines, few.pipelines);
}

TEST_F(Views, ALaterViewStaysOnTopAndOneThatLeavesTheTargetIsCut) {
  const ViewId inset = renderer.add_view({.world = renderer.add_world(plain(green)),
                                          .target = image,
                                          .tile = Tile{150, 100, 50, 50},
                                          .rate = 0.001});
  renderer.add_view({id, image, Tile{500, 0, 50, 50}});
  for (const glm::vec4 tint : {red, blue}) {
    renderer.update(id, plain(tint));
    renderer.frame();
    const Image picture = renderer.read(image);
    EXPECT_EQ(hue(pixel(picture, 149, 110)), tint == red ? "red" : "blue");
    EXPECT_EQ(hue(pixel(picture, 150, 100)), "green");
    EXPECT_EQ(hue(pixel(picture, 161, 121)), "green");
  }
  EXPECT_EQ(renderer.pick(image, 155, 110).view, inset);
  renderer.remove(inset);
  EXPECT_EQ(renderer.pick(image, 155, 110).view, view);
  renderer.frame();
  EXPECT_EQ(hue(pixel(renderer.read(image), 150, 100)), "blue");
}

TEST_F(Views, ASlowViewOnTopOfABusyOneKeepsItsRate) {
  const Entity box = world.spawn(Transform{}, Drawn{});
  const WorldId map = renderer.add_world(plain(red));
  renderer.add_view({.world = map, .target = image, .tile = Tile{0, 0, 9, 9}, .rate = 10});
  for (int frame = 0; frame <= 10; ++frame) {
    world.set(box, at({0.1F * static_cast<float>(frame), 0, 0}));
    renderer.update(id, world.light_snapshot());
    renderer.frame(Renderer::Clock::time_point{} + frame * 10ms);
    renderer.update(map, plain(green));
    EXPECT_EQ(hue(pixel(renderer.read(image), 4, 4)), frame < 10 ? "red" : "green") << frame;
  }
}

TEST_F(Views, AViewWithNoTileFollowsItsImagesSize) {
  renderer.update(id, plain(red));
  edit_view([](View& options) { options.tile.reset(); });
  for (const glm::uvec2 size : {glm::uvec2{1, 1}, {300, 7}, {33, 190}}) {
    renderer.resize(image, size.x, size.y);
    renderer.frame();
    const Image picture = renderer.read(image);
    EXPECT_EQ(glm::uvec2(picture.width, picture.height), size);
    EXPECT_EQ(hue(pixel(picture, size.x - 1, size.y - 1)), "red");
  }
}

TEST_F(Views, AnOrthographicCameraShowsNearAndFarAtOneSize) {
  world.set_resource(Camera{.eye = {0, 0, 5}, .orthographic_height = 10});
  const Entity near = world.spawn(at({-3, 0, 3}, glm::vec3{2}), Drawn{shapes::box, red});
  const Entity far = world.spawn(at({3, 0, -200}, glm::vec3{2}), Drawn{shapes::box, blue});
  world.spawn(at({0, 0, 8}), Drawn{shapes::box, green});
  const Image picture = show();
  for (const float way : {-0.9F, 0.9F}) {
    EXPECT_EQ(hue(seen_at(picture, -3 + way, way)), "red");
    EXPECT_EQ(hue(seen_at(picture, 3 + way, way)), "blue");
    EXPECT_EQ(hue(seen_at(picture, -3 + 1.25F * way, 0)), "other");
    EXPECT_EQ(hue(seen_at(picture, 3 + 1.25F * way, 0)), "other");
  }
  EXPECT_EQ(renderer.count_visible(), 2);
  EXPECT_EQ(pick(-3, 0), near);
  EXPECT_EQ(pick(3, 0), far);
}

TEST_F(Views, CullingChangesNoPixel) {
  for (int i = 0; i < 200; ++i) {
    const auto n = static_cast<float>(i);
    world.spawn(Transform{{14 * std::sin(n), 11 * std::sin(1.7F * n), -3 + 7 * std::sin(2.3F * n)},
                          glm::quat{glm::vec3{n, 2 * n, 3 * n}},
                          {2, 0.5F, 0.2F}},
                Drawn{});
  }
  const Image culled = show();
  EXPECT_LT(renderer.count_visible(), 120);
  edit_view([](View& options) { options.culling = false; });
  EXPECT_TRUE(show() == culled);
  EXPECT_EQ(renderer.count_visible(), 200);
}

TEST_F(Views, PickingGivesTheNearestSurfaceOfEachPixel) {
  renderer.add_view({renderer.add_world(plain(blue)), renderer.add_image(8, 8)});
  renderer.frame();
  const AssetId window = assets->add_texture({2, 1, {0, 255, 0, 255, 0, 255, 0, 0}});
  const Entity wall = world.spawn(at({0, 0, -1}, {9, 6, 0.1F}), Drawn{shapes::box, red});
  const Entity ball = world.spawn(at({-2, 1, 0}, {-2, 2, 2}), Drawn{shapes::sphere, blue});
  const Entity pane = world.spawn(at({2, 0, 0}, glm::vec3{2}), sprite(window));
  const Entity glass = world.spawn(at({0, -4, 0}), Drawn{.tint = {1, 1, 1, 0.3F}});
  world.spawn(at({0, 0, 2}), Drawn{.hidden = true});
  const Image picture = show();

  const std::map<std::string, Entity> by_hue{{"red", wall}, {"blue", ball}, {"green", pane}};
  int compared = 0;
  for (std::uint32_t y = 25; y < 95; y += 7) {
    for (std::uint32_t x = 30; x < 135; x += 5) {
      const std::string here = hue(pixel(picture, x, y));
      if (here == "other" || hue(pixel(picture, x - 1, y - 1)) != here ||
          hue(pixel(picture, x + 1, y + 1)) != here)
        continue;
      ASSERT_EQ(renderer.pick(image, x, y).entity, by_hue.at(here)) << x << ", " << y;
      ++compared;
    }
  }
  EXPECT_GT(compared, 100);
  EXPECT_EQ(pick(2.5F, 0), wall);
  EXPECT_EQ(pick(0, -4), glass);
  EXPECT_EQ(renderer.pick(image, 3, 3).view, view);
  EXPECT_FALSE(renderer.pick(image, 3, 3).entity);
  EXPECT_EQ(renderer.pick(image, 0, 0).view, std::nullopt);
  EXPECT_EQ(renderer.pick(image, 9999, 3).view, std::nullopt);
  EXPECT_TRUE(show() == picture);
}

TEST_F(Views, MotionIsShownBetweenTicksWithNoUploadOfRecords) {
  const glm::quat quarter = glm::angleAxis(glm::radians(90.0F), glm::vec3{0, 0, 1});
  const Entity bar = world.spawn(at({-4, 0, 0}, {3, 0.5F, 0.1F}), Drawn{shapes::box, red});
  world.spawn(at({0, 4, 0}), Drawn{shapes::box, green});
  show();
  world.step();
  world.set(bar, Transform{{4, 0, 0}, -quarter, {3, 0.5F, 0.1F}});
  EXPECT_EQ(hue(seen_at(show(0), -5, 0)), "red");
  const Image half = show(0.5F);
  EXPECT_EQ(hue(seen_at(half, 0.8F, 0.8F)), "red");
  EXPECT_EQ(hue(seen_at(half, 0.8F, -0.8F)), "other");
  EXPECT_EQ(hue(seen_at(half, 0, 4)), "green");
  EXPECT_LT(renderer.stats().bytes_uploaded, sizeof(Transform));
  EXPECT_EQ(pick(0, 0), bar);

  // It has stopped, so the next tick shows it at rest.
  world.step();
  EXPECT_TRUE(show(0.25F) == draw_afresh());
  show(0.5F);
  EXPECT_TRUE(did_nothing());
}

TEST_F(Views, AFrameThatSkipsTicksBlendsOnlyTheLastAndANewEntityNotAtAll) {
  const Entity box = world.spawn(at({-4, 0, 0}), Drawn{shapes::box, red});
  const Entity dead = world.spawn(at({-4, 3, 0}), Drawn{shapes::box, blue});
  show();
  while (world.tick() < 4) world.step();
  world.set(box, at({4, 0, 0}));
  world.despawn(dead);
  world.spawn(at({4, 3, 0}), Drawn{shapes::box, blue});
  const Image picture = show(0);
  EXPECT_EQ(hue(seen_at(picture, 2, 0)), "red");
  EXPECT_EQ(hue(seen_at(picture, 4.3F, 3)), "blue");
}

TEST_F(Views, AMoveThatNoSpeedExplainsIsAJumpAlsoForChildren) {
  const auto spawn = [&](float y, auto... more) {
    return world.spawn(at({-2, y, 0}), Drawn{shapes::quad, red}, more...);
  };
  const Entity fast = spawn(4, Velocity{{240, 0, 0}});
  const Entity teleported = spawn(2, Velocity{});
  const Entity gliding_parent = world.spawn(Transform{}, Velocity{{240, 0, 0}});
  const Entity jumping_parent = world.spawn(Transform{}, Velocity{});
  spawn(0, Parent{gliding_parent});
  spawn(-2, Parent{jumping_parent});
  const Entity from_afar = world.spawn(at({-50, -4, 0}), Drawn{shapes::quad, red});
  update_hierarchy(world);
  show();
  world.step();
  for (const Entity entity : {fast, teleported, gliding_parent, jumping_parent})
    world.patch(entity, [](Transform& transform) { transform.position.x += 4; });
  world.set(from_afar, at({2, -4, 0}));
  update_hierarchy(world);
  const Image picture = show(0.5F);
  for (const float y : {4.0F, 0.0F}) EXPECT_EQ(hue(seen_at(picture, 0, y)), "red") << y;
  for (const float y : {2.0F, -2.0F, -4.0F}) EXPECT_EQ(hue(seen_at(picture, 2, y)), "red") << y;
}

TEST_F(Views, ACameraKeepsUpWithWhatItRidesOn) {
  world.remove_resource<Camera>();
  const Entity ship = world.spawn(Transform{}, Drawn{shapes::box, red}, Camera{.eye = {0, 0, 5}});
  const Image still = show();
  world.step();
  world.set(ship, at({1, 0, 0}));
  EXPECT_LE(largest_difference(show(0.25F), still), 1);
}

TEST_F(Views, AFaultInOneWorldStopsNoOther) {
  const TargetId other = renderer.add_image(8, 8);
  renderer.add_view({renderer.add_world(plain(green)), other});
  const Entity lost = world.spawn(Transform{}, Drawn{AssetId{99}});
  EXPECT_THAT([&] { show(); }, ThrowsMessage<Error>(HasSubstr("no model")));
  EXPECT_EQ(hue(pixel(renderer.read(other), 4, 4)), "green");
  renderer.frame();
  world.set(lost, Drawn{shapes::box, red});
  EXPECT_EQ(hue(seen_at(show(), 0, 0)), "red");
}

TEST_F(Views, AnEntityWithNoModelIsLeftOutAloneUntilItHasOne) {
  std::vector<std::string> faults;
  renderer.on_fault([&](const Error& fault) { faults.emplace_back(fault.what()); });
  const Image dot{1, 1, {0, 255, 0, 255}};
  const Entity lost = world.spawn(at({-3, 0, 0}), Drawn{});
  const Entity other = world.spawn(Transform{}, Drawn{shapes::box, red});
  show();
  world.set(lost, sprite(AssetId{Assets{}.add_texture(dot).value}));
  for (const std::size_t count : {1, 2}) {
    const Image picture = show();
    EXPECT_EQ(hue(seen_at(picture, 0, 0)), "red");
    EXPECT_EQ(renderer.stats().instances, 1);
    EXPECT_EQ(faults.size(), count);
  }
  EXPECT_THAT(faults.at(0), HasSubstr("entity " + to_string(lost)));
  const AssetId found = assets->add_texture(dot);
  EXPECT_EQ(hue(seen_at(show(), -3, 0)), "green");
  EXPECT_EQ(renderer.slot(id, other), 1);
  EXPECT_EQ(faults.size(), 2);
}

TEST_F(Views, NothingGlidesFromOneWorldToAnother) {
  world.spawn(at({-2, 0, 0}), Drawn{shapes::box, red});
  show(0.5F);
  world = new_world();
  world.spawn(at({2, 0, 0}), Drawn{shapes::box, red});
  world.step();
  EXPECT_EQ(hue(seen_at(show(0.5F), 2, 0)), "red");
}

TEST_F(Views, WhatCannotBeAViewIsRefusedAndChangesNothing) {
  const auto expect_refusal = [&](const std::function<void()>& attempt, const std::string& cause) {
    EXPECT_THAT(attempt, ThrowsMessage<Error>(HasSubstr(cause)));
  };
  const Image before = show();
  Renderer stranger{assets};
  expect_refusal([&] { renderer.add_view({stranger.add_world(), image}); }, "no such world");
  expect_refusal([&] { renderer.add_view({id, TargetId{}}); }, "no such target");
  expect_refusal([&] { edit_view([](View& options) { options.rate = -1; }); }, "rate");
  expect_refusal(
      [&] { edit_view([](View& options) { options.camera = Camera{.orthographic_height = -1}; }); },
      "Camera");
  expect_refusal([&] { edit_view([](View& options) { options.tile = Tile{0, 0, 1'000'000, 1}; }); },
                 "smaller");
  expect_refusal([&] { renderer.resize(image, 0, 5); }, "empty");
  expect_refusal([&] { renderer.add_image(5, 1'000'000); }, "smaller");
  expect_refusal([&] { renderer.update(id, {}, std::nanf("")); }, "blend");
  expect_refusal([&] { renderer.remove(PassId{}); }, "no such pass");
  const Renderer heir = std::move(stranger);
  expect_refusal([&] { stranger.sync(); }, "moved");  // NOLINT(bugprone-use-after-move)
  EXPECT_TRUE(show() == before);

  const ViewId second = renderer.add_view({renderer.add_world(), image});
  renderer.remove(id);
  expect_refusal([&] { renderer.remove(view); }, "no such view");
  renderer.remove(image);
  expect_refusal([&] { renderer.remove(second); }, "no such view");
  renderer.frame();
  EXPECT_TRUE(did_nothing());
}

}  // namespace
}  // namespace orrery::test
