#pragma once

/// A game's description in each format. Its names and descriptions stay text in all of them.

#include <string>

#include <orrery/core/game.hpp>

namespace orrery::cli {

std::string markdown_reference(const Game& game, const std::string& title);
std::string typescript_types(const Game& game);
std::string lua_annotations(const Game& game);
/// It makes the game know the components that any scene may use.
std::string scene_json_schema(const Game& game, const std::string& title);

}  // namespace orrery::cli
