#include "content_id.hpp"

#include <xxhash.h>

#include <map>

namespace orrery::detail {
namespace {

static_assert(sizeof(Vertex) == 12 * sizeof(float), "padding would make the hash vary");

template <class T>
std::uint64_t mix(std::uint64_t seed, const T& value) {
  return XXH3_64bits_withSeed(&value, sizeof value, seed);
}

template <class T>
std::uint64_t mix(std::uint64_t seed, const std::vector<T>& values) {
  return XXH3_64bits_withSeed(values.data(), values.size() * sizeof(T), seed);
}

std::uint64_t hash(const Mesh& mesh) { return mix(mix(0, mesh.vertices), mesh.indices); }
std::uint64_t hash(const Image& image) { return mix(image.width, image.rgba); }

}  // namespace

AssetId content_id(const std::vector<Part>& parts) {
  std::map<const void*, std::uint64_t> known;
  const auto hash_once = [&known](const auto& shared) {
    const auto [entry, is_new] = known.try_emplace(shared.get());
    if (is_new && shared) entry->second = hash(*shared);
    return entry->second;
  };

  std::uint64_t id = 0;
  const auto add = [&id](const auto&... values) { ((id = mix(id, values)), ...); };
  for (const Part& part : parts) {
    const Material& material = *part.material;
    add(hash_once(part.mesh), part.transform, material.colour, hash_once(material.texture), material.wrap_u,
        material.wrap_v, material.alpha_cutoff, material.see_through, material.double_sided);
  }
  return {id};
}

}  // namespace orrery::detail
