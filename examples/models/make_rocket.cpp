// Writes rocket.glb, the demo's model: one mesh and one painted texture.
#include <png.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <functional>
#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>
#include <iostream>
#include <nlohmann/json.hpp>
#include <numbers>
#include <string>
#include <vector>

namespace {

using glm::vec2;
using glm::vec3;
using Colour = glm::u8vec3;

constexpr float pi = std::numbers::pi_v<float>;
constexpr int texture_side = 256;
constexpr float hull_share = 0.9F;  // Of the texture's rows. Those below are swatches of plain paint.

constexpr Colour red{226, 58, 46};
constexpr Colour cream{252, 244, 226};
constexpr Colour navy{32, 58, 104};
constexpr Colour gold{250, 184, 48};
constexpr Colour glass{84, 196, 240};
constexpr Colour steel{84, 90, 104};
constexpr std::array swatches{red, gold, glass, steel};

vec2 swatch(Colour colour) {
  const auto index = std::ranges::find(swatches, colour) - swatches.begin();
  return {(static_cast<float>(index) + 0.5F) / swatches.size(), (1 + hull_share) / 2};
}

/// `u` runs around the hull, and `v` from its nose to its tail.
Colour hull_paint(float u, float v) {
  if (v < 0.31F) return red;
  if (v < 0.34F) return gold;
  if (v < 0.65F) return cream;
  if (v < 0.77F) return (static_cast<int>(u * 18) % 2 == 0) == (v < 0.71F) ? navy : cream;
  return v < 0.80F ? gold : red;
}

std::string texture_png() {
  std::vector<Colour> pixels;
  for (int y = 0; y < texture_side; ++y) {
    for (int x = 0; x < texture_side; ++x) {
      const vec2 uv = (vec2{x, y} + 0.5F) / float{texture_side};
      pixels.push_back(uv.y < hull_share ? hull_paint(uv.x, uv.y / hull_share)
                                         : swatches.at(static_cast<std::size_t>(uv.x * swatches.size())));
    }
  }
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = png.height = texture_side;
  png.format = PNG_FORMAT_RGB;
  std::string bytes(pixels.size() * sizeof(Colour), '\0');
  png_alloc_size_t size = bytes.size();
  if (png_image_write_to_memory(&png, bytes.data(), &size, 0, pixels.data(), 0, nullptr) == 0) {
    throw std::runtime_error{png.message};
  }
  return bytes.substr(0, size);
}

struct Mesh {
  std::vector<vec3> positions;
  std::vector<vec3> normals;
  std::vector<vec2> uvs;
  std::vector<std::uint16_t> indices;

