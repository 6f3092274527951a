#pragma once

#include <glm/vec3.hpp>

#include <orrery/core/entity.hpp>

namespace orrery {

/// An entity with this and a `Transform` walks: along walls, up slopes and steps, and with what it stands on.
/// It never tips over, and up is against gravity. To jump, raise its `Velocity`.
///
/// Its `Body` gives the collider, mass and layers, but not the motion. With none, it is a capsule of 70 kg,
/// 0.6 m wide and 1.8 m tall.
struct Character {
  glm::vec3 walk{0.0F};             ///< The velocity that it wants over the ground. Up and down are ignored.
  float acceleration = 50.0F;       ///< How quickly it reaches that, in metres a second squared.
  float max_slope_degrees = 45.0F;  ///< It slides down anything steeper.
  float step_height = 0.35F;        ///< How far it steps up, and down without falling.
  float strength = 500.0F;          ///< The most newtons with which it pushes a body.
};

/// Derived, so only read it: what a character stands on.
struct Footing {
  Entity ground{};         ///< Null in the air, and on a slope that is too steep.
  glm::vec3 normal{0.0F};  ///< Of that ground.
};

}  // namespace orrery
