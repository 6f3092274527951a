#pragma once

/// Characters. Each is a kinematic body that is put in its new place before every step. All that it
/// remembers is in its plan: its velocity, and whether it is on the ground.

#include "physics/bodies.hpp"

#include <Jolt/Core/TempAllocator.h>

namespace orrery::physics {

/// Moves each character that is awake, or next to something that is, and notes its footing.
void walk_characters(Bodies& bodies, const glm::vec3& gravity, float seconds, JPH::TempAllocator& memory,
                     std::map<Entity, Footing>& footings);

/// Gives a character a new velocity. One that is pushed upwards leaves the ground.
void push_character(BodyPlan& plan, const glm::vec3& velocity, const glm::vec3& gravity);

}  // namespace orrery::physics