  /// Samples `shape` over the unit square, where u runs around an axis and v down it.
  void add(int columns, int rows, glm::quat turn, const std::function<vec3(float, float)>& shape,
           const std::function<vec2(float, float)>& uv) {
    constexpr float step = 0.004F;
    for (int row = 0; row <= rows; ++row) {
      for (int column = 0; column <= columns; ++column) {
        const float u = static_cast<float>(column) / static_cast<float>(columns);
        const float v = static_cast<float>(row) / static_cast<float>(rows);
        const float off_pole = glm::clamp(v, 2 * step, 1 - 2 * step);
        const vec3 down = shape(u, off_pole + step) - shape(u, off_pole - step);
        const vec3 around = shape(u + step, off_pole) - shape(u - step, off_pole);
        const auto here = static_cast<int>(positions.size());
        positions.push_back(turn * shape(u, v));
        normals.push_back(turn * glm::normalize(glm::cross(down, around)));
        uvs.push_back(uv(u, v));
        if (row == 0 || column == 0) continue;
        const int above = here - columns - 1;
        for (const int index : {above - 1, here - 1, here, above - 1, here, above}) {
          indices.push_back(static_cast<std::uint16_t>(index));
        }
      }
    }
  }
};

vec3 around_y(float u, float radius, float y) {
  return {radius * std::sin(2 * pi * u), y, radius * std::cos(2 * pi * u)};
}

vec3 hull(float u, float v) {
  const float depth = (1 - std::cos(pi * v)) / 2;
  const float radius = 0.27F * std::pow(std::sin(pi * v), 0.9F) * (0.62F + 1.3F * depth - depth * depth);
  return around_y(u, v < 1 ? radius : 0, 0.5F - 0.86F * depth);
}

vec3 nozzle(float u, float v) {
  const float radius = 0.10F + 0.035F * std::sin(2 * pi * v) + 0.03F * (1 - std::cos(2 * pi * v)) / 2;
  return around_y(u, radius, -0.37F + 0.07F * std::cos(2 * pi * v));
}

/// A flattened horn that leaves the hull and curves down to a round foot.
vec3 fin(float u, float v) {
  const float along = (1 - std::cos(pi * v)) / 2;
  const float girth = std::sqrt(std::max(0.0F, std::sin(pi * v)));
  const vec3 section = around_y(u, girth, 0);
  const float out = 0.15F + 0.22F * std::sin(0.55F * pi * along);
  return {0.04F * section.x, -0.02F - 0.48F * along, out + (0.135F - 0.09F * along) * section.z};
}

/// Turns a shape made around the y axis to face outwards from the hull's side.
vec3 on_hull(vec3 p) { return vec3{p.x, -p.z, p.y} + vec3{0, 0.075F, 0.255F + 0.11F * p.z}; }

vec3 window_rim(float u, float v) {
  return on_hull(around_y(u, 0.088F + 0.022F * std::sin(2 * pi * v), 0.035F * std::cos(2 * pi * v)));
}

vec3 window_glass(float u, float v) {
  return on_hull(around_y(u, 0.08F * std::sin(pi * v / 2), 0.018F + 0.03F * std::cos(pi * v / 2)));
}

Mesh rocket() {
  const auto painted = [](Colour colour) { return [colour](float, float) { return swatch(colour); }; };
  const auto turned = [](float thirds) { return glm::angleAxis(thirds * 2 * pi / 3, vec3{0, 1, 0}); };
  Mesh mesh;
  mesh.add(18, 14, turned(0), hull,
           [](float u, float v) { return vec2{u, 0.01F + v * (hull_share - 0.02F)}; });
  mesh.add(12, 6, turned(0), nozzle, painted(steel));
  for (const float third : {0.0F, 1.0F, 2.0F}) {
    mesh.add(8, 8, turned(third + 0.5F), fin, painted(red));
    mesh.add(12, 5, turned(third), window_rim, painted(gold));
    mesh.add(12, 2, turned(third), window_glass, painted(glass));
  }
  return mesh;
}

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

std::string word(std::size_t value) { return bytes_of(std::vector{static_cast<std::uint32_t>(value)}); }

std::string padded(std::string bytes, char filler) {
  return bytes.append((4 - bytes.size() % 4) % 4, filler);
}

std::string glb(const Mesh& mesh, const std::string& png) {
  auto document = nlohmann::json::parse(R"({
    "asset": {"version": "2.0", "generator": "Orrery"},
    "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"name": "Rocket", "mesh": 0}],
    "meshes": [{"primitives": [
      {"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3, "material": 0}]}],
    "materials": [{"pbrMetallicRoughness":
      {"baseColorTexture": {"index": 0}, "metallicFactor": 0, "roughnessFactor": 0.5}}],
    "textures": [{"source": 0, "sampler": 0}], "samplers": [{"wrapT": 33071}],
    "images": [{"bufferView": 4, "mimeType": "image/png"}],
    "accessors": [
      {"bufferView": 0, "componentType": 5126, "type": "VEC3"},
      {"bufferView": 1, "componentType": 5126, "type": "VEC3"},
      {"bufferView": 2, "componentType": 5126, "type": "VEC2"},
      {"bufferView": 3, "componentType": 5123, "type": "SCALAR"}]})");

  std::string binary;
  for (const std::string& view :
       {bytes_of(mesh.positions), bytes_of(mesh.normals), bytes_of(mesh.uvs), bytes_of(mesh.indices), png}) {
    document["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", binary.size()}, {"byteLength", view.size()}});
    binary += padded(view, '\0');
  }
  document["buffers"][0]["byteLength"] = binary.size();

  auto& accessors = document["accessors"];
  for (auto& accessor : accessors) accessor["count"] = mesh.positions.size();
  accessors[3]["count"] = mesh.indices.size();
  vec3 low = mesh.positions.front();
  vec3 high = low;
  for (const vec3 position : mesh.positions) {
    low = glm::min(low, position);
    high = glm::max(high, position);
  }
  accessors[0]["min"] = {low.x, low.y, low.z};
  accessors[0]["max"] = {high.x, high.y, high.z};

  const std::string text = padded(document.dump(), ' ');
  const std::string chunks = word(text.size()) + "JSON" + text + word(binary.size()) + "BIN" + '\0' + binary;
  return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error{"usage: make_rocket FILE.glb"};
  std::ofstream file{argv[1], std::ios::binary};
  if (!(file << glb(rocket(), texture_png()) << std::flush)) {
    throw std::runtime_error{std::string{"cannot write "} + argv[1]};
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
