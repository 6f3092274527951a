#pragma once

#include <orrery/render/tiles.hpp>
#include <orrery/scene/components.hpp>
#include <span>
#include <vector>

#include "records.hpp"

namespace orrery::render {

/// The shadow map is a grid like the picture's, of square cells.
glm::uvec2 shadow_map_size(const TileGrid& grid);

/// Each world's views, in the order of `Viewer`. Throws if a camera cannot be looked through.
std::vector<ViewRecord> make_views(std::span<const Camera> cameras, const TileGrid& grid);

}  // namespace orrery::render
