#pragma once

/// Scenes and prefabs in memory.

#include <map>
#include <set>

#include <orrery/scene/assets.hpp>
#include <orrery/scene/scene.hpp>

namespace orrery::scene {

inline constexpr std::string_view format_version = "1";
/// The id of a prefab's root, within the prefab.
inline constexpr std::string_view root_id = ".";

/// Also for a game's own twin of `T`, and never for another type of that name.
template <class T>
bool is(const Type& type) {
  const Type& ours = type_of<T>();
  return type.layout == ours.layout && type.name == ours.name;
}

/// Whether it follows from other components, and so is left out of scenes.
bool is_derived(const Type& type);
/// Whether it is one of those in scene.hpp, which files say in other ways.
bool is_bookkeeping(const Type& type);

/// An entity, or a scene's resources. References are to places in its `Tree`: see `reference_to`.
struct Node {
  std::string id;
  std::vector<Value> components;  ///< By name.

  const Value* find(std::string_view name) const;
  /// Adds the default if there is none.
  Value& ensure(const Type& type);
  void set(Value component);
  void erase(std::string_view name);

  template <class T>
  const T* find() const {
    const Value* value = find(type_of<T>().name);
    return value && is<T>(value->type()) ? static_cast<const T*>(value->data()) : nullptr;
  }
  void each_reference(FunctionRef<void(Entity&)> visit);
};

/// Entities with every prefab spelled out. Ids are unique. An instance's root has a `PrefabInstance`, its
/// other entities a `PrefabPart` and the id that `part_id` gives; the instances within them have no marks.
using Tree = std::vector<Node>;

inline Entity reference_to(std::size_t place) { return {static_cast<std::uint32_t>(place), 1}; }
std::string part_id(std::string_view instance, std::string_view part);
/// The place of a node that is its own ancestor, if there is one.
std::optional<std::size_t> find_circle(const Tree& tree);

struct Prefab {
  enum class Origin : std::uint8_t { game, scene, file };

  Origin origin = Origin::game;
  std::filesystem::path file = {};   ///< Absolute.
  std::shared_ptr<const Tree> tree;  ///< The root is first.
};
/// One from a file goes by the path that the scene gave.
using Prefabs = std::map<std::string, Prefab, std::less<>>;

/// A scene's entities under one root.
std::shared_ptr<const Tree> as_prefab(Tree tree);
/// Empty for a game that has none.
const Prefabs& prefabs_of(const Game& game);
bool names_a_file(std::string_view prefab);

struct Contents {
  Tree entities;
  Node resources;
  Prefabs prefabs;  ///< All that a `PrefabInstance` here names, and all that the file defines.
  std::set<std::filesystem::path> prefab_files;  ///< Real. Also those that other prefabs' files name.
  std::shared_ptr<const Assets> assets;
  std::vector<std::string> warnings;
  std::filesystem::path file;  ///< Real. Empty unless it was loaded from one.
};

/// A service of one world. It is asked before a scene from a file is spawned there, and returns the entities
/// that take its place, or nothing.
struct StandIn {
  std::function<std::optional<std::vector<Handle>>(World&, const std::filesystem::path& file)> spawn;
};

/// The game's, or else a library that knows the built-in shapes.
std::shared_ptr<const Assets> assets_of(const Game& game);

/// A world under its own ids, with no instances.
Contents capture_plainly(const WorldView& world);

}  // namespace orrery::scene
