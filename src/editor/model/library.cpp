#include "editor/model/library.hpp"

#include <strings.h>

#include <fstream>

#include <orrery/scene/hierarchy.hpp>
#include <orrery/scene/prefabs.hpp>
#include <orrery/scene/transforms.hpp>

#include "editor/model/prefabs.hpp"
#include "editor/model/values.hpp"
#include "scene/asset_path.hpp"
#include "scene/scene_files.hpp"

namespace orrery::editor {
namespace {

namespace fs = std::filesystem;
using ItemKind = LibraryItem::Kind;
using scene::Contents;
using scene::Node;
using scene::Prefab;

constexpr std::size_t max_files = 20'000;

/// Tells a scene from the other JSON in a project, by its beginning.
bool looks_like_scene(const fs::path& file) {
  if (!scene::names_a_file(file.filename().string())) return false;
  std::string text(std::size_t{16} << 10U, '\0');
  std::ifstream{file, std::ios::binary}.read(text.data(), static_cast<std::streamsize>(text.size()));
  const auto holds = [&](std::string_view word) { return text.find(word) != std::string::npos; };
  return (holds("\"entities\"") || holds("\"prefabs\"") || holds("\"resources\"")) &&
         !holds("json-schema.org");
}

std::vector<LibraryItem> files_under(const fs::path& folder) {
  std::vector<LibraryItem> items;
  std::error_code unreadable;
  fs::recursive_directory_iterator entry{folder, fs::directory_options::skip_permission_denied, unreadable};
  for (std::size_t seen = 0; !unreadable && entry != fs::end(entry) && seen < max_files;
       entry.increment(unreadable), ++seen) {
    const fs::path& path = entry->path();
    const std::string name = path.filename().string();
    std::error_code broken;
    if (name.starts_with('.') || name == "build" || name == "node_modules") {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file(broken) && (names_model(path) || looks_like_scene(path))) {
      items.push_back({names_model(path) ? ItemKind::model : ItemKind::prefab_file,
                       path.lexically_relative(folder).string(), path});
    }
  }
  std::ranges::sort(items, {}, [](const LibraryItem& item) { return std::tie(item.kind, item.name); });
  return items;
}

void add_instance(Contents& contents, const std::string& name, const Prefab& prefab) {
  contents.prefabs.emplace(name, prefab);
  contents.entities = *as_definition(prefab).tree;
  for (Node& node : contents.entities) {
    node.set(node.id == scene::root_id ? Value::of(PrefabInstance{name})
                                       : Value::of(PrefabPart{scene::reference_to(0), node.id}));
  }
}

/// Its root is first.
Contents contents_of(const Document& document, const LibraryItem& item) {
  const Game game = document.world().game();
  Contents contents;
  if (item.kind == ItemKind::prefab) {
    const Prefab* prefab = find_prefab(document.prefabs().contents().prefabs, item.name);
    if (!prefab) prefab = find_prefab(scene::prefabs_of(game), item.name);
    if (!prefab)
      throw Error{Code::not_found, "neither the game nor the scene has a prefab '" + item.name + "'"};
    add_instance(contents, item.name, *prefab);
  } else if (item.kind == ItemKind::prefab_file) {
    const Scene loaded = Scene::load(game, item.file);
    const fs::path& file = loaded.contents().file;
    contents.prefab_files = loaded.contents().prefab_files;
    contents.prefab_files.insert(file);
    if (contents.prefab_files.contains(document.file())) {
      throw Error{Code::invalid_argument,
                  "'" + item.name + "' is or holds this scene, which cannot be placed inside itself"};
    }
    add_instance(contents, file.string(),
                 {Prefab::Origin::file, file, scene::as_prefab(loaded.contents().entities)});
  } else {
    const auto assets = game.service<Assets>();
    const AssetId model = assets->load(item.kind == ItemKind::shape ? fs::path{item.name} : item.file);
    std::ignore = assets->model(model);
    contents.entities.emplace_back().set(Value::of(Drawn{model}));
  }
  return contents;
}

std::string name_for(const LibraryItem& item) {
  std::string name = item.file.empty() ? item.name : item.file.stem().string();
  if (item.kind == ItemKind::shape && !name.empty()) name[0] = static_cast<char>(std::toupper(name[0]));
  return name;
}

}  // namespace

bool names_model(const fs::path& file) {
  const fs::path ending = file.extension();
  return strcasecmp(ending.c_str(), ".glb") == 0 || strcasecmp(ending.c_str(), ".gltf") == 0;
}

std::vector<LibraryItem> library_of(const Game& game, const fs::path& folder) {
  std::vector<LibraryItem> items;
  items.reserve(detail::shape_names.size());
  for (const std::string_view shape : detail::shape_names)
    items.push_back({ItemKind::shape, std::string{shape}});
  for (std::string& name : prefab_names_of(game)) items.push_back({ItemKind::prefab, std::move(name)});
  std::ranges::move(files_under(scene::real_path(folder)), std::back_inserter(items));
  return items;
}

std::vector<LibraryItem> own_prefabs(const Document& document) {
  const Game game = document.world().game();
  std::vector<LibraryItem> items;
  for (const auto& [name, prefab] : document.prefabs().contents().prefabs) {
    if (prefab.origin == Prefab::Origin::scene && !scene::prefabs_of(game).contains(name))
      items.push_back({ItemKind::prefab, name});
  }
  return items;
}

Entity place(Document& document, const LibraryItem& item, glm::vec3 position, Entity parent) {
  Entity root;
  const Name name{name_for(item)};
  to_json(name);  // Throws for a file's name that a scene cannot hold.
  document.edit("Place " + name.text, [&](Draft& draft) {
    World& world = draft.world;
    Contents contents = contents_of(document, item);
    Node& top = contents.entities[0];
    if (!top.find<Name>()) top.set(Value::of(name));
    auto& pose = *static_cast<Transform*>(top.ensure(type_of<Transform>()).data());
    pose.position = parent ? invert(world_matrix(world, parent)) * glm::vec4{position, 1} : position;
    require_finite(pose);

    const std::vector<Entity> spawned = spawn_into(draft, std::move(contents), document.file());
    world.remove_many<SceneId>(spawned);
    root = spawned[0];
    if (parent) set_parent(world, root, parent);
    draft.selection = {root};
  });
  return root;
}

Scene prefab_of(const Document& document, Entities entities) {
  if (entities.empty()) throw Error{Code::invalid_argument, "a prefab needs entities; select some first"};
  Contents contents = excerpt(document, entities);
  const Game game = document.world().game();
  for (auto& [name, prefab] : contents.prefabs) {
    const Prefab* games = find_prefab(scene::prefabs_of(game), name);
    if (games && is_same(*games, prefab)) prefab = *games;
  }
  const glm::vec3 pivot = pivot_of(document.world(), entities).value_or(glm::vec3{});
  for (Node& node : contents.entities) {
    if (node.find<Parent>() || pivot == glm::vec3{}) continue;
    static_cast<Transform*>(node.ensure(type_of<Transform>()).data())->position -= pivot;
  }
  return scene_of(std::move(contents));
}

}  // namespace orrery::editor
