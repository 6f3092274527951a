#pragma once

#include <cstddef>
#include <cstdint>

namespace orrery {

/// For an asset's file, for each file beside it, and for its buffers together.
inline constexpr std::size_t max_asset_file_bytes = std::size_t{512} << 20U;
inline constexpr std::uint32_t max_texture_side = 8192;
/// For all the textures of one file together.
inline constexpr std::size_t max_model_texels = std::size_t{8} * max_texture_side * max_texture_side;
/// For vertices and for indices. A mesh counts once for each part that shows it.
inline constexpr std::size_t max_model_vertices = 30'000'000;
/// For a file's nodes and for its parts. Each instance counts.
inline constexpr std::size_t max_model_nodes = 1'000'000;
/// How deep a file's nodes may nest.
inline constexpr std::size_t max_node_depth = 256;

}  // namespace orrery
