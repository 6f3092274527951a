#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "editor/model/commands.hpp"

namespace orrery::editor {

/// Something to place in a scene.
struct LibraryItem {
  enum class Kind : std::uint8_t { shape, prefab, prefab_file, model };

  Kind kind = Kind::shape;
  std::string name;                 ///< "box", "Goblin", or a path from the game's folder.
  std::filesystem::path file = {};  ///< Absolute, for the last two kinds.

  friend bool operator==(const LibraryItem&, const LibraryItem&) = default;
};

/// Whether the name ends in .glb or .gltf.
bool names_model(const std::filesystem::path& file);

/// The built-in shapes, the game's prefabs, and the scene files and models under a folder, in that order. It
/// passes over hidden folders, `build` and `node_modules`, and looks at no more than 20,000 files.
std::vector<LibraryItem> library_of(const Game& game, const std::filesystem::path& folder);
/// The prefabs that a document's own file defines, and the game does not.
std::vector<LibraryItem> own_prefabs(const Document& document);

/// A command. `position` is in the world. A prefab stays an instance, and so is saved as its overrides.
Entity place(Document& document, const LibraryItem& item, glm::vec3 position = {}, Entity parent = {});

/// The entities with their descendants, moved so that their pivot is the origin. See
/// `Workspace::save_prefab`.
Scene prefab_of(const Document& document, Entities entities);

}  // namespace orrery::editor
