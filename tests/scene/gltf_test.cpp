#include <turbojpeg.h>

#include <assimp/Base64.hpp>
#include <orrery/scene/limits.hpp>

#include "gltf_sample.hpp"

namespace orrery {
namespace {

using nlohmann::json;
using Gltf = test::GltfSample;
using BadGltf = test::GltfSample;

std::string jpeg_of(const Image& image, TJPF channels = TJPF_RGBA) {
  const std::unique_ptr<void, decltype(&tj3Destroy)> jpeg{tj3Init(TJINIT_COMPRESS), tj3Destroy};
  tj3Set(jpeg.get(), TJPARAM_QUALITY, 100);
  tj3Set(jpeg.get(), TJPARAM_SUBSAMP, TJSAMP_444);
  unsigned char* data = nullptr;
  std::size_t size = 0;
  EXPECT_EQ(tj3Compress8(jpeg.get(), image.rgba.data(), static_cast<int>(image.width), 0,
                         static_cast<int>(image.height), channels, &data, &size),
            0);
  const std::string bytes{data, data + size};
  tj3Free(data);
  return bytes;
}

std::string base64_of(const std::string& bytes) {
  return Assimp::Base64::Encode(std::vector<std::uint8_t>{bytes.begin(), bytes.end()});
}

TEST_F(Gltf, ReadsVerticesAndTheirMaterial) {
  const Part part = load()->parts.at(0);
  EXPECT_THAT(part.mesh->indices, testing::ElementsAre(0, 1, 2));
  EXPECT_EQ(part.mesh->vertices.at(0).uv, glm::vec2(0, 0.25F));
  EXPECT_EQ(part.mesh->vertices.at(1).colour, glm::vec4(0, 1, 0, 1));
  EXPECT_EQ(part.mesh->vertices.at(2).normal, glm::vec3(0, 0, 1));
  EXPECT_EQ(part.material->colour, glm::vec4(0.5F, 0.25F, 1, 1));
  EXPECT_EQ(*part.material->texture, paint);
  EXPECT_EQ(part.material->wrap_u, Wrap::clamp);
  EXPECT_EQ(part.material->wrap_v, Wrap::mirror);
  EXPECT_EQ(part.material->alpha_cutoff, 0);
  EXPECT_FALSE(part.material->double_sided);
}

TEST_F(Gltf, ReadsMasksAndDoubleSides) {
  document["materials"][0].update({{"alphaMode", "MASK"}, {"alphaCutoff", 0.25}, {"doubleSided", true}});
  const Part part = load()->parts.at(0);
  EXPECT_EQ(part.material->alpha_cutoff, 0.25F);
  EXPECT_TRUE(part.material->double_sided);
}

TEST_F(Gltf, BlendedSurfacesAndGlassAreSeeThrough) {
  json& material = document["materials"][0];
  EXPECT_FALSE(load()->parts.at(0).material->see_through);
  material["alphaMode"] = "BLEND";
  EXPECT_TRUE(load()->parts.at(0).material->see_through);

  material.erase("alphaMode");
  document["extensionsUsed"] = {"KHR_materials_transmission"};
  material["extensions"]["KHR_materials_transmission"]["transmissionFactor"] = 1;
  const Material glass = *load()->parts.at(0).material;
  EXPECT_TRUE(glass.see_through);
  EXPECT_FLOAT_EQ(glass.colour.a, 0.3F);
}

TEST_F(Gltf, ATextureMayBeMovedAndScaledButNotRotated) {
  document["extensionsUsed"] = document["extensionsRequired"] = {"KHR_texture_transform"};
  json& fit = document
      ["/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform"_json_pointer];
  fit = {{"offset", {0.5, 0.125}}, {"scale", {3, 2}}};
  const Part part = load()->parts.at(0);
  EXPECT_EQ(part.mesh->vertices.at(0).uv, glm::vec2(0.5F, 0.625F));
  EXPECT_EQ(part.mesh->vertices.at(1).uv, glm::vec2(3.5F, 0.125F));
  fit["rotation"] = 1;
  expect_refused(save(), "rotates a texture");
}

TEST_F(Gltf, ReadsListsStripsAndFansWhole) {
  const auto with_indices = [this](int mode, const std::vector<std::uint32_t>& indices) {
    const std::size_t bytes = indices.size() * sizeof(std::uint32_t);
    save("indices.bin", test::bytes_of(indices));
    document["buffers"][1] = {{"uri", "indices.bin"}, {"byteLength", bytes}};
    document["bufferViews"][1] = {{"buffer", 1}, {"byteLength", bytes}};
    document["accessors"][3] = {
        {"bufferView", 1}, {"componentType", 5125}, {"count", indices.size()}, {"type", "SCALAR"}};
    document["meshes"][0]["primitives"][0].update({{"indices", 3}, {"mode", mode}});
    return save();
  };
  for (const auto& [mode, triangles] : {std::pair{4, 2}, {5, 4}, {6, 4}}) {
    EXPECT_EQ(assets.model(assets.load(with_indices(mode, {0, 1, 2, 2, 1, 0})))->triangles(), triangles);
    expect_refused(with_indices(mode, {0, 1, 2, 2, 1, 3}), "triangles are damaged");
  }
}

TEST_F(Gltf, ReadsDataUris) {
  const AssetId clean{assets.load(save()).value};
  document["buffers"][0]["uri"] = "data:application/octet-stream;base64," + base64_of(buffer);
  document["images"][0]["uri"] = "data:image/png;base64," + base64_of(test::png_of(paint));
  EXPECT_EQ(assets.load(save("elsewhere/model.gltf", document.dump())), clean);
  document["buffers"][0]["uri"] = "data:application/octet-stream;base64," + base64_of(buffer.substr(0, 48));
  expect_refused(save(), "cut short");
  for (const char* damaged : {"data:;base64,AAA", "data:;base64,AA\u00e9", "data:,text"}) {
    document["buffers"][0]["uri"] = damaged;
    expect_refused(save(), "base64");
  }
}

TEST_F(Gltf, ShowsTheDefaultSceneThroughItsNodes) {
  document["nodes"] = json::parse(R"([{"mesh": 0}, {"mesh": 0, "scale": [2, 2, 2], "children": [2]},
                                      {"mesh": 0, "translation": [3, 0, 1]}])");
  document["scenes"].push_back({{"nodes", {1}}});
  document["scene"] = 1;
  const auto model = load();
  ASSERT_EQ(model->parts.size(), 2);
  EXPECT_EQ(model->parts[0].mesh, model->parts[1].mesh);
  EXPECT_EQ(model->bounds.max, glm::vec3(8, 2, 2));
}

TEST_F(Gltf, ReadsAJpegTexture) {
  const std::string jpeg = jpeg_of({1, 1, {200, 100, 50, 255}});
  save("paint.png", jpeg);
  const Image texture = *load()->parts.at(0).material->texture;
  const auto near = [](int value) { return testing::AllOf(testing::Ge(value - 2), testing::Le(value + 2)); };
  EXPECT_THAT(texture.rgba, testing::ElementsAre(near(200), near(100), near(50), 255));

  save("paint.png", jpeg.substr(0, jpeg.size() / 2));
  expect_refused(save(), "'paint.png' is cut short");
  save("paint.png", jpeg_of({1, 1, {200, 100, 50, 255}}, TJPF_CMYK));
  expect_refused(save(), "'paint.png' is in CMYK");
}

TEST_F(Gltf, TheWayAFileIsSavedDoesNotChangeItsId) {
  const AssetId clean = assets.load(save());
  std::string windows = "\xEF\xBB\xBF\r\n";
  for (const char c : document.dump(2)) windows += c == '\n' ? "\r\n" : std::string{c};
  EXPECT_EQ(assets.load(save("MODEL.GLTF", windows)), clean);
  EXPECT_EQ(assets.load(save("commented.gltf", "// A triangle\n" + document.dump())), clean);
  EXPECT_EQ(assets.load(save("mes modèles/Été 1.GLB", glb())), clean);
  EXPECT_EQ(assets.load(save("binary.gltf", glb())), clean);

  save("é/100% data.bin", buffer);
  save("é/my pâint.png", test::png_of(paint));
  document["buffers"][0]["uri"] = "100% data.bin";
  document["images"][0]["uri"] = "my%20p%C3%A2int.png";
  document.erase("scene");
  EXPECT_EQ(assets.load(save("é/no extension", document.dump())), clean);
}

TEST_F(BadGltf, AFileOfAnotherKindIsNamedForWhatItIs) {
  using namespace std::string_view_literals;
  expect_refused(dir / "absent.glb", "does not exist");
  expect_refused(dir.path(), "is a folder");
  expect_refused(save("empty.glb", ""), "is empty");
  expect_refused(save("picture.gif", "GIF89a"), "not a glTF model");
  expect_refused(save("store.glb", "SQLite format 3\0\x10\0\x01\x01"sv), "not a glTF model");
  expect_refused(save("package.gltf", R"({"name": "other"})"), "JSON but not a glTF model");
  expect_refused(save("old.gltf", R"({"asset": {"version": "1.0"}})"), "glTF 1.0");
  expect_refused(save("wide.gltf", "\xFF\xFE{\0}\0"sv), "UTF-16");
  expect_refused(save("typo.gltf", "{\n\"asset\": ,}"), "line 2");
}

TEST_F(BadGltf, EveryCutOfAFileIsReportedAsOne) {
  const std::string binary = glb();
  for (std::size_t size = 1; size < binary.size(); ++size) {
    expect_refused(save("cut.glb", binary.substr(0, size)), size < 4 ? "not a glTF model" : "cut short");
  }
  const std::string text = document.dump();
  for (std::size_t size = 1; size < text.size(); ++size) {
    expect_refused(save("cut.gltf", text.substr(0, size)), "cut short");
  }
}

TEST_F(BadGltf, AFaultyFileBesideItIsNamed) {
  save("paint.png", test::png_of(paint).substr(0, 50));
  expect_refused(save(), "'paint.png' is cut short");
  save("paint.png", "GIF89a");
  expect_refused(save(), "neither a PNG nor a JPEG");
  std::filesystem::remove(dir / "paint.png");
  expect_refused(save(), "paint.png' does not exist");
  save("data.bin", buffer.substr(0, 40));
  expect_refused(save(), "'data.bin' is cut short");
  std::filesystem::remove(dir / "data.bin");
  expect_refused(save(), "data.bin' does not exist");
}

TEST_F(BadGltf, AFaultInTheDocumentIsNamed) {
  const auto expect_fault = [this](const char* place, const char* value, const char* cause) {
    SCOPED_TRACE(place);
    json altered = document;
    altered[json::json_pointer{place}] = json::parse(value);
    expect_refused(save("altered.gltf", altered.dump()), cause);
  };
  expect_fault("/meshes", "[]", "no triangles");
  expect_fault("/meshes/0/primitives/0/mode", "0", "no triangles");
  expect_fault("/meshes/0/primitives/0/attributes", "{}", "no triangles");
  expect_fault("/nodes/0", "{}", "no triangles");
  expect_fault("/scenes", "[]", "no scene");
  expect_fault("/scenes/0/nodes", "[0, 0]", "a node twice");
  expect_fault("/nodes/0/children", "[0]", "loop");
  expect_fault("/nodes", R"([{"children": [1, 1]}, {"mesh": 0}])", "two parents");
  expect_fault("/nodes/0/mesh", "7", "not valid glTF");
  expect_fault("/buffers/0/byteLength", R"("many")", "not valid glTF");
  expect_fault("/accessors/0/count", "3000", "not valid glTF");
  expect_fault("/accessors/1/componentType", "5123", "TEXCOORD_0 values are not floats");
  expect_fault("/nodes/0/scale", "[1, 1]", "scale needs 3 numbers");
  expect_fault("/extensionsRequired", R"(["KHR_draco_mesh_compression"])", "KHR_draco_mesh_compression");
  expect_fault("/extensionsRequired",
               R"(["KHR_texture_transform", "KHR_materials_sheen", "KHR_lights_punctual"])",
               "extension KHR_materials_sheen and KHR_lights_punctual,");
}

TEST_F(BadGltf, AnyWrongValueLoadsOrIsRefused) {
  int refused = 0;
  const json places = document.flatten();
  for (const auto& place : places.items()) {
    for (const json& value : {json(-1), json(0), json(2), json(5121), json("SCALAR"), json("MAT4"), json()}) {
      SCOPED_TRACE(place.key() + " = " + value.dump());
      json altered = document;
      altered[json::json_pointer{place.key()}] = value;
      try {
        EXPECT_GT(assets.model(assets.load(save("altered.gltf", altered.dump())))->triangles(), 0);
      } catch (const Error& error) {
        EXPECT_THAT(error.what(), testing::HasSubstr("altered.gltf"));
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, 100);
}

TEST_F(BadGltf, InputPastALimitIsRefused) {
  const auto huge = save("huge.glb", glb());
  std::filesystem::resize_file(huge, max_asset_file_bytes + 1);
  expect_refused(huge, std::to_string(max_asset_file_bytes >> 20U) + " MiB");

  constexpr std::uint32_t too_wide = max_texture_side + 1;
  save("paint.png", test::png_of({too_wide, 1, std::vector<std::uint8_t>(4 * too_wide)}));
  expect_refused(save(), "8193 by 1 pixels");

  document["accessors"][0]["count"] = max_model_vertices + 1;
  expect_refused(save(), "over 30000000 vertices");

  for (std::size_t i = 0; i < max_node_depth; ++i) document["nodes"].push_back({{"children", {i}}});
  expect_refused(save(), "over 256 deep");

  const std::string nest = std::string(100'000, '[') + std::string(100'000, ']');
  expect_refused(save("deep.gltf", R"({"asset": {"version": "2.0"}, "extras": )" + nest + "}"), "nests");
}

}  // namespace
}  // namespace orrery
