#pragma once

#include <filesystem>
#include <orrery/scene/model.hpp>

namespace orrery::detail {

/// The triangles of a glTF or GLB file's default scene. Errors call the file "it".
std::vector<Part> read_gltf(const std::filesystem::path& file);

}  // namespace orrery::detail
