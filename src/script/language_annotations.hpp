#pragma once

#include <string>

#include <orrery/core/game.hpp>

namespace orrery {

/// The language's own words, and the kinds of declaration that the game adds, as annotations for the Lua
/// language server. They use, and do not define, a class for each of the game's record types, under its name,
/// and the aliases `ComponentName`, `ResourceName`, `EventName`, `SignalName` and `PrefabName`.
std::string language_annotations(const Game& game);

}  // namespace orrery
