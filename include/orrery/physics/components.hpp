#pragma once

/// Bodies, and what acts on them. Units are metres, kilograms, seconds and radians.

#include <cstdint>
#include <optional>

#include <glm/vec3.hpp>

#include <orrery/scene/components.hpp>

namespace orrery {

enum class Motion : std::uint8_t {
  fixed,      ///< Static: it moves only when its `Transform` is written.
  kinematic,  ///< Moves at its `Velocity`. It pushes dynamic bodies, and nothing pushes it.
  dynamic,    ///< Falls and collides.
};

/// The first three fill a centred box of `size` times `Transform::scale`, as the built-in `shapes` do. The
/// next two stretch `model` by the same factors.
enum class Collider : std::uint8_t {
  box,
  sphere,   ///< That box must be a cube.
  capsule,  ///< Upright. That box must be as deep as it is wide, and at least as tall.
  hull,     ///< The model's convex hull.
  mesh,     ///< The model's triangles. It has no inside, so it is not for a dynamic body or a sensor.
  none,     ///< For a body that is only its parts, or only something to hang a joint on.
};

inline constexpr std::uint32_t all_layers = 0xffff'ffff;

/// An entity with this and a `Transform` is solid.
struct Body {
  Motion motion = Motion::dynamic;
  Collider collider = Collider::box;
  AssetId model{};                ///< For a hull or a mesh: a model in the `Assets` service.
  glm::vec3 size{1.0F};           ///< Multiplies `Transform::scale`, for the collider alone.
  float mass = 0.0F;              ///< At 0 it follows from the density and the volume.
  float density = 1000.0F;        ///< Kilograms a cubic metre.
  float friction = 0.5F;          ///< 0 is ice, 1 is rubber.
  float restitution = 0.0F;       ///< 0 does not bounce, 1 loses no speed.
  float linear_damping = 0.05F;   ///< The rate at which it loses speed: at 1, to about a third in a second.
  float angular_damping = 0.05F;  ///< The same for spin.
  std::uint32_t layers = 1;       ///< A bit for each layer that it is in.
  /// Two bodies meet only if each is in a layer that the other collides with.
  std::uint32_t collides_with = all_layers;
  bool sensor = false;            ///< Bodies pass through it, and it sends `SensorEvent`s.
  bool continuous = false;        ///< However fast it goes, it does not skip through a thin body.
  bool reports_contacts = false;  ///< It sends `ContactEvent`s.
};

/// With a `Transform`, adds a collider to the body of the nearest ancestor that has one. On an entity that
/// has a body of its own, or no such ancestor, it does nothing.
struct BodyPart {
  Collider collider = Collider::box;
  AssetId model{};
  glm::vec3 size{1.0F};
  float relative_density = 1.0F;  ///< Multiplies `Body::density`, and so moves the centre of mass.
};

/// Acts on its entity's dynamic body or character for as long as it is there, along the world's axes.
struct Force {
  glm::vec3 linear{0.0F};  ///< Newtons, at the centre of mass.
  glm::vec3 torque{0.0F};  ///< Newton metres.
};

/// An event: one blow, along the world's axes. Send it with `Emit<Impulse>`, or as an input to `step`. Blows
/// add up, and one that finds no dynamic body or character is lost.
struct Impulse {
  Entity body;
  glm::vec3 linear{0.0F};            ///< Newton seconds.
  glm::vec3 angular{0.0F};           ///< Newton metre seconds.
  std::optional<glm::vec3> point{};  ///< Where in the world `linear` strikes, if not at the centre of mass.
};

/// A resource. A world without one has the default.
struct Gravity {
  glm::vec3 acceleration{0.0F, -9.81F, 0.0F};
};

}  // namespace orrery
