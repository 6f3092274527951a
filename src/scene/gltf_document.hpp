// The JSON of a glTF file. Errors call the file "it", and a value of the wrong type throws
// `Json::exception`.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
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
inline constexpr int u32 = 5125;
inline constexpr int f32 = 5126;
}  // namespace gltf_number

inline Error not_valid_gltf(std::string_view cause) {
  return bad_file("it is not valid glTF ({:.200}); export it again", cause);
}

/// Empty where it is absent.
const Json& list_in(const Json& object, const char* key);
/// Throws for any other number, which assimp would take for 0.
std::size_t whole_in(const Json& object, const char* key, std::optional<std::size_t> otherwise = {});
/// Throws if `count` nodes or parts are too many.
void check_node_count(std::size_t count);

Json parse_document(std::string_view text);

/// Throws for what is not supported, and for nodes that form no trees.
void check_document(const Json& document);

/// How many triangles a primitive of a checked document says that it has.
std::size_t primitive_triangles(const Json& document, const Json& primitive);

}  // namespace orrery::detail
