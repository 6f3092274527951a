#pragma once

#include <string_view>

namespace orrery::cli {

struct SchemaFormat {
  std::string_view name;
  std::string_view file;
};

inline constexpr SchemaFormat markdown_format{"markdown", "reference.md"};
inline constexpr SchemaFormat typescript_format{"typescript", "game.d.ts"};
inline constexpr SchemaFormat lua_format{"lua", "game.d.lua"};
inline constexpr SchemaFormat json_schema_format{"json-schema", "scene.schema.json"};
/// The JSON Schema is last, since writing it gives the game more types.
inline constexpr SchemaFormat schema_formats[] = {markdown_format, typescript_format, lua_format,
                                                  json_schema_format};

/// Within a game's own folder.
inline constexpr std::string_view schema_folder = "schema";

}  // namespace orrery::cli
