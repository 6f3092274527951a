#pragma once

#include <orrery/core/snapshot.hpp>
#include <orrery/render/tiles.hpp>
#include <span>
#include <vector>

#include "records.hpp"

namespace orrery::render {

/// The shadow map is a grid like the picture's, of square cells.
glm::uvec2 shadow_map_size(const TileGrid& grid);

/// Each world's views, in the order of `Viewer`. Throws for a camera or a light that cannot be used.
std::vector<ViewRecord> make_views(std::span<const Snapshot> worlds, const TileGrid& grid);

}  // namespace orrery::render
