#pragma once

/// Ray casts, shape casts and overlaps.

#include <cstddef>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include <orrery/core/world.hpp>
#include <orrery/physics/components.hpp>

namespace orrery {

namespace physics {
class SpaceIndex;
}

inline constexpr float unlimited_reach = std::numeric_limits<float>::infinity();

/// A collider to ask with. It fills `pose.scale` as a body's does, and is not a mesh.
struct Probe {
  Collider collider = Collider::sphere;
  Transform pose{};
  AssetId model{};  ///< For a hull: a model in the game's `Assets`.
};

/// Which bodies a query sees, and how far.
struct Search {
  float reach = unlimited_reach;  ///< Metres, for a cast.
  std::uint32_t layers = all_layers;
  Entity ignore{};  ///< A body, such as the one that is looking.
  bool sensors = false;
};

struct SpaceHit {
  Entity body;
  Entity part;         ///< The entity with the `BodyPart` that was hit, or else the body.
  float distance = 0;  ///< 0 if the cast began inside.
  glm::vec3 point{0.0F};
  glm::vec3 normal{0.0F};  ///< Of the surface that was hit, facing the cast.

  friend bool operator==(const SpaceHit&, const SpaceHit&) = default;
};

/// A world's bodies at one moment. It never changes, changes nothing, and any thread may use it.
///
/// Directions may have any length but zero. Hits are ordered by distance and then by id, and each collider is
/// hit at most once. A collider whose pose, scale or model is unusable is not seen.
class Space {
 public:
  /// Between ticks, the world as it is now, edits included; not inside a loop. In a system, the world as the
  /// tick found it or, after physics, as that left it.
  ///
  /// It costs what has changed since this world's last `Space`. If that one is still alive and a body has
  /// changed, it visits every body.
  explicit Space(const World& world);
  /// Visits every body.
  explicit Space(const Snapshot& snapshot);

  /// The first hit.
  std::optional<SpaceHit> cast_ray(glm::vec3 origin, glm::vec3 direction, const Search& search = {}) const;
  std::optional<SpaceHit> cast_shape(const Probe& probe, glm::vec3 direction,
                                     const Search& search = {}) const;
  std::vector<SpaceHit> cast_ray_all(glm::vec3 origin, glm::vec3 direction, const Search& search = {}) const;
  std::vector<SpaceHit> cast_shape_all(const Probe& probe, glm::vec3 direction,
                                       const Search& search = {}) const;
  /// The bodies that the probe overlaps, by id.
  std::vector<Entity> overlap(const Probe& probe, const Search& search = {}) const;

 private:
  std::shared_ptr<const physics::SpaceIndex> index_;
};

}  // namespace orrery
