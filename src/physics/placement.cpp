#include "physics/placement.hpp"

#include <cmath>

#include <orrery/scene/transforms.hpp>

#include "physics/checks.hpp"
#include "scene/ancestors.hpp"

namespace orrery::physics {
namespace {

constexpr float tolerance = 1e-3F;

bool is_sheared(const glm::mat4x3& matrix) {
  const auto leans = [&](int a, int b) {
    return std::abs(glm::dot(matrix[a], matrix[b])) >
           tolerance * glm::length(matrix[a]) * glm::length(matrix[b]);
  };
  return leans(0, 1) || leans(1, 2) || leans(2, 0);
}

bool is_stretched(const glm::mat4x3& matrix) {
  const float side = glm::length(matrix[0]);
  const auto differs = [&](int axis) {
    return std::abs(glm::length(matrix[axis]) - side) > tolerance * side;
  };
  return is_sheared(matrix) || differs(1) || differs(2);
}

void check_ancestors(const WorldView& world, Entity entity, const Body& body, const glm::mat4x3& matrix) {
  scene::each_ancestor(world, entity, [&](Entity ancestor) {
    const Body* carrier = world.try_get<Body>(ancestor);
    if (!carrier || carrier->motion == Motion::fixed) return true;
    refuse_body(
        entity,
        "it is under entity " + to_string(ancestor) + ", whose body moves. Detach it, or remove its Body",
        Code::unsupported);
  });
  if (is_sheared(matrix)) {
    refuse_body(entity,
                "it is turned under an ancestor with an uneven scale, which shears it. Scale that evenly");
  }
  if (body.motion != Motion::fixed && is_stretched(parent_matrix(world, entity))) {
    refuse_body(entity,
                "it moves under an ancestor with an uneven scale. Scale that evenly, or detach the body");
  }
}

}  // namespace

bool has_child_bodies(const World& world) {
  bool found = false;
  world.each([&](const Body&, const Parent&) { found = true; });
  if (!found) world.each([&](const Placement&) { found = true; });
  return found;
}

void place_children(World& world) {
  world.each([&](Entity entity, const Placement&, Without<Body>) { world.remove<Placement>(entity); });
  world.each(
      [&](Entity entity, const Placement&, Without<WorldTransform>) { world.remove<Placement>(entity); });
  world.each([&](Entity entity, const Body& body, const WorldTransform& placed, const Placement* old) {
    if (old && old->source == placed.matrix && old->motion == body.motion) return;
    check_ancestors(world, entity, body, placed.matrix);
    world.set(entity, Placement{to_transform(placed.matrix), placed.matrix, body.motion});
  });
}

void edit_pose(World& world, Entity entity, FunctionRef<void(Transform&)> move) {
  if (!world.has<Placement>(entity)) return world.patch<Transform>(entity, move);

  Placement placement = world.get<Placement>(entity);
  move(placement.pose);
  const glm::mat4x3 local = combine(invert(parent_matrix(world, entity)), to_matrix(placement.pose));
  world.patch(entity, [&](Transform& transform) {
    const glm::vec3& scale = transform.scale;
    transform.position = local[3];
    transform.rotation =
        glm::normalize(glm::quat_cast(glm::mat3{local[0] / scale.x, local[1] / scale.y, local[2] / scale.z}));
  });
  placement.source = world_matrix(world, entity);
  world.set(entity, placement);
}

}  // namespace orrery::physics
