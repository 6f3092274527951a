#pragma once

/// A game's prefabs: entities, with their descendants, that its rules and its scene files make by name.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <orrery/scene/scene.hpp>

namespace orrery {

/// Add prefabs while the game is set up, from one thread. Each call throws if the name is taken.
void add_prefab(Game& game, std::string name, std::vector<Value> components);
template <class... Components>
  requires(std::is_aggregate_v<Components> && ...)
void add_prefab(Game& game, std::string name, const Components&... components) {
  add_prefab(game, std::move(name), std::vector<Value>{Value::of(components)...});
}
/// A scene's entities. Unless it has exactly one root, they are put under a new one.
void add_prefab(Game& game, std::string name, const Scene& scene);
/// Those that a scene file defines.
void add_prefabs(Game& game, const Scene& scene);

/// In order.
std::vector<std::string> prefab_names_of(const Game& game);

/// Spawns plain entities, and returns their root, on which `overrides` add or replace components. It works
/// wherever `World::spawn` does. Throws `Code::not_found` with the nearest valid name.
Handle spawn_prefab(World& world, std::string_view name, std::span<const Value> overrides);
template <class... Components>
  requires(std::is_aggregate_v<Components> && ...)
Handle spawn_prefab(World& world, std::string_view name, const Components&... overrides) {
  const std::vector<Value> values{Value::of(overrides)...};
  return spawn_prefab(world, name, std::span{values});
}

}  // namespace orrery
