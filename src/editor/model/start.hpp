#pragma once

/// How a document relates to its game's start hooks.

#include <filesystem>
#include <vector>

#include "editor/model/document.hpp"

namespace orrery::editor {

/// A resource. It marks a scene that was made from a started world, and so already holds what the game's
/// start hooks spawn.
struct AlreadyStarted {};

/// A world with nothing in it, in which no start hook has run.
Snapshot blank_world(const Game& game);

/// What a game's start hooks make. Throws what they throw.
struct GameStart {
  explicit GameStart(const Game& game);

  Snapshot world;
  std::vector<std::filesystem::path> scene_files;  ///< Those that they spawn, in order.
};

/// The world to play: a fork of the document's, so its entities keep their ids, in which the game's start
/// hooks then run. The document stands in for its own file where they spawn that, or else for every scene
/// file that they spawn. One that is `AlreadyStarted`, and is no such file, gets only the resources that it
/// lacks. The options' parameters go over the document's. Throws what a hook throws, and for a wrong
/// parameter.
World runnable(const Document& document, const WorldOptions& options = {});

}  // namespace orrery::editor
