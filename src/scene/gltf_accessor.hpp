#pragma once

#include <glm/vec4.hpp>

#include "gltf_file.hpp"

namespace orrery::detail {

/// Throws unless the buffers hold all that an accessor of a mesh claims.
void check_accessor(const GltfFile& file, const Json& accessor);

/// The values of an accessor that must hold vectors of `width` floats or normalized signed integers.
std::vector<glm::vec4> read_accessor(const GltfFile& file, std::size_t index, int width);

}  // namespace orrery::detail
