#pragma once

/// Jolt's shapes from models. Each throws if the model or the scale is unusable.

#include "physics/jolt.hpp"

#include <Jolt/Physics/Collision/Shape/ConvexShape.h>
#include <Jolt/Physics/PhysicsSettings.h>

#include <vector>

#include <orrery/scene/model.hpp>

namespace orrery::physics {

/// A model's hull is simplified to this many corners, since collisions cost in proportion.
inline constexpr int max_hull_corners = 32;

/// How far Jolt should round the edges of a shape this thin. That makes shallow contacts cheap.
inline float rounding(float side) { return std::min(JPH::cDefaultConvexRadius, 0.1F * side); }

std::vector<glm::vec3> hull_corners(const Model& model);
JPH::Ref<JPH::ConvexShape> make_hull(const std::vector<glm::vec3>& corners, const glm::vec3& factors);

JPH::ShapeRefC make_mesh(const Model& model);
/// Shares the triangles of `mesh`.
JPH::ShapeRefC scale_mesh(const JPH::Shape& mesh, const glm::vec3& factors);

}  // namespace orrery::physics
