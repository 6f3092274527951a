#include "cli/games.hpp"

#include <strings.h>

#include <orrery/core/error.hpp>
#include <orrery/script/script.hpp>

#include "cli/report.hpp"
#include "script/game_files.hpp"

namespace orrery::cli {
namespace {

bool has_extension(const std::filesystem::path& path, const char* extension) {
  return strcasecmp(path.extension().c_str(), extension) == 0;
}

LoadedGame lua_game(const std::filesystem::path& path) {
  const auto make = script::maker_of(path);
  return {make(), "Lua", "the Lua game '" + path.string() + "'", {}, make, true};
}

}  // namespace

std::string title_of(const std::filesystem::path& game) {
  std::filesystem::path path = std::filesystem::absolute(game).lexically_normal();
  if (!path.has_filename() || strcasecmp(path.filename().c_str(), "game.lua") == 0) path = path.parent_path();
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) ? path.stem() : path.filename();
}

bool names_scene(const std::filesystem::path& path) {
  const std::string name = "'" + path.string() + "'";
  if (script::names_game(path))
    throw Error{Code::invalid_argument,
                name + " is a Lua game. Name a .json scene, or a .gltf or .glb model"};
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    throw Error{Code::invalid_argument,
                name +
                    " is a folder with no game.lua. Start a game with 'orrery new', or name a "
                    ".json scene or a .gltf or .glb model"};
  }
  return has_extension(path, ".json") || has_extension(path, ".scene");
}

LoadedGame load_game(const std::filesystem::path& path) {
  if (script::names_game(path)) return lua_game(path);
  if (names_scene(path)) return scene_game(path);
  const auto assets = std::make_shared<Assets>();
  const AssetId model = assets->load(path);
  return {heap_game(assets, model), "model " + hex(model.value), "the model '" + path.string() + "'"};
}

std::string rules_of(const Game& game) {
  std::string rules;
  for (const Script& script : scripts_of(game)) rules += hex(script.fingerprint);
  return rules;
}

}  // namespace orrery::cli
