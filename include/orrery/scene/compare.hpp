#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <orrery/scene/scene.hpp>

namespace orrery {

/// An entity, a component or a field that is not the same on both sides.
struct Difference {
  std::string prefab;     ///< Empty unless it is in a prefab that a scene file defines.
  std::string entity;     ///< Its id in scene files. Empty for a resource.
  std::string name;       ///< The entity's, where it has one.
  std::string component;  ///< Empty where a whole entity was added or removed.
  std::string field;      ///< Empty where a whole component was. "inner.level" for a field of a field.
  /// JSON, or nothing on the side that lacks it. For an entity, an object of its components.
  std::optional<std::string> before;
  std::optional<std::string> after;

  friend bool operator==(const Difference&, const Difference&) = default;
};

/// Entities match by id, so their order does not count, and components and fields match by name, so the games
/// may differ. What is derived or unsaved is left out. Resources come first, then prefabs, then entities in
/// the order of `before`, then new ones.
std::vector<Difference> compare(const Scene& before, const Scene& after);
/// As for `Scene::of` each, so an entity that has no `SceneId` matches the one with the same `Entity`.
std::vector<Difference> compare(const WorldView& before, const WorldView& after);

/// A line for each: "~ lamp (Street lamp) Light.colour: [1.0, 1.0, 1.0] -> [1.0, 0.5, 0.0]", or one that
/// starts with + or -.
std::string to_text(std::span<const Difference> differences);

}  // namespace orrery
