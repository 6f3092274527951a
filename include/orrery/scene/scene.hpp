#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <orrery/core/world.hpp>
#include <orrery/scene/components.hpp>

namespace orrery {

namespace scene {
struct Contents;
}

/// In a scene with its prefabs spelled out, and in all the prefabs that it uses.
inline constexpr std::size_t max_scene_entities = 1'000'000;
/// How deep prefabs may nest.
inline constexpr std::size_t max_prefab_depth = 64;

/// An entity's id in scene files. `Scene::spawn` gives it, so that the next save uses the same one.
struct SceneId {
  std::string text;
  /// The bits of the entity that was given it. It is no reference, so a copy still has its original's.
  std::uint64_t owner = 0;
};

/// Marks the root of a prefab that a scene placed, so that it is saved as that prefab and its overrides.
struct PrefabInstance {
  std::string prefab;
};

/// Marks each other entity of such an instance.
struct PrefabPart {
  Entity instance;
  std::string id;  ///< In the prefab.
};

struct UnknownComponent {
  std::string name;
  std::string json;
};

/// The components in a file that the game has no type for. They are written back as they were.
struct UnknownComponents {
  std::vector<UnknownComponent> components;
};

/// Entities, resources and prefabs of one game, as a scene file holds them. It never changes, is cheap to
/// copy, and any thread may use it. It holds its assets in memory, but not its game, so a start hook may keep
/// one.
class Scene {
 public:
  /// Loads the file's prefabs and assets too, the latter through the game's `Assets`, which it provides if
  /// there is none. Throws an `Error` that names the file, the line and the remedy.
  static Scene load(const Game& game, const std::filesystem::path& file);
  /// As `load`, with paths that start from `folder`.
  static Scene parse(const Game& game, std::string_view json, const std::filesystem::path& folder = {});

  /// A world's entities and resources. An instance stays one if its prefab is the game's, or comes with one
  /// of `sources`: the scenes that were spawned into the world. Any other becomes plain entities, as does one
  /// whose prefab's name means two things among the sources. What is under a dead parent is left out.
  static Scene of(const WorldView& world, const std::vector<Scene>& sources = {});
  /// The same for these entities and their descendants alone, as for a clipboard. References to others become
  /// null, and an entity whose parent is left out keeps its world pose.
  static Scene of_trees(const WorldView& world, std::span<const Entity> roots,
                        const std::vector<Scene>& sources = {});

  /// Adds the entities to a world and sets the resources. Returns the entities in the scene's order.
  std::vector<Handle> spawn(World& world) const;

  /// Replaces the file whole or not at all.
  void save(const std::filesystem::path& file) const;
  /// What `save` would write to a file in `folder`.
  std::string to_json(const std::filesystem::path& folder = {}) const;

  /// How many entities `spawn` makes.
  std::size_t size() const;
  /// One for each name of a component or resource that the game does not know, in case it is a typing error.
  const std::vector<std::string>& warnings() const;

  /// The engine's own.
  explicit Scene(std::shared_ptr<const scene::Contents> contents) : contents_(std::move(contents)) {}
  const scene::Contents& contents() const { return *contents_; }

 private:
  std::shared_ptr<const scene::Contents> contents_;
};

/// Keeps a component or resource that the game's rules work out for themselves, such as a solver's ids, out
/// of `Scene::of`, and so out of files and comparisons.
void leave_out_of_scenes(Game& game, const Type& type);

/// A world as a scene with its tick and hash, for other programs to read: every field is written, prefabs are
/// spelled out, and ids are the world's own. `Scene::parse` reads it.
std::string dump(const WorldView& world);

}  // namespace orrery
