#pragma once

#include <gmock/gmock.h>
#include <png.h>

#include <nlohmann/json.hpp>
#include <orrery/core/error.hpp>
#include <orrery/scene/assets.hpp>

#include "support/files.hpp"

namespace orrery::test {

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

inline std::string png_of(const Image& image) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = image.width;
  png.height = image.height;
  png.format = PNG_FORMAT_RGBA;
  std::string bytes(image.rgba.size() + 1024, '\0');
  png_alloc_size_t size = bytes.size();
  EXPECT_TRUE(png_image_write_to_memory(&png, bytes.data(), &size, 0, image.rgba.data(), 0, nullptr));
  return bytes.substr(0, size);
}

/// One textured, coloured triangle with no normals or indices, which a test alters and then saves.
class GltfSample : public testing::Test {
 public:
  GltfSample() {
    write_file(dir / "data.bin", buffer);
    write_file(dir / "paint.png", png_of(paint));
  }

  std::filesystem::path save(const std::string& name, std::string_view bytes) const {
    write_file(dir / name, bytes);
    return dir / name;
  }
  std::filesystem::path save() const { return save("model.gltf", document.dump(2)); }
  std::shared_ptr<const Model> load() { return assets.model(assets.load(save())); }

  /// The same model as one binary file.
  std::string glb() const {
    const auto word = [](std::size_t n) { return bytes_of(std::vector{static_cast<std::uint32_t>(n)}); };
    const std::string png = png_of(paint);
    std::string binary = buffer + png;
    nlohmann::json inner = document;
    inner["buffers"][0] = {{"byteLength", binary.size()}};
    inner["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", png.size()}});
    inner["images"][0] = {{"bufferView", 1}, {"mimeType", "image/png"}};
    std::string text = inner.dump();
    text.resize((text.size() + 3) / 4 * 4, ' ');
    binary.resize((binary.size() + 3) / 4 * 4);
    const std::string chunks =
        word(text.size()) + "JSON" + text + word(binary.size()) + "BIN" + '\0' + binary;
    return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
  }

  /// The message must name the file, then the cause, then a remedy after a semicolon.
  void expect_refused(const std::filesystem::path& file, const std::string& cause) {
    using testing::HasSubstr;
    EXPECT_THAT(
        [&] { assets.load(file); },
        testing::ThrowsMessage<Error>(AllOf(HasSubstr(file.string()), HasSubstr(cause), HasSubstr("; "))));
  }

  TempDir dir;
  Assets assets;
  Image paint{2, 1, {255, 0, 0, 255, 0, 0, 255, 128}};
  std::string buffer = bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 1, 0}) +
                       bytes_of<float>({0, 0.25F, 1, 0, 0, 1}) + bytes_of<float>({1, 0, 0, 0, 1, 0, 0, 0, 1});
  nlohmann::json document = nlohmann::json::parse(R"({
    "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "COLOR_0": 2}, "material": 0}]}],
    "materials": [{"pbrMetallicRoughness":
      {"baseColorFactor": [0.5, 0.25, 1, 1], "baseColorTexture": {"index": 0}}}],
    "textures": [{"source": 0, "sampler": 0}], "samplers": [{"wrapS": 33071, "wrapT": 33648}],
    "images": [{"uri": "paint.png"}],
    "accessors": [
      {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
      {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC2"},
      {"bufferView": 0, "byteOffset": 60, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 96}], "buffers": [{"uri": "data.bin", "byteLength": 96}]})");
};

}  // namespace orrery::test
