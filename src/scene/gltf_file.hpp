#pragma once

#include <string>
#include <vector>

#include "gltf_document.hpp"

namespace orrery::detail {

/// A glTF or GLB file and its buffers, checked and in memory.
struct GltfFile {
  Json document;
  std::vector<std::string> buffers;

  /// The bytes of a buffer view.
  std::string_view view(std::size_t index) const;
};

GltfFile open_gltf(std::string_view bytes, AssetReader& reader);

/// Of a buffer or an image. Empty if it has none.
inline std::string_view uri_of(const Json& source) {
  return source.contains("uri") ? std::string_view{source["uri"].get_ref<const std::string&>()} : "";
}
inline bool is_data_uri(std::string_view uri) { return uri.starts_with("data:"); }
/// The `kind` of data ("buffer", "texture") in a data URI, or in the file that a URI names.
std::string read_uri(std::string_view kind, std::string_view uri, AssetReader& reader);

}  // namespace orrery::detail
