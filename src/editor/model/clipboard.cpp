#include "editor/model/clipboard.hpp"

#include <unordered_map>

#include <orrery/scene/hierarchy.hpp>

#include "editor/model/prefabs.hpp"

namespace orrery::editor {
namespace {

constexpr const char* root_folder = "/";

scene::Contents read_clipboard(const Game& game, std::string_view text) try {
  return Scene::parse(game, text, root_folder).contents();
} catch (const Error& error) {
  throw Error{error.code(),
              std::string{"the clipboard holds no entities that can be pasted: "} + error.what()};
}

/// So that no entity that was there before gets another id in the file.
void drop_taken_ids(const Snapshot& before, World& world, const std::vector<Entity>& pasted) {
  std::unordered_map<std::string, Entity> by_id;
  for (const Entity entity : pasted) by_id.emplace(world.get<SceneId>(entity).text, entity);
  before.each([&](Entity entity, const SceneId* id) {
    const auto found = id ? by_id.find(id->text) : by_id.find(to_string(entity));
    if (found != by_id.end()) world.remove<SceneId>(found->second);
  });
}

}  // namespace

std::string copy_text(const Document& document, Entities entities) {
  return scene_of(excerpt(document, entities)).to_json(root_folder);
}

std::string cut_text(Document& document, Entities entities) {
  std::string text = copy_text(document, entities);
  document.edit("Cut",
                [&](Draft& draft) { draft.world.despawn_many(with_descendants(draft.world, entities)); });
  return text;
}

std::vector<Entity> paste_text(Document& document, std::string_view text, Entity parent) {
  std::vector<Entity> roots;
  document.edit("Paste", [&](Draft& draft) {
    scene::Contents contents = read_clipboard(draft.world.game(), text);
    if (contents.entities.empty()) return;
    const std::vector<Entity> pasted = spawn_into(draft, std::move(contents), document.file());
    drop_taken_ids(document.world(), draft.world, pasted);
    for (const Entity entity : pasted) {
      if (draft.world.has<Parent>(entity)) continue;
      roots.push_back(entity);
      if (parent) set_parent(draft.world, entity, parent, Keep::world_pose);
    }
    draft.selection = roots;
  });
  return roots;
}

}  // namespace orrery::editor
