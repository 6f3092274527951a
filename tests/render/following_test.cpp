#include <limits>
#include <random>

#include "stage.hpp"

namespace orrery::test {
namespace {

using Following = Stage;
using testing::HasSubstr;
using testing::ThrowsMessage;

struct Marked {};

/// Place `i` of a grid in view, 20 across. Nothing there touches anything else.
Transform place(std::size_t i) {
  const std::size_t row = i / 20;
  return at({static_cast<float>(i % 20) * 0.5F - 5, static_cast<float>(row) * 0.5F - 4, 0}, glm::vec3{0.3F});
}

TEST_F(Following, OnlyChangedRecordsAreUploaded) {
  std::vector<Entity> boxes;
  boxes.reserve(200);
  for (std::size_t i = 0; i < 200; ++i) boxes.push_back(world.spawn(place(i), Drawn{}));
  const Entity undrawn = world.spawn(Transform{});
  const Image first = draw();

  world.step();
  world.set(boxes[3], place(3));
  world.set(boxes[4], Marked{});
  world.set(undrawn, place(9));
  EXPECT_TRUE(draw() == first);
  EXPECT_EQ(renderer.stats().bytes_uploaded, 0);

  for (const std::size_t i : {7, 70, 170}) world.set(boxes[i], place(200 + i % 50));
  world.set(boxes[7], Drawn{shapes::box, red});
  world.set(boxes[170], place(230));
  EXPECT_TRUE(draw() == draw_afresh());
  // Three transforms and one look, each with its index, and a word for each of the two kinds.
  EXPECT_EQ(renderer.stats().bytes_uploaded, 3 * (sizeof(Transform) + 4) + (20 + 4) + 2 * 4);

  world.each([](Transform& transform) { transform.position.x += 0.25F; });
  EXPECT_TRUE(draw() == draw_afresh());
  // As ranges, with no index for each.
  EXPECT_GT(renderer.stats().bytes_uploaded, 200 * sizeof(Transform));
  EXPECT_LT(renderer.stats().bytes_uploaded, 201 * sizeof(Transform));
}

TEST_F(Following, CullingKeepsWhatEachWorldsCameraMaySee) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  for (const glm::vec3 hidden :
       {glm::vec3{9, 0, 0}, {-9, 0, 0}, {0, 7, 0}, {0, -7, 0}, {0, 0, 8}, {nan, 0, 0}}) {
    world.spawn(at(hidden), Drawn{});
  }
  world.spawn(at({0, 0, -1000}), Drawn{});
  world.spawn(at({7, 0, 0}), Drawn{});
  world.spawn(at({20, 0, 0}, {40, 1, 1}), Drawn{});
  World turned = world.fork();
  turned.set_resource(Camera{.eye = {0, 0, 5}, .target = {0, 0, 9}});

