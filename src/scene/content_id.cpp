#include "content_id.hpp"

#include <xxhash.h>

#include <string_view>

namespace orrery::detail {
namespace {

static_assert(sizeof(Vertex) == 12 * sizeof(float), "padding would make the hash vary");

template <class T>
std::uint64_t mix(std::uint64_t seed, const T& value) {
  if constexpr (requires { value.data(); }) {
    return XXH3_64bits_withSeed(value.data(), value.size() * sizeof(*value.data()), seed);
  } else {
    return XXH3_64bits_withSeed(&value, sizeof value, seed);
  }
}

template <class... Values>
std::uint64_t mix_all(std::uint64_t seed, const Values&... values) {
  ((seed = mix(seed, values)), ...);
  return seed;
}

}  // namespace

std::uint64_t ContentIds::of(const Model& model) {
  constexpr std::size_t none = ~std::size_t{0};
  std::uint64_t id = 0;
  for (const Part& part : model.parts) id = add(mix_all(id, of(*part.mesh), part.transform), *part.material);
  for (const ModelNode& node : model.nodes) {
    id = mix_all(id, node.name, node.parent.value_or(none), node.position, node.rotation, node.scale,
                 node.mesh.value_or(none), node.is_instance);
  }
  return id;
}

std::uint64_t ContentIds::of(const Material& material) { return add(0, material); }

std::uint64_t ContentIds::of(const Image& image) {
  const auto [entry, is_new] = known_.try_emplace(&image);
  if (is_new) entry->second = mix(image.width, image.rgba);
  return entry->second;
}

std::uint64_t ContentIds::of_unit_sized(std::uint64_t model) { return mix(model, std::string_view{"unit"}); }

std::uint64_t ContentIds::of(const Mesh& mesh) {
  const auto [entry, is_new] = known_.try_emplace(&mesh);
  if (is_new) entry->second = mix_all(0, mesh.vertices, mesh.indices);
  return entry->second;
}

std::uint64_t ContentIds::add(std::uint64_t id, const Material& material) {
  const std::uint64_t texture = material.texture ? of(*material.texture) : 0;
  id = mix_all(id, material.colour, texture, material.wrap_u, material.wrap_v, material.alpha_cutoff,
               material.see_through, material.double_sided);
  return material.pixelated ? mix_all(id, material.pixelated) : id;
}

}  // namespace orrery::detail
