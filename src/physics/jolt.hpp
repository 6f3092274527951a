#pragma once

// Jolt's other headers need this one first.
#include <Jolt/Jolt.h>

#include <glm/gtc/quaternion.hpp>
#include <glm/vec3.hpp>

namespace orrery::physics {

/// Sets up Jolt's globals, once a process.
void start_jolt();

inline JPH::Vec3 to_jolt(const glm::vec3& v) { return {v.x, v.y, v.z}; }
inline JPH::Quat to_jolt(const glm::quat& q) { return JPH::Quat{q.x, q.y, q.z, q.w}.Normalized(); }
inline glm::vec3 to_glm(JPH::Vec3Arg v) { return {v.GetX(), v.GetY(), v.GetZ()}; }
inline glm::quat to_glm(JPH::QuatArg q) { return glm::quat::wxyz(q.GetW(), q.GetX(), q.GetY(), q.GetZ()); }

}  // namespace orrery::physics
