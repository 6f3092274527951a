#include "cli/games.hpp"

#include <strings.h>

#include <orrery/core/error.hpp>

namespace orrery::cli {

bool names_scene(const std::filesystem::path& path) {
  const auto refuse = [&](Code code, const std::string& what) {
    return Error{
        code,
        "'" + path.string() + "' " + what +
            ". Name a .json scene or a .gltf or .glb model, or write the game in C++ with orrery::main"};
  };
  std::error_code ignored;  // Assets::load reports a path that cannot be examined.
  if (path.filename() == "game.lua" || std::filesystem::exists(path / "game.lua", ignored)) {
    throw refuse(Code::unsupported, "is a Lua game, and those are not supported yet");
  }
  if (std::filesystem::is_directory(path, ignored)) throw refuse(Code::invalid_argument, "is a folder");
  const std::string extension = path.extension();
  return strcasecmp(extension.c_str(), ".json") == 0 || strcasecmp(extension.c_str(), ".scene") == 0;
}

LoadedGame load_game(const std::filesystem::path& path, const Console& console) {
  if (names_scene(path)) return scene_game(path, console);
  const auto assets = std::make_shared<Assets>();
  const AssetId model = assets->load(path);
  return {heap_game(assets, model), "model " + hex(model.value), "the model '" + path.string() + "'"};
}

}  // namespace orrery::cli
