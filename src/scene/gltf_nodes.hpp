#pragma once

#include <orrery/scene/model.hpp>

#include "gltf_file.hpp"

namespace orrery::detail {

struct GltfNode {
  ModelNode node;
  glm::mat4 to_model;  ///< From the node's space.
};

/// The default scene's nodes, parents first, with a child for each instance of an instanced one.
std::vector<GltfNode> read_nodes(const GltfFile& file);

}  // namespace orrery::detail
