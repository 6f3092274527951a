/// From scenes and prefabs to entities.

#include <orrery/scene/prefabs.hpp>

#include <bit>

#include "core/schema/names.hpp"
#include "core/world/internals.hpp"
#include "scene/ancestors.hpp"
#include "scene/contents.hpp"

namespace orrery {

using namespace scene;
using detail::quote;

namespace {

/// A service.
struct GamePrefabs {
  Prefabs by_name;
};

void add_tree(Game& game, std::string name, std::shared_ptr<const Tree> tree) {
  if (name.empty() || names_a_file(name) || prefabs_of(game).contains(name)) {
    throw Error{Code::invalid_argument,
                "the prefab name " + quote(name) + " is empty, taken or like a scene file's; choose another"};
  }
  if (!game.service<GamePrefabs>()) game.provide(std::make_shared<GamePrefabs>());
  game.service<GamePrefabs>()->by_name.emplace(std::move(name), Prefab{.tree = std::move(tree)});
}

/// Turns a tree's references into a world's. False if one is to an entity that is not there yet.
bool resolve(Value& value, std::span<const Handle> spawned) {
  bool complete = true;
  visit_entities(value.type(), value.data(), [&](Entity& reference) {
    if (!reference) return;
    complete &= reference.index < spawned.size();
    reference = reference.index < spawned.size() ? Entity{spawned[reference.index]} : Entity{};
  });
  return complete;
}

/// `overrides` are for the first node. With `traceable`, entities remember their ids and prefabs.
std::vector<Handle> spawn_tree(World& world, const Tree& tree, const Node& overrides, bool traceable) {
  std::vector<Handle> spawned;
  spawned.reserve(tree.size());
  std::vector<std::pair<std::size_t, const Value*>> unfinished;
  std::vector<Value> values = overrides.components;
  bool linked = overrides.find<Parent>() != nullptr;
  for (const Node& node : tree) {
    for (const Value& component : node.components) {
      const Type& type = component.type();
      if (spawned.empty() && overrides.find(type.name)) continue;
      if (!traceable && (is<PrefabInstance>(type) || is<PrefabPart>(type))) continue;
      if (!resolve(values.emplace_back(component), spawned))
        unfinished.emplace_back(spawned.size(), &component);
    }
    if (traceable) values.push_back(Value::of(SceneId{node.id}));
    if (node.find<Parent>()) {
      linked = true;
      // Adding it later would move the entity to another table.
      if (node.find<Transform>()) values.emplace_back(type_of<WorldTransform>());
    }
    spawned.push_back(world.spawn_values(values));
    values.clear();
    if (traceable) {
      world.patch(spawned.back(),
                  [&](SceneId& id) { id.owner = std::bit_cast<std::uint64_t>(Entity{spawned.back()}); });
    }
  }
  for (const auto& [place, component] : unfinished) {
    Value value = *component;
    resolve(value, spawned);
    world.set(spawned[place], std::move(value));
  }
  if (linked) link_new(world, std::vector<Entity>{spawned.begin(), spawned.end()});
  return spawned;
}

std::shared_ptr<const StandIn> stand_in_of(const World& world) {
  const detail::Locals* locals = detail::Internals::existing_locals(world);
  if (!locals) return nullptr;
  return std::static_pointer_cast<const StandIn>(locals->services.find(detail::service_name<StandIn>()));
}

}  // namespace

const Prefabs& scene::prefabs_of(const Game& game) {
  static const Prefabs none;
  const auto prefabs = game.service<GamePrefabs>();
  return prefabs ? prefabs->by_name : none;
}

std::vector<Handle> Scene::spawn(World& world) const {
  if (const auto stand_in = stand_in_of(world); stand_in && !contents_->file.empty()) {
    if (auto others = stand_in->spawn(world, contents_->file)) return std::move(*others);
  }
  std::vector<Handle> spawned = spawn_tree(world, contents_->entities, {}, true);
  for (Value resource : contents_->resources.components) {
    resolve(resource, spawned);
    world.set_resource(resource);
  }
  return spawned;
}

void add_prefab(Game& game, std::string name, std::vector<Value> components) {
  Node root{std::string{root_id}, {}};
  for (Value& component : components) {
    game.declare(component.type());
    root.set(std::move(component));
  }
  root.each_reference([&](Entity& /*reference*/) {
    throw Error{Code::invalid_argument, "the prefab " + quote(name) +
                                            " refers to an entity, which means nothing in another world; "
                                            "give the reference as an override"};
  });
  if (root.find<Parent>()) root.erase(type_of<Parent>().name);
  add_tree(game, std::move(name), std::make_shared<const Tree>(1, root));
}

void add_prefab(Game& game, std::string name, const Scene& scene) {
  add_tree(game, std::move(name), as_prefab(scene.contents().entities));
}

void add_prefabs(Game& game, const Scene& scene) {
  for (const auto& [name, prefab] : scene.contents().prefabs) {
    if (prefab.origin == Prefab::Origin::scene) add_tree(game, name, prefab.tree);
  }
}

std::vector<std::string> prefab_names_of(const Game& game) {
  std::vector<std::string> names;
  for (const auto& [name, prefab] : prefabs_of(game)) names.push_back(name);
  return names;
}

Handle spawn_prefab(World& world, std::string_view name, std::span<const Value> overrides) {
  const Game game = world.game();
  const Prefabs& prefabs = prefabs_of(game);
  const auto found = prefabs.find(name);
  if (found == prefabs.end()) {
    const std::vector<std::string> names = prefab_names_of(game);
    throw Error{Code::not_found, "the game has no prefab " + quote(name) + "; " +
                                     detail::suggest(name, {names.begin(), names.end()})};
  }
  Node root;
  for (const Value& component : overrides) root.set(component);
  return spawn_tree(world, *found->second.tree, root, false)[0];
}

}  // namespace orrery
