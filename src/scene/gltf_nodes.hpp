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

/// Throws if `count` nodes or parts are too many.
void check_node_count(std::size_t count);

}  // namespace orrery::detail
