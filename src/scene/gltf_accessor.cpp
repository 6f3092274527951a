#include "gltf_accessor.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

namespace orrery::detail {
namespace {

/// `count` elements of `width` numbers each, from where `source` points into a buffer view.
template <class Number>
std::vector<Number> read_numbers(const GltfFile& file, const Json& source, std::size_t count, int width) {
  const auto within = [](std::string_view bytes, const Json& place) {
    return bytes.substr(std::min(place.value("byteOffset", std::size_t{0}), bytes.size()));
  };
  const Json& view = file.document.at("bufferViews").at(source.at("bufferView").get<std::size_t>());
  const std::size_t buffer = view.at("buffer");
  if (buffer >= file.buffers.size()) throw not_valid_gltf("a buffer view has no buffer");
  const std::string_view bytes =
      within(within(file.buffers[buffer], view).substr(0, view.at("byteLength")), source);
  const std::size_t size = width * sizeof(Number);
  const std::size_t stride = std::max(view.value("byteStride", size), size);
  if (count > 0 && (size > bytes.size() || count - 1 > (bytes.size() - size) / stride)) {
    throw not_valid_gltf("an accessor reaches past its buffer");
  }
  std::vector<Number> numbers(count * width);
  for (std::size_t i = 0; i < count; ++i) std::memcpy(&numbers[i * width], &bytes[i * stride], size);
  return numbers;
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
  const std::vector<std::uint32_t> places = read_indices(file, sparse.at("indices"), sparse.at("count"));
  const std::vector<glm::vec4> changes = read(file, sparse.at("values"), places.size(), width);
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (places[i] >= count) throw not_valid_gltf("a sparse index is out of range");
    values[places[i]] = changes[i];
  }
  return values;
}

}  // namespace orrery::detail
