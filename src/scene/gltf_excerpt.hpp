#pragma once

#include <map>

#include "gltf_file.hpp"

namespace orrery::detail {

/// How many nodes show each mesh, by its number.
using Placements = std::map<std::size_t, std::size_t>;

/// All that assimp is shown of a file, since it allocates whatever a document claims: the triangles of the
/// placed meshes, checked against the buffers and the limits.
struct GltfExcerpt {
  /// It has one root, with a child for each of its meshes. Buffers and images have their numbers as URIs.
  Json document;
  std::vector<std::size_t> meshes;  ///< The file's numbers for those meshes.
};

GltfExcerpt excerpt_of(const GltfFile& file, const Placements& placements);

}  // namespace orrery::detail
