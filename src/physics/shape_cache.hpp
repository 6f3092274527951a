#pragma once

#include "physics/jolt.hpp"

#include <Jolt/Physics/Collision/Shape/Shape.h>

#include <map>
#include <mutex>
#include <tuple>
#include <vector>

#include <orrery/core/world.hpp>
#include <orrery/physics/components.hpp>

namespace orrery::physics {

/// The colliders of a game, shared by its worlds. Any thread may use it.
class ShapeCache {
 public:
  /// A model's hull is simplified to this many corners, since collisions cost in proportion.
  static constexpr int max_hull_corners = 32;

  /// The body has passed `check_properties`. Throws if its model is missing, or unusable at this scale.
  JPH::ShapeRefC shape(const World& world, const Body& body, const glm::vec3& scale);

 private:
  /// Models are known by the values of their ids, since a whole id would hold its asset.
  using Key = std::tuple<Collider, std::uint64_t, float, float, float>;

  const std::vector<glm::vec3>& hull_corners(const World& world, const AssetId& model);
  void forget_unused();

  std::mutex mutex_;
  std::map<std::uint64_t, std::vector<glm::vec3>> corners_;
  std::map<Key, JPH::ShapeRefC> shapes_;
  std::size_t kept_ = 0;  ///< How many shapes the last sweep left.
};

}  // namespace orrery::physics
