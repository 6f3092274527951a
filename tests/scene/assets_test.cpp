#include <gmock/gmock.h>

#include <glm/ext/matrix_transform.hpp>
#include <limits>
#include <orrery/core/error.hpp>
#include <orrery/scene/assets.hpp>
#include <thread>

namespace orrery {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* rocket = ORRERY_SOURCE_DIR "/examples/models/rocket.glb";

Part triangle(float width = 1) {
  const Mesh mesh{{{{0, 0, 0}}, {{width, 0, 0}}, {{0, 1, 0}}}, {0, 1, 2}};
  return {std::make_shared<const Mesh>(mesh), std::make_shared<const Material>()};
}

TEST(Shapes, FillTheUnitCubeAndFaceOutwards) {
  const Assets assets;
  for (const AssetId& id : {shapes::box, shapes::sphere, shapes::cylinder, shapes::plane}) {
    SCOPED_TRACE(id.value);
    const auto model = assets.model(id);
    const glm::vec3 corner{0.5F, id == shapes::plane ? 0.0F : 0.5F, 0.5F};
    EXPECT_LT(glm::distance(model->bounds.max, corner), 1e-6F);
    EXPECT_LT(glm::distance(model->bounds.min, -corner), 1e-6F);

    const Mesh& mesh = *model->parts.at(0).mesh;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
      const auto at = [&](std::size_t k) { return mesh.vertices[mesh.indices[i + k]]; };
      const glm::vec3 facing = glm::cross(at(1).position - at(0).position, at(2).position - at(0).position);
      EXPECT_GT(glm::dot(glm::normalize(facing), at(0).normal), 0.9F);
      EXPECT_GE(glm::dot(facing, at(0).position), 0.0F);
    }
  }
}

TEST(Assets, AnIdFollowsTheContentAndNotTheOrder) {
  Assets first;
  Assets second;
  const AssetId narrow = first.add({triangle(1)});
  const AssetId wide = first.add({triangle(2)});
  EXPECT_NE(narrow, wide);
  EXPECT_EQ(second.add({triangle(2)}), wide);
  EXPECT_EQ(second.add({triangle(1)}), narrow);

  Part red = triangle();
  red.material = std::make_shared<const Material>(Material{.colour = {1, 0, 0, 1}, .texture = nullptr});
  EXPECT_NE(first.add({red}), narrow);
}

TEST(Assets, IdsThatStoredWorldsHoldDoNotChange) {
  Assets assets;
  EXPECT_EQ(assets.add({triangle()}).value, 2579214362718414359U);
}

TEST(Assets, AUnitSizedCopyIsCentredAndSharesItsMesh) {
  Assets assets;
  Part part = triangle(4);
  part.transform = glm::translate(glm::mat4{1}, {10, 20, 30});
  const AssetId original = assets.add({part});
  const auto unit = assets.model(assets.unit_sized(original));
  const std::vector<glm::vec3> expected{{-0.5F, -0.125F, 0}, {0.5F, -0.125F, 0}, {-0.5F, 0.125F, 0}};
  EXPECT_EQ(unit->positions(), expected);
  EXPECT_EQ(unit->parts.at(0).mesh, part.mesh);
  EXPECT_EQ(assets.model(original)->bounds.min, glm::vec3(10, 20, 30));
}

TEST(Assets, RefusesWhatCannotBeDrawn) {
  Assets assets;
  const auto expect_refused = [&](const std::vector<Part>& parts, const char* cause) {
    EXPECT_THAT([&] { assets.add(parts); }, ThrowsMessage<Error>(HasSubstr(cause)));
  };
  const auto with_indices = [](std::vector<std::uint32_t> indices) {
    Part part = triangle();
    part.mesh = std::make_shared<const Mesh>(Mesh{part.mesh->vertices, std::move(indices)});
    return part;
  };
  expect_refused({}, "no triangles");
  expect_refused({triangle(), Part{}}, "part 1 of the model lacks a mesh");
  expect_refused({with_indices({0, 1})}, "not made of triangles");
  expect_refused({with_indices({0, 1, 3})}, "past its last vertex");
  expect_refused({triangle(std::numeric_limits<float>::quiet_NaN())}, "no finite position");

  Part part = triangle();
  part.transform = glm::scale(glm::mat4{1}, glm::vec3{0});
  expect_refused({part}, "at one point");
  part.material =
      std::make_shared<const Material>(Material{.texture = std::make_shared<Image>(Image{2, 2, {0}})});
  expect_refused({part}, "does not match its pixels");
}

TEST(Assets, AnUnknownIdIsNamed) {
  EXPECT_THAT([] { return Assets{}.model(AssetId{0xABC}); },
              ThrowsMessage<Error>(HasSubstr("0000000000000abc")));
}

TEST(Assets, ThreadsThatLoadOneFileShareOneModel) {
  Assets assets;
  std::vector<std::shared_ptr<const Model>> models(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(models.size());
    for (auto& model : models) threads.emplace_back([&] { model = assets.model(assets.load(rocket)); });
  }
  EXPECT_THAT(models, testing::Each(models[0]));
  EXPECT_NE(models[0]->parts.at(0).material->texture, nullptr);
}

}  // namespace
}  // namespace orrery
