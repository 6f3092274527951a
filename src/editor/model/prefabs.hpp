#pragma once

/// Carrying entities from one scene to another together with the prefabs that they are instances of.

#include <span>

#include "editor/model/document.hpp"
#include "scene/contents.hpp"

namespace orrery::editor {

Scene scene_of(scene::Contents contents);

/// Null if there is none.
const scene::Prefab* find_prefab(const scene::Prefabs& prefabs, std::string_view name);
/// Whether they come from the same file, or both from none, and spell out to the same entities.
bool is_same(const scene::Prefab& left, const scene::Prefab& right);
/// As a scene's own prefab that names no other.
scene::Prefab as_definition(const scene::Prefab& prefab);

/// Returns the name under which the draft has the prefab: another, if this one means something else there.
std::string adopt_prefab(Draft& draft, const std::string& name, const scene::Prefab& prefab);
/// Adds to the files that the draft may not be saved as.
void adopt_prefab_files(Draft& draft, const scene::Contents& from);

/// The entities and their descendants, with the prefabs that they use. Those of the game become its own.
scene::Contents excerpt(const Document& document, std::span<const Entity> entities);
/// Spawns the entities, but not the resources, and returns them in order. Instances of `file`, which is the
/// draft's own, become plain entities.
std::vector<Entity> spawn_into(Draft& draft, scene::Contents contents, const std::filesystem::path& file);

}  // namespace orrery::editor
