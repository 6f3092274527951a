#pragma once

/// What physics keeps in a world for itself.

#include <cstdint>
#include <vector>

#include <orrery/core/world_view.hpp>
#include <orrery/physics/character.hpp>
#include <orrery/physics/components.hpp>

namespace orrery::physics {

/// After each run of the system, exactly the entities in the solver have one.
struct BodyLink {
  std::uint32_t id = 0;
  bool awake = false;     ///< So that a solver that starts cold lets resting bodies rest.
  bool grounded = false;  ///< A character that is to stay on the ground.

  friend bool operator==(const BodyLink&, const BodyLink&) = default;
};

/// A body that has a parent, in the world's space. The way to its `Transform` and back rounds, so the
/// solver's own pose is kept, and stands for as long as the `WorldTransform` is the one that it led to.
struct BodyPlacement {
  Transform pose;
  glm::mat4x3 source{1.0F};
};

/// On a body that has parts.
struct BodyAssembly {
  struct Member {
    BodyPart part;
    Transform pose;  ///< From the body, along its axes, in metres.
  };
  std::vector<Member> members;
};

/// A resource, which is present while the solver has bodies.
struct SolverSummary {
  glm::vec3 gravity{0.0F};  ///< That under which the sleeping bodies came to rest.
  std::uint32_t bodies = 0;
  std::uint32_t joints = 0;

  friend bool operator==(const SolverSummary&, const SolverSummary&) = default;
};

/// The properties of an entity that has these components. Null if it has neither.
inline const Body* body_of(const Body* body, const Character* character) {
  static const Body person{.collider = Collider::capsule, .size = {0.6F, 1.8F, 0.6F}, .mass = 70};
  return body || !character ? body : &person;
}

inline const Body* body_of(const WorldView& world, Entity entity) {
  const Body* body = world.try_get<Body>(entity);
  return body ? body : body_of(nullptr, world.try_get<Character>(entity));
}

inline glm::vec3 gravity_of(const WorldView& world) {
  const auto* gravity = world.try_resource<Gravity>();
  return (gravity ? *gravity : Gravity{}).acceleration;
}

template <class... Components>
bool any_has(const WorldView& world) {
  bool found = false;
  world.each([&](With<Components...>) { found = true; });
  return found;
}

}  // namespace orrery::physics