  draw();
  EXPECT_EQ(renderer.stats().instances, 9);
  EXPECT_EQ(renderer.count_visible(), 3);
  renderer.draw(std::vector{world.light_snapshot(), turned.light_snapshot()}, width);
  EXPECT_EQ(renderer.stats().instances, 18);
  EXPECT_EQ(renderer.count_visible(), 4);
}

TEST_F(Following, DrawsFollowTheModelsAndNotTheWorlds) {
  world.spawn(at({0, -2, 0}, glm::vec3{100}), Drawn{shapes::plane, green});
  world.spawn(at({0, 0, 0}, glm::vec3{3}), Drawn{shapes::box, red});
  renderer.draw(std::vector(2, world.light_snapshot()), width);
  const std::size_t for_two = renderer.stats().draws;
  const Image picture = renderer.draw(std::vector(1000, world.light_snapshot()), 640);
  EXPECT_EQ(renderer.stats().draws, for_two);
  EXPECT_EQ(renderer.count_visible(), 2000);
  const TileGrid grid{1000, 640};
  for (std::size_t i = 0; i < 1000; ++i) {
    const Tile tile = grid.tile(i);
    ASSERT_EQ(hue(pixel(picture, tile.x + tile.width / 2, tile.y + tile.height / 2)), "red") << i;
  }
  EXPECT_TRUE(draw() == draw_afresh());
  EXPECT_EQ(renderer.stats().instances, 2);
}

TEST_F(Following, TheBufferGrowsAndEmptiesWithoutLosingAnything) {
  std::vector<Entity> boxes;
  for (const std::size_t count : {0, 1, 63, 64, 65, 256, 257, 65, 1, 0, 64}) {
    while (boxes.size() < count) boxes.push_back(world.spawn(place(boxes.size()), Drawn{shapes::box, red}));
    for (; boxes.size() > count; boxes.pop_back()) world.despawn(boxes.back());
    const Image picture = draw();
    EXPECT_EQ(renderer.count_visible(), count);
    for (std::size_t i = 0; i < 260; ++i) {
      const glm::vec3 position = place(i).position * 1.03F;  // Where its front face appears.
      if (i < count || i >= count + 20) {
        ASSERT_EQ(hue(seen_at(picture, position.x, position.y)) == "red", i < count) << i << " of " << count;
      }
    }
  }
}

TEST_F(Following, RandomEditsAndRewindsGiveThePictureOfAFreshRenderer) {
  std::mt19937 random{7};
  const std::array models{shapes::box, shapes::cylinder, shapes::plane};
  std::vector<Entity> cells(120);
  std::pair saved{world.snapshot(), cells};
  for (int frame = 1; frame <= 100; ++frame) {
    for (int edit = 0; edit < 12; ++edit) {
      const std::size_t cell = random() % cells.size();
      Entity& entity = cells[cell];
      Transform transform = place(cell);
      transform.scale.x *= random() % 2 == 0 ? 1 : -0.5F;
      const Drawn drawn{models[random() % models.size()], random() % 2 == 0 ? red : blue};
      switch (world.alive(entity) ? random() % 8 : 8) {
        case 0:
          world.despawn(entity);
          break;
        case 1:
          world.remove<Drawn>(entity);
          break;
        case 2:
          world.remove<Transform>(entity);
          break;
        case 3:
          world.set(entity, Marked{});
          break;
        case 4:
        case 5:
          world.set(entity, drawn);
          break;
        case 6:
        case 7:
          world.set(entity, transform);
          break;
        default:
          entity = world.spawn(transform, drawn);
      }
    }
    if (frame % 35 == 0) {
      world.restore(saved.first);
      cells = saved.second;
    }
    if (frame % 20 == 0) saved = {world.snapshot(), cells};

    const Image picture = draw();
    ASSERT_EQ(renderer.count_visible(), world.count(game.query<With<Transform, Drawn>>())) << frame;
    if (frame % 10 == 0) {
      ASSERT_TRUE(picture == draw_afresh()) << frame;
    }
  }
}

TEST_F(Following, ATileCanBeGivenToAnotherWorldOrGame) {
  world.spawn(place(0), Drawn{shapes::box, red});
  world.spawn(place(1), Drawn{});
  draw();
  for (const Game& next : {game, Game{}}) {
    game = next;
    world = new_world();
    world.spawn(at({0, 0, 0}), Drawn{shapes::sphere, green});
    EXPECT_TRUE(draw() == draw_afresh());
  }
  renderer.draw(std::vector{Snapshot{}}, width);
  EXPECT_EQ(renderer.stats().instances, 0);
}

TEST_F(Following, AFaultIsNamedAndTheNextPictureIsRight) {
  world.spawn(place(0), Drawn{});
  const Snapshot good = world.snapshot();
  const Image expected = draw();
  const auto expect_fault = [&](const std::function<void()>& attempt, const std::string& cause) {
    EXPECT_THAT(attempt, ThrowsMessage<Error>(HasSubstr(cause)));
    world.restore(good);
    EXPECT_TRUE(draw() == expected) << cause;
  };

  world.spawn(place(1), Drawn{});
  const Entity lost = world.spawn(place(2), Drawn{AssetId{99}}, Name{"Ghost"});
  expect_fault([&] { draw(); }, "world 0: entity " + to_string(lost) + " 'Ghost': no model");
  world.set_resource(Camera{.eye = {1, 1, 1}, .target = {1, 1, 1}});
  expect_fault([&] { draw(); }, "world 0: its Camera");
  expect_fault([&] { renderer.draw({}); }, "needs a world");
  expect_fault([&] { renderer.draw(std::vector{good}, 1'000'000); }, "make it smaller");
}

TEST_F(Following, MoreInstancesThanTheDeviceHoldsAreAnError) {
  world.spawn_many(100'000, at({0, 0, 100}), Drawn{});
  draw();
  EXPECT_EQ(renderer.stats().instances, 100'000);
  if (!renderer.adapter().starts_with("llvmpipe")) return;  // A real GPU may hold many millions.
  EXPECT_THAT(
      [&] { renderer.draw(std::vector(14, world.light_snapshot()), width); },
      ThrowsMessage<Error>(testing::AllOf(HasSubstr("world 13: "), HasSubstr("at most 1398096 instances"))));
  EXPECT_EQ(renderer.stats().instances, 1'300'000);
}

TEST(RendererDeathTest, WithNoDriverItThrowsTheRemedyAndPrintsNothing) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto start = [] {
    setenv("VK_DRIVER_FILES", "/nonexistent", 1);
    try {
      const Renderer renderer{std::make_shared<Assets>()};
    } catch (const Error& error) {
      std::fputs(error.what(), stderr);
      std::exit(error.code() == Code::unavailable ? 0 : 1);
    }
  };
  EXPECT_EXIT(start(), testing::ExitedWithCode(0), "^cannot draw: VK_DRIVER_FILES .*; unset it .* lavapipe$");
}

}  // namespace
}  // namespace orrery::test
