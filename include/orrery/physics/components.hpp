#pragma once

#include <cstdint>

#include <glm/vec3.hpp>

#include <orrery/scene/components.hpp>

namespace orrery {

enum class Motion : std::uint8_t {
  fixed,      ///< Static: it moves only when its `Transform` is written.
  kinematic,  ///< Moves at its `Velocity`. It pushes dynamic bodies, and nothing pushes it.
  dynamic,    ///< Falls and collides.
};

/// The first three fill a centred box of `Body::size` times `Transform::scale`, as the built-in `shapes` do.
enum class Collider : std::uint8_t {
  box,
  sphere,   ///< That box must be a cube.
  capsule,  ///< Upright. That box must be as deep as it is wide, and at least as tall.
  hull,     ///< The convex hull of `Body::model`, stretched by the same two factors.
};

/// An entity with this and a `Transform` is solid, from the next tick on.
struct Body {
  Motion motion = Motion::dynamic;
  Collider collider = Collider::box;
  AssetId model{};           ///< For `Collider::hull`: a model in the `Assets` service.
  glm::vec3 size{1.0F};      ///< Multiplies `Transform::scale`, for the collider alone.
  float mass = 0.0F;         ///< Kilograms. At 0 it follows from the density and the volume.
  float density = 1000.0F;   ///< Kilograms a cubic metre.
  float friction = 0.5F;     ///< 0 is ice, 1 is rubber.
  float restitution = 0.0F;  ///< 0 does not bounce, 1 loses no speed.
};

/// A resource. A world without one has the default.
struct Gravity {
  glm::vec3 acceleration{0.0F, -9.81F, 0.0F};
};

}  // namespace orrery
