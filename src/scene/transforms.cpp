#include <orrery/scene/transforms.hpp>

#include "scene/ancestors.hpp"

namespace orrery {
namespace {

const glm::mat4x3 identity{1.0F};

/// Calls `place(T&, matrix)` if the value is a component.
template <class T, class Place>
T active(const WorldView& world, Place place) {
  Entity lowest;
  world.each([&](Entity entity, const T& candidate) {
    if (candidate.active && (!lowest || entity < lowest)) lowest = entity;
  });
  if (!lowest) {
    const T* resource = world.try_resource<T>();
    return resource && resource->active ? *resource : T{};
  }
  T value = world.get<T>(lowest);
  place(value, world_matrix(world, lowest));
  return value;
}

/// A direction of length 1 at right angles to `axis`.
glm::vec3 across(const glm::vec3& axis) {
  return glm::normalize(glm::cross(axis, std::abs(axis.x) < 0.5F ? glm::vec3{1, 0, 0} : glm::vec3{0, 1, 0}));
}

/// The rotation nearest to these axes, of which any may be zero.
glm::quat rotation_of(glm::mat3 axes) {
  const auto is_zero = [](const glm::vec3& axis) { return glm::dot(axis, axis) < 1e-12F; };
  int first = 0;
  while (first < 3 && is_zero(axes[first])) ++first;
  if (first == 3) return Transform{}.rotation;
  const glm::vec3& a = axes[first];
  glm::vec3& b = axes[(first + 1) % 3];
  glm::vec3& c = axes[(first + 2) % 3];
  b -= a * glm::dot(a, b);
  if (is_zero(b)) b = glm::cross(c, a);
  b = is_zero(b) ? across(a) : glm::normalize(b);
  c = glm::cross(a, b);
  return glm::normalize(glm::quat_cast(axes));
}

}  // namespace

glm::mat4x3 to_matrix(const Transform& transform) {
  const glm::mat3 axes = glm::mat3_cast(glm::normalize(transform.rotation));
  const glm::vec3& scale = transform.scale;
  return {axes[0] * scale.x, axes[1] * scale.y, axes[2] * scale.z, transform.position};
}

Transform to_transform(const glm::mat4x3& matrix) {
  glm::mat3 axes{matrix};
  glm::vec3 scale{glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])};
  if (glm::determinant(axes) < 0) scale.x = -scale.x;
  for (int axis = 0; axis < 3; ++axis) {
    if (scale[axis] != 0) axes[axis] /= scale[axis];
  }
  return {matrix[3], rotation_of(axes), scale};
}

glm::mat4x3 combine(const glm::mat4x3& outer, const glm::mat4x3& inner) {
  const glm::mat3 axes{outer};
  return {axes * inner[0], axes * inner[1], axes * inner[2], axes * inner[3] + outer[3]};
}

glm::mat4x3 invert(const glm::mat4x3& matrix) {
  const glm::mat3 axes = glm::inverse(glm::mat3{matrix});
  return {axes[0], axes[1], axes[2], -(axes * matrix[3])};
}

glm::mat4x3 parent_matrix(const WorldView& world, Handle entity) {
  std::vector<const Transform*> chain;
  scene::each_ancestor(world, entity, [&](Entity ancestor) {
    if (const auto* transform = world.try_get<Transform>(ancestor)) chain.push_back(transform);
    return true;
  });
  if (chain.empty()) return identity;
  // From the top down, so that it rounds as `WorldTransform` does.
  glm::mat4x3 matrix = to_matrix(*chain.back());
  for (auto link = chain.rbegin() + 1; link != chain.rend(); ++link) {
    matrix = combine(matrix, to_matrix(**link));
  }
  return matrix;
}

glm::mat4x3 world_matrix(const WorldView& world, Handle entity) {
  if (!world.has<Transform>(entity)) {
    world.types_of(entity);  // Throws if it is dead.
    return parent_matrix(world, entity);
  }
  const glm::mat4x3 local = to_matrix(world.get<Transform>(entity));
  return parent_of(world, entity) ? combine(parent_matrix(world, entity), local) : local;
}

Camera active_camera(const WorldView& world) {
  return active<Camera>(world, [](Camera& camera, const glm::mat4x3& matrix) {
    camera.eye = matrix * glm::vec4{camera.eye, 1};
    camera.target = matrix * glm::vec4{camera.target, 1};
  });
}

Light active_light(const WorldView& world) {
  return active<Light>(world, [](Light& light, const glm::mat4x3& matrix) {
    light.direction = matrix * glm::vec4{light.direction, 0};
  });
}

}  // namespace orrery
