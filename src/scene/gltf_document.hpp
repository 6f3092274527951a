// The JSON of a glTF file. Errors call the file "it", and a value of the wrong type throws
// `Json::exception`.
#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

#include "asset_reader.hpp"

namespace orrery::detail {

using Json = nlohmann::json;

/// The values of "componentType".
namespace gltf_number {
inline constexpr int i8 = 5120;
inline constexpr int u8 = 5121;
inline constexpr int i16 = 5122;
inline constexpr int u16 = 5123;
inline constexpr int f32 = 5126;
}  // namespace gltf_number

inline Error not_valid_gltf(std::string_view cause) {
  return bad_file("it is not valid glTF ({:.200}); export it again", cause);
}

Json parse_document(std::string_view text);

/// Throws for what assimp would misread, or spend unbounded time or memory on.
void check_document(const Json& document);

/// How many triangles a primitive of a checked document says that it has.
std::size_t primitive_triangles(const Json& document, const Json& primitive);

}  // namespace orrery::detail
