#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>

namespace orrery::detail {

/// A glTF or GLB file and its buffers, checked and in memory. assimp reads this and never the disk,
/// because it ignores some faults and does not name the cause of others.
struct GltfFiles {
  static constexpr const char* document = "model.gltf";
  std::map<std::string, std::string, std::less<>> by_name;
  std::size_t triangles = 0;  ///< How many the document says that its default scene has.
};

/// Errors call the file "it": the caller names it.
GltfFiles open_gltf(const std::filesystem::path& file);

/// Reads the `kind` of file ("buffer", "texture") that `model` refers to by the relative `uri`.
std::string read_beside(const std::filesystem::path& model, std::string_view kind, std::string_view uri);

}  // namespace orrery::detail
