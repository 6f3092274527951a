#pragma once

#include <map>
#include <orrery/scene/model.hpp>

#include "gltf_excerpt.hpp"

namespace orrery::detail {

/// By their numbers in the file. A mesh with no triangles is left out.
struct GltfMeshes {
  std::map<std::size_t, std::vector<Part>> meshes;
  std::map<std::size_t, std::shared_ptr<const Material>> materials;
};

GltfMeshes read_meshes(const GltfFile& file, const Placements& placements, AssetReader& reader);

}  // namespace orrery::detail
