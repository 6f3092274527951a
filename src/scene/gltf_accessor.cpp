#include "gltf_accessor.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>

namespace orrery::detail {
namespace {

struct Elements {
  std::string_view bytes;
  std::size_t stride;
};

/// `count` elements of `size` bytes each, from where `source` points into a buffer view.
Elements locate(const GltfFile& file, const Json& source, std::size_t count, std::size_t size) {
  const std::size_t view = whole_in(source, "bufferView");
  std::string_view bytes = file.view(view);
  bytes.remove_prefix(std::min(whole_in(source, "byteOffset", 0), bytes.size()));
  const std::size_t stride = std::max(whole_in(file.document["bufferViews"][view], "byteStride", 0), size);
  if (size > bytes.size() || count > (bytes.size() - size) / stride + 1)
    throw not_valid_gltf("an accessor reaches past its buffer");
  return {bytes, stride};
}

std::size_t number_size(const Json& source) {
  const std::size_t type = whole_in(source, "componentType");
  if (type == gltf_number::i8 || type == gltf_number::u8) return 1;
  if (type == gltf_number::i16 || type == gltf_number::u16) return 2;
  if (type == gltf_number::u32 || type == gltf_number::f32) return 4;
  throw not_valid_gltf(std::format("there is no componentType {}", type));
}

template <class Number>
std::vector<Number> read_numbers(const GltfFile& file, const Json& source, std::size_t count, int width) {
  const std::size_t size = width * sizeof(Number);
  const auto [bytes, stride] = locate(file, source, count, size);
  std::vector<Number> numbers(count * width);
  for (std::size_t i = 0; i < count; ++i) std::memcpy(&numbers[i * width], &bytes[i * stride], size);
  return numbers;
}

std::size_t sparse_count(const Json& accessor) {
  const std::size_t count = whole_in(accessor.at("sparse"), "count");
  if (count > whole_in(accessor, "count")) throw not_valid_gltf("a sparse accessor has too many values");
  return count;
}

template <class Number>
std::vector<glm::vec4> read_vectors(const GltfFile& file, const Json& source, std::size_t count, int width) {
  const std::vector<Number> numbers = read_numbers<Number>(file, source, count, width);
  std::vector<glm::vec4> vectors(count, glm::vec4{0});
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    auto value = static_cast<float>(numbers[i]);
    if constexpr (std::is_integral_v<Number>)
      value = std::max(value / std::numeric_limits<Number>::max(), -1.0F);
    vectors[i / width][static_cast<int>(i % width)] = value;
  }
  return vectors;
}

std::vector<std::uint32_t> read_indices(const GltfFile& file, const Json& source, std::size_t count) {
  const auto widened = [](const auto& narrow) {
    return std::vector<std::uint32_t>{narrow.begin(), narrow.end()};
  };
  const int type = source.at("componentType");
  if (type == gltf_number::u8) return widened(read_numbers<std::uint8_t>(file, source, count, 1));
  if (type == gltf_number::u16) return widened(read_numbers<std::uint16_t>(file, source, count, 1));
  return read_numbers<std::uint32_t>(file, source, count, 1);
}

}  // namespace

void check_accessor(const GltfFile& file, const Json& accessor) {
  constexpr std::array<std::string_view, 4> types{"SCALAR", "VEC2", "VEC3", "VEC4"};
  const auto type = std::ranges::find(types, accessor.value("type", ""));
  if (type == types.end()) throw not_valid_gltf("an accessor of a mesh holds neither numbers nor vectors");
  const std::size_t size = (type - types.begin() + 1) * number_size(accessor);
  const std::size_t count = whole_in(accessor, "count");
  if (accessor.contains("bufferView") || !accessor.contains("sparse")) locate(file, accessor, count, size);
  if (!accessor.contains("sparse")) return;

  const Json& indices = accessor["sparse"].at("indices");
  const Json& values = accessor["sparse"].at("values");
  locate(file, indices, sparse_count(accessor), number_size(indices));
  locate(file, values, sparse_count(accessor), size);
  if (accessor.contains("bufferView")) return;
  // The rest is zeros, which take no room in the file.
  const Json& view = file.document["bufferViews"][whole_in(values, "bufferView")];
  if (count > file.buffers[whole_in(view, "buffer")].size())
    throw not_valid_gltf("a sparse accessor has more elements than its buffer has bytes");
}

std::vector<glm::vec4> read_accessor(const GltfFile& file, std::size_t index, int width) {
  const Json& accessor = file.document.at("accessors").at(index);
  const int type = accessor.at("componentType");
  const bool normalized = accessor.value("normalized", false);
  const auto read = type == gltf_number::f32                 ? read_vectors<float>
                    : type == gltf_number::i16 && normalized ? read_vectors<std::int16_t>
                    : type == gltf_number::i8 && normalized  ? read_vectors<std::int8_t>
                                                             : nullptr;
  if (read == nullptr || accessor.at("type") != std::format("VEC{}", width)) {
    throw not_valid_gltf(std::format("accessor {} does not hold vectors of {} floats", index, width));
  }
  const std::size_t count = accessor.at("count");
  std::vector<glm::vec4> values =
      accessor.contains("bufferView") ? read(file, accessor, count, width) : std::vector(count, glm::vec4{0});
  if (!accessor.contains("sparse")) return values;

  const Json& sparse = accessor["sparse"];
  const std::vector<std::uint32_t> places = read_indices(file, sparse.at("indices"), sparse_count(accessor));
  const std::vector<glm::vec4> changes = read(file, sparse.at("values"), places.size(), width);
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (places[i] >= count) throw not_valid_gltf("a sparse index is out of range");
    values[places[i]] = changes[i];
  }
  return values;
}

}  // namespace orrery::detail
