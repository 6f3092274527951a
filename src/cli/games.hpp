#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <orrery/core/game.hpp>
#include <orrery/scene/asset_id.hpp>
#include <orrery/scene/assets.hpp>
#include <orrery/scene/scene.hpp>

namespace orrery::cli {

/// A game, and what a store notes to know it again.
struct LoadedGame {
  Game game;
  std::string identity;     ///< The same for the same content, wherever the file is. It leaves scripts out.
  std::string description;  ///< "the model 'Fox.glb'"
  std::vector<std::string> warnings = {};
  std::function<Game()> make = {};  ///< Reads its scripts again, if that can be done.
  bool needs_framing = false;       ///< A world that has no camera is drawn through one that shows all of it.
};

/// What the GAME argument names.
LoadedGame load_game(const std::filesystem::path& path);

/// The fingerprints of a game's scripts. Empty if it has none.
std::string rules_of(const Game& game);

/// For people: the name of the folder, or of any file but a game.lua.
std::string title_of(const std::filesystem::path& game);

/// Tells a scene file from a model by its name. Throws for what can be neither.
bool names_scene(const std::filesystem::path& path);

/// Adds physics to the game first.
Scene load_scene(Game& game, const std::filesystem::path& path);

/// Each world starts with a scene file's entities, under physics.
LoadedGame scene_game(const std::filesystem::path& path);

/// Each world drops copies of a model in a heap, and has a camera that frames it.
Game heap_game(const std::shared_ptr<Assets>& assets, const AssetId& model);

}  // namespace orrery::cli
