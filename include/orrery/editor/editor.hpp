#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <glm/vec2.hpp>

#include <orrery/core/game.hpp>

namespace orrery {

struct EditorOptions {
  std::vector<std::filesystem::path> files = {};  ///< Scenes and models to open, in place of the game's own.
  std::optional<glm::uvec2> size = {};  ///< Of the window. The default is the size that it last had.
  /// Is asked in each frame. True ends the editor with no questions.
  std::function<bool()> must_stop = {};
};

/// Opens the editor's window on a Lua game, a scene file or a model, and returns once it has closed. Call it
/// on the main thread. The result is how many tabs were left unsaved by `must_stop`: the next start offers
/// them back. Throws `Code::unavailable` where there is no display.
std::size_t edit(const std::filesystem::path& game, const EditorOptions& options = {});

/// The same for a C++ game, whose files are in the working folder. `name` tells its recent files and its
/// unsaved work from another game's. With `make`, it is made again whenever its scripts change.
std::size_t edit(const Game& game, const std::string& name, const EditorOptions& options = {},
                 std::function<Game()> make = {});

}  // namespace orrery
