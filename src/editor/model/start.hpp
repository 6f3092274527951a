#pragma once

/// How a document relates to its game's start hooks.

#include <filesystem>
#include <vector>

#include "editor/model/document.hpp"
#include "scene/already_started.hpp"

namespace orrery::editor {

using detail::AlreadyStarted;

/// A world with nothing in it, in which no start hook has run.
Snapshot blank_world(const Game& game);

/// What a game's start hooks make. Throws what they throw.
struct GameStart {
  explicit GameStart(const Game& game);

  /// The world as a scene that can take the hooks' place. It is `AlreadyStarted` unless they spawn nothing.
  Scene as_scene() const;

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
