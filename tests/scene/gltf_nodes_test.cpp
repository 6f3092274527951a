#include <orrery/scene/hierarchy.hpp>
#include <orrery/scene/inspect.hpp>
#include <orrery/scene/limits.hpp>
#include <orrery/scene/spawn_model.hpp>

#include "gltf_sample.hpp"

namespace orrery {
namespace {

using nlohmann::json;

class GltfNodes : public test::GltfSample {
 public:
  /// Puts the values in a buffer of their own, and returns the number of its view.
  template <class T>
  std::size_t add_view(const std::vector<T>& values) {
    const std::string name = "extra" + std::to_string(document["buffers"].size()) + ".bin";
    const std::string bytes = test::bytes_of(values);
    save(name, bytes);
    document["bufferViews"].push_back({{"buffer", document["buffers"].size()}, {"byteLength", bytes.size()}});
    document["buffers"].push_back({{"uri", name}, {"byteLength", bytes.size()}});
    return document["bufferViews"].size() - 1;
  }

  /// Gives node 0 two instances with this attribute, and returns its accessor.
  template <class T>
  json& instance(const char* attribute, const char* type, int number_type, const std::vector<T>& values) {
    document["extensionsUsed"] = document["extensionsRequired"] = {"EXT_mesh_gpu_instancing"};
    document["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"][attribute] =
        document["accessors"].size();
    document["accessors"].push_back(
        {{"bufferView", add_view(values)}, {"componentType", number_type}, {"count", 2}, {"type", type}});
    return document["accessors"].back();
  }

  static void expect_bounds(const Inspection& found, glm::vec3 min, glm::vec3 max) {
    EXPECT_LT(glm::distance(found.bounds.min, min), 1e-4F) << to_json(found.bounds);
    EXPECT_LT(glm::distance(found.bounds.max, max), 1e-4F) << to_json(found.bounds);
  }

  World world{Game{}};
};

TEST_F(GltfNodes, SpawnAsNamedEntitiesThatShowWhatTheModelDoes) {
  // The arm is mirrored in x and turned a quarter about z, and its parent's scale is uneven.
  document["nodes"] = json::parse(R"([
    {"name": "Body", "scale": [2, 1, 1], "children": [2]}, {"mesh": 0, "translation": [0, 0, 5]},
    {"name": "Arm", "mesh": 0, "matrix": [0,-1,0,0, -1,0,0,0, 0,0,1,0, 3,0,0,1]}, {"name": "Unused", "mesh": 0}])");
  document["scenes"][0]["nodes"] = {0, 1};
  const AssetId model = assets.load(save());
  const Inspection whole = inspect(*assets.model(model));
  EXPECT_EQ(whole.nodes, 3);
  EXPECT_EQ(whole.instances, 2);
  EXPECT_EQ(whole.mirrored, 1);
  EXPECT_EQ(whole.triangles, 2);
  expect_bounds(whole, {0, -1, 0}, {6, 1, 5});

  const Handle root = spawn_model(world, assets, model, {.position = {0, 10, 0}});
  const Entity arm = find_named(world, "Body/Arm", root);
  EXPECT_EQ(world.get<WorldTransform>(arm).matrix[3], glm::vec3(6, 10, 0));
  EXPECT_EQ(world.get<Drawn>(arm).model, world.get<Drawn>(find_named(world, "node 1")).model);
  EXPECT_FALSE(world.has<Drawn>(find_named(world, "Body")));
  const Inspection spawned = inspect(world, assets);
  EXPECT_EQ(spawned.nodes, 4);
  EXPECT_EQ(spawned.instances, 2);
  EXPECT_EQ(spawned.mirrored, 1);
  expect_bounds(spawned, {0, 9, 0}, {6, 11, 5});

  despawn_tree(world, root);
  expect_bounds(inspect(world, assets), {0, 0, 0}, {0, 0, 0});
  EXPECT_EQ(world.get<Drawn>(spawn_model(world, assets, shapes::sphere)).model, shapes::sphere);
}

TEST_F(GltfNodes, InstancesLieInTheirNodesSpaceAndDoNotRepeatItsChildren) {
  document["nodes"] = json::parse(R"([{"mesh": 0, "scale": [2, 2, 2], "children": [1]}, {"mesh": 0}])");
  instance<float>("TRANSLATION", "VEC3", 5126, {0, 0, 1, 10, 0, 0});
  instance<float>("SCALE", "VEC3", 5126, {1, 1, -1, 3, 1, 1});
  instance<std::int16_t>("ROTATION", "VEC4", 5122, {0, 0, 0, 32767, 0, 0, 23170, 23170})["normalized"] = true;
  const AssetId model = assets.load(save());
  spawn_model(world, assets, model);
  for (const Inspection& found : {inspect(*assets.model(model)), inspect(world, assets)}) {
    EXPECT_EQ(found.instances, 3);
    EXPECT_EQ(found.mirrored, 1);
    expect_bounds(found, {0, 0, 0}, {20, 6, 2});
  }
  EXPECT_EQ(inspect(*assets.model(model)).nodes, 2);
  EXPECT_EQ(world.get<Transform>(find_named(world, "node 0/instance 1")).position.x, 10);
}

TEST_F(GltfNodes, InstancesMayBeInterleavedOrSparse) {
  const json sparse{{"count", 1},
                    {"indices", {{"bufferView", add_view<std::uint8_t>({1})}, {"componentType", 5121}}},
                    {"values", {{"bufferView", add_view<float>({0, 7, 0})}}}};
  json& accessor = instance<float>("TRANSLATION", "VEC3", 5126, {99, 1, 0, 0, 99, 4, 0, 0});
  accessor["byteOffset"] = 4;
  document["bufferViews"].back()["byteStride"] = 16;
  expect_bounds(inspect(*load()), {1, 0, 0}, {5, 1, 0});
  accessor["sparse"] = sparse;
  expect_bounds(inspect(*load()), {0, 0, 0}, {2, 8, 0});
  accessor.erase("bufferView");
  expect_bounds(inspect(*load()), {0, 0, 0}, {1, 8, 0});
}

TEST_F(GltfNodes, FaultyInstancesAreRefused) {
  json& accessor = instance<float>("TRANSLATION", "VEC3", 5126, {0, 0, 0, 1, 0, 0});
  accessor["count"] = 3;
  expect_refused(save(), "past its buffer");
  accessor["count"] = max_model_nodes;
  expect_refused(save(), "over 1000000 nodes");
  accessor.update({{"count", 1}, {"type", "VEC2"}});
  expect_refused(save(), "vectors of 3 floats");
  instance<float>("SCALE", "VEC3", 5126, {1, 1, 1, 1, 1, 1});
  expect_refused(save(), "differ in length");
  document["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = json::object();
  expect_refused(save(), "no attributes");
}

TEST_F(GltfNodes, InspectingNamesAnEntityWhoseModelIsUnknown) {
  world.spawn(Name{"Ghost"}, Transform{}, Drawn{AssetId{99}});
  EXPECT_THAT([&] { inspect(world, assets); }, testing::ThrowsMessage<Error>(testing::HasSubstr("'Ghost'")));
}

}  // namespace
}  // namespace orrery
