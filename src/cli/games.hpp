#pragma once

#include <filesystem>
#include <string>

#include <orrery/core/game.hpp>
#include <orrery/scene/asset_id.hpp>
#include <orrery/scene/assets.hpp>
#include <orrery/scene/scene.hpp>

#include "cli/console.hpp"

namespace orrery::cli {

/// A game, and what a store notes to know it again.
struct LoadedGame {
  Game game;
  std::string identity;     ///< The same for the same content, wherever the file is.
  std::string description;  ///< "the model 'Fox.glb'"
};

/// What the GAME argument names.
LoadedGame load_game(const std::filesystem::path& path, const Console& console);

/// Tells a scene file from a model by its name. Throws for what can be neither.
bool names_scene(const std::filesystem::path& path);

/// Adds physics to the game, and warns of components that it still does not know.
Scene load_scene(Game& game, const std::filesystem::path& path, const Console& console);

/// Each world starts with a scene file's entities, under physics.
LoadedGame scene_game(const std::filesystem::path& path, const Console& console);

/// Each world drops copies of a model in a heap, and has a camera that frames it.
Game heap_game(const std::shared_ptr<Assets>& assets, const AssetId& model);

}  // namespace orrery::cli
