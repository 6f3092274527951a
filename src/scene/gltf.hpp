#pragma once

#include <map>
#include <orrery/scene/model.hpp>

#include "asset_reader.hpp"

namespace orrery::detail {

/// The default scene of a glTF or GLB file.
struct GltfScene {
  /// `name` is the file's own where that tells it from the others, and otherwise its number.
  template <class T>
  struct Named {
    std::string name;
    T value;
  };

  std::vector<Part> parts;
  std::vector<ModelNode> nodes;
  std::map<std::size_t, Named<std::vector<Part>>> meshes;
  std::map<std::size_t, Named<std::shared_ptr<const Material>>> materials;
};

/// Errors call the file "it".
GltfScene read_gltf(std::string_view bytes, AssetReader& reader);

}  // namespace orrery::detail
