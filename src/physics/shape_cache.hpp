#pragma once

#include "physics/jolt.hpp"

#include <Jolt/Physics/Collision/Shape/Shape.h>

#include <array>
#include <map>
#include <mutex>
#include <span>
#include <vector>

#include <orrery/core/world.hpp>

#include "physics/state.hpp"

namespace orrery {
class Assets;
}

namespace orrery::physics {

/// The density that shapes have unless they are parts, in kilograms a cubic metre.
inline constexpr float shape_density = 1000;

/// All that decides a simple shape. It knows a model by its id's value, as a whole id would hold the asset.
struct Form {
  Form(Collider kind, const AssetId& asset, const glm::vec3& stretch, float density = 1);

  Collider collider;
  std::uint64_t model;
  std::array<float, 3> factors;
  float relative_density;

  friend auto operator<=>(const Form&, const Form&) = default;
};

/// A service: the shapes of a game, shared by its worlds. Any thread may use it.
class ShapeCache {
 public:
  struct Member {
    JPH::ShapeRefC shape;
    Transform pose;
  };

  /// The form has passed `check_collider`. `assets` is called only for a model that is new here.
  JPH::ShapeRefC simple(const Form& form, FunctionRef<const Assets*()> assets);
  JPH::ShapeRefC compound(std::span<const Member> members);
  std::size_t size() const;

 private:
  JPH::ShapeRefC make(const Form& form, FunctionRef<const Assets*()> assets);
  void forget_unused();

  mutable std::mutex mutex_;
  std::map<std::uint64_t, std::vector<glm::vec3>> corners_;  ///< By model.
  std::map<std::uint64_t, JPH::ShapeRefC> meshes_;           ///< By model, unscaled.
  std::map<Form, JPH::ShapeRefC> simple_;
  std::map<Bytes, JPH::ShapeRefC> compounds_;  ///< By the addresses and poses of their members.
  std::size_t kept_ = 0;                       ///< How many shapes the last sweep left.
};

/// A game's shapes, with a world's assets or else the game's. Each call throws for an unusable collider.
class Shapes {
 public:
  explicit Shapes(const World& world) : Shapes{world.game()} { world_ = &world; }
  /// Throws unless the game has physics.
  explicit Shapes(Game game);

  JPH::ShapeRefC of(const char* type, Collider collider, const AssetId& model, const glm::vec3& size,
                    const glm::vec3& scale, float relative_density = 1) const;
  JPH::ShapeRefC of(const BodyPart& part, const glm::vec3& scale) const;
  /// With its parts, if it has an assembly.
  JPH::ShapeRefC of(const Body& body, const glm::vec3& scale, const BodyAssembly* assembly = nullptr) const;

 private:
  Game game_;
  std::shared_ptr<ShapeCache> cache_;
  const World* world_ = nullptr;
};

}  // namespace orrery::physics
