#pragma once

#include <string>

#include <orrery/core/error.hpp>

#include "physics/edits.hpp"

namespace orrery::physics {

/// The range of a collider's sides, in metres.
inline constexpr float shortest_side = 1e-4F;
inline constexpr float longest_side = 1e6F;

[[noreturn]] void refuse_body(Entity entity, const std::string& reason, Code code = Code::invalid_argument);

/// These throw unless a solid entity's numbers are ones that the solver can take.
void check_motion(Entity entity, const BodyParts& parts);
void check_properties(Entity entity, const BodyParts& parts);
void check_gravity(const glm::vec3& acceleration);

}  // namespace orrery::physics
