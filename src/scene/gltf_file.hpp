#pragma once

#include <string>
#include <vector>

#include "gltf_document.hpp"

namespace orrery::detail {

/// A glTF or GLB file and its buffers, checked and in memory.
struct GltfFile {
  Json document;
  std::vector<std::string> buffers;
};

GltfFile open_gltf(std::string_view bytes, AssetReader& reader);

}  // namespace orrery::detail
