// The Khronos sample models. Several are test cards, which show green for a pass and red for a failure.

#include <orrery/scene/spawn_model.hpp>
#include <set>

#include "stage.hpp"
#include "support/files.hpp"

namespace orrery::test {
namespace {

using Colour = std::function<bool(glm::ivec3)>;

/// The channels that `channels` names are strong, and the others weak.
Colour pure(glm::bvec3 channels) {
  return [channels](glm::ivec3 rgb) {
    const int strongest = std::max({rgb.r, rgb.g, rgb.b});
    return strongest > 60 && glm::greaterThan(3 * rgb, glm::ivec3{strongest}) == channels;
  };
}

/// The sizes of the patches of a colour, leaving out specks. Pixels up to `reach` apart are of one patch.
std::vector<int> patches(const Image& picture, const Colour& colour, int reach = 2) {
  const int side = 2 * reach + 1;
  std::set<std::pair<int, int>> left;
  for (std::uint32_t y = 0; y < picture.height; ++y) {
    for (std::uint32_t x = 0; x < picture.width; ++x) {
      if (colour(pixel(picture, x, y))) left.emplace(x, y);
    }
  }
  std::vector<int> sizes;
  while (!left.empty()) {
    std::vector patch{left.extract(left.begin()).value()};
    for (std::size_t next = 0; next < patch.size(); ++next) {
      for (int near = 0; near < side * side; ++near) {
        const std::pair other{patch[next].first + near % side - reach,
                              patch[next].second + near / side - reach};
        if (left.erase(other) > 0) patch.push_back(other);
      }
    }
    if (patch.size() > 4) sizes.push_back(static_cast<int>(patch.size()));
  }
  return sizes;
}

class Sample : public Stage {
 public:
  void SetUp() override {
    if (!shared_file("gltf/expected.tsv")) GTEST_SKIP() << "needs gltf/ of the outside data";
  }

  /// With no perspective, 300 pixels to the model's longest side, and its middle at (200, 150) of 400 by 300.
  /// It must look the same as one entity and as an entity for each node.
  Image picture_of(const std::string& name, glm::vec3 from = {0, 0, 1}, const std::string& ending = ".glb") {
    const AssetId model = assets->load(*shared_file("gltf/" + name + "/" + name + ending));
    const Bounds bounds = assets->model(model)->bounds;
    const float side = std::max({bounds.size().x, bounds.size().y, bounds.size().z});
    const auto draw_with = [&](const std::function<void()>& spawn) {
      world = new_world();
      world.set_resource(Camera{
          .eye = bounds.centre() + 2 * side * from, .target = bounds.centre(), .orthographic_height = side});
      spawn();
      return renderer.draw(std::vector{world.light_snapshot()}, 402);
    };
    const Image whole = draw_with([&] { world.spawn(Transform{}, Drawn{model}); });
    const Image nodes = draw_with([&] { spawn_model(world, *assets, model); });
    std::size_t unlike = 0;
    for (std::size_t i = 0; i < whole.rgba.size(); ++i)
      unlike += std::abs(whole.rgba[i] - nodes.rgba[i]) > 8 ? 1 : 0;
    EXPECT_LT(unlike, 100) << name;
    return whole;
  }
};

TEST_F(Sample, TheTextureCardPassesAllEightRows) {
  const Image picture = picture_of("TextureSettingsTest");
  EXPECT_THAT(patches(picture, pure({true, false, false})), testing::IsEmpty());
  std::vector<int> marks = patches(picture, pure({false, true, false}));
  ASSERT_EQ(marks.size(), 16);
  // Twelve ticks, and for clamping four whole squares.
  std::ranges::sort(marks);
  EXPECT_LT(marks[11], marks[0] * 3 / 2);
  EXPECT_GT(marks[12], marks[11] * 4);
}

TEST_F(Sample, TheNegativeScaleCardShowsSixTicksAndBallsThatAreLitAlike) {
  const Image picture = picture_of("NegativeScaleTest");
  EXPECT_THAT(patches(picture, pure({true, false, false})), testing::IsEmpty());
  EXPECT_EQ(patches(picture, pure({false, true, false})).size(), 6);
  for (const std::uint32_t y : {174, 183, 247, 256}) {
    const int plain = pixel(picture, 230, y).r;
    EXPECT_GT(plain, 150);
    EXPECT_NEAR(pixel(picture, 288, y).r, plain, 12) << y;
  }
  EXPECT_GT(pixel(picture, 288, 174).r, pixel(picture, 288, 188).r + 20);
}

TEST_F(Sample, EachArrowOfTheOrientationCardMeetsItsTarget) {
  // They meet tip to tip, where both are thinner than a pixel.
  for (int axis = 0; axis < 3; ++axis) {
    glm::bvec3 primary{false};
    primary[axis] = true;
    for (const bool is_front : {true, false}) {
      const Image picture = picture_of("OrientationTest", glm::vec3{primary} * (is_front ? 1.0F : -1.0F));
      EXPECT_THAT(patches(picture, pure(is_front ? primary : glm::not_(primary)), 6),
                  testing::ElementsAre(testing::Gt(2000)))
          << axis << (is_front ? " front" : " back");
    }
  }
}

TEST_F(Sample, TheBoxesAndTheTriangleHaveTheirColoursAndShapes) {
  EXPECT_THAT(patches(picture_of("Box"), pure({true, false, false})), testing::ElementsAre(300 * 300));

  const Image colours = picture_of("BoxVertexColors");
  EXPECT_TRUE(pure({false, false, true})(pixel(colours, 53, 298)));
  EXPECT_TRUE(pure({true, false, true})(pixel(colours, 348, 298)));
  EXPECT_TRUE(pure({false, true, true})(pixel(colours, 53, 3)));

  const auto is_grey = [](glm::ivec3 rgb) { return rgb.r >= rgb.b && rgb.r < 250; };
  const Image triangle = picture_of("TriangleWithoutIndices", {0, 0, 1}, ".gltf");
  EXPECT_THAT(patches(triangle, is_grey),
              testing::ElementsAre(testing::AllOf(testing::Gt(44'500), testing::Lt(45'500))));
  EXPECT_TRUE(is_grey(pixel(triangle, 60, 290)));
}

TEST_F(Sample, TheFoxHasItsCoatAndTheInstancedBoxesAreAllThere) {
  const auto is_orange = [](glm::ivec3 rgb) { return rgb.r > rgb.g + 30 && rgb.g > rgb.b + 30; };
  EXPECT_THAT(patches(picture_of("Fox", {-1, 0, 0}), is_orange), testing::Contains(testing::Gt(8000)));
  picture_of("SimpleInstancing");
  EXPECT_EQ(renderer.count_visible(), 125);
}

TEST_F(Sample, StemsShowThroughBothGlassVases) {
  const Image picture = picture_of("GlassVaseFlowers");
  for (const std::uint32_t middle : {122, 286}) {
    int stem = 0;
    int glass = 0;
    for (std::uint32_t x = middle - 35; x < middle + 35; ++x) {
      const glm::ivec3 rgb = pixel(picture, x, 195);
      stem += rgb.g > rgb.b ? 1 : 0;
      glass += rgb.b > rgb.g && glm::distance(glm::vec3{rgb}, glm::vec3{pixel(picture, 5, 195)}) > 8 ? 1 : 0;
    }
    EXPECT_GT(stem, 3) << middle;
    EXPECT_GT(glass, 25) << middle;
  }
}

}  // namespace
}  // namespace orrery::test
