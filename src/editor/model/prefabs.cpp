#include "editor/model/prefabs.hpp"

#include <algorithm>
#include <ranges>

namespace orrery::editor {
namespace {

using scene::Contents;
using scene::Node;
using scene::Prefab;

bool is_mark(const Value& value) {
  return scene::is<PrefabInstance>(value.type()) || scene::is<PrefabPart>(value.type());
}

bool is_same(const Node& left, const Node& right) {
  const auto unmarked = std::views::filter([](const Value& value) { return !is_mark(value); });
  const auto is_equal = [](const Value& ours, const Value& theirs) {
    return &ours.type() == &theirs.type() && equal_values(ours.type(), ours.data(), theirs.data());
  };
  return left.id == right.id &&
         std::ranges::equal(left.components | unmarked, right.components | unmarked, is_equal);
}

}  // namespace

Scene scene_of(Contents contents) { return Scene{std::make_shared<const Contents>(std::move(contents))}; }

const Prefab* find_prefab(const scene::Prefabs& prefabs, std::string_view name) {
  const auto found = prefabs.find(name);
  return found == prefabs.end() ? nullptr : &found->second;
}

bool is_same(const Prefab& left, const Prefab& right) {
  const auto is_equal = [](const Node& ours, const Node& theirs) { return is_same(ours, theirs); };
  return left.file == right.file &&
         (left.tree == right.tree || std::ranges::equal(*left.tree, *right.tree, is_equal));
}

Prefab as_definition(const Prefab& prefab) {
  scene::Tree tree = *prefab.tree;
  for (Node& node : tree) std::erase_if(node.components, is_mark);
  return {Prefab::Origin::scene, {}, std::make_shared<const scene::Tree>(std::move(tree))};
}

std::string adopt_prefab(Draft& draft, const std::string& name, const Prefab& prefab) {
  const Game game = draft.world.game();
  std::string free_name = name;
  for (int number = 2;; free_name = name + " " + std::to_string(number++)) {
    const Prefab* known = find_prefab(draft.prefabs.contents().prefabs, free_name);
    if (!known) known = find_prefab(scene::prefabs_of(game), free_name);
    if (!known) break;
    if (is_same(*known, prefab)) return free_name;
  }
  Contents more = draft.prefabs.contents();
  more.prefabs.emplace(free_name, prefab.file.empty() ? as_definition(prefab) : prefab);
  draft.prefabs = scene_of(std::move(more));
  return free_name;
}

void adopt_prefab_files(Draft& draft, const Contents& from) {
  if (std::ranges::includes(draft.prefabs.contents().prefab_files, from.prefab_files)) return;
  Contents more = draft.prefabs.contents();
  more.prefab_files.insert(from.prefab_files.begin(), from.prefab_files.end());
  draft.prefabs = scene_of(std::move(more));
}

Contents excerpt(const Document& document, std::span<const Entity> entities) {
  Contents contents = Scene::of_trees(document.world(), entities, {document.prefabs()}).contents();
  scene::Prefabs used;
  for (const Node& node : contents.entities) {
    const auto* instance = node.find<PrefabInstance>();
    if (!instance || used.contains(instance->prefab)) continue;
    const Prefab& prefab = contents.prefabs.at(instance->prefab);
    used.emplace(instance->prefab, prefab.file.empty() ? as_definition(prefab) : prefab);
  }
  if (std::ranges::all_of(used, [](const auto& named) { return named.second.file.empty(); }))
    contents.prefab_files.clear();
  contents.prefabs = std::move(used);
  return contents;
}

std::vector<Entity> spawn_into(Draft& draft, Contents contents, const std::filesystem::path& file) {
  const bool would_hold_itself = contents.prefab_files.contains(file);
  if (!would_hold_itself) adopt_prefab_files(draft, contents);
  std::map<std::string, std::string> names;
  for (Node& node : contents.entities) {
    const auto* instance = node.find<PrefabInstance>();
    if (!instance) continue;
    const Prefab& prefab = contents.prefabs.at(instance->prefab);
    if (would_hold_itself && !prefab.file.empty()) {
      node.erase(type_of<PrefabInstance>().name);
      continue;
    }
    const auto [name, is_new] = names.try_emplace(instance->prefab);
    if (is_new) name->second = adopt_prefab(draft, instance->prefab, prefab);
    node.set(Value::of(PrefabInstance{name->second}));
  }
  contents.resources = {};
  const std::vector<Handle> spawned = scene_of(std::move(contents)).spawn(draft.world);
  return {spawned.begin(), spawned.end()};
}

}  // namespace orrery::editor
