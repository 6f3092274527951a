#include "physics/placement.hpp"

#include <set>

#include <orrery/scene/transforms.hpp>

#include "physics/checks.hpp"
#include "scene/ancestors.hpp"

namespace orrery::physics {
namespace {

bool moves(const WorldView& world, Entity entity) {
  const Body* body = world.try_get<Body>(entity);
  return world.has<Character>(entity) || (body && body->motion != Motion::fixed);
}

void check_ancestors(const WorldView& world, Entity entity, const glm::mat4x3& matrix) {
  const bool can_be_carried = !moves(world, entity) && body_of(world, entity)->sensor;
  scene::each_ancestor(world, entity, [&](Entity ancestor) {
    if (can_be_carried || !moves(world, ancestor)) return !can_be_carried;
    refuse("it is under " + describe(world, ancestor) +
               ", whose body moves. Give it a BodyPart in place of its Body, or detach it and use a Joint",
           Code::unsupported);
  });
  check_placed(world.get<Transform>(entity), matrix);
  if (moves(world, entity) && !is_even(parent_matrix(world, entity)))
    refuse("it moves under an ancestor with an uneven scale. Scale that evenly, or detach the body");
}

void place(World& world, Entity entity) {
  const auto* placed = world.try_get<WorldTransform>(entity);
  const auto* old = world.try_get<BodyPlacement>(entity);
  if (!placed || !body_of(world, entity) || !world.has<Transform>(entity)) {
    if (old) world.remove<BodyPlacement>(entity);
    return;
  }
  const glm::mat4x3 matrix = placed->matrix;
  blame(world, "body", entity, [&] { check_ancestors(world, entity, matrix); });
  if (old && old->source == matrix) return;
  BodyPlacement placement{to_transform(matrix), matrix};
  // A scale that differs by rounding alone would replace the body each time that it is moved.
  const auto is_rounding = [&](const glm::vec3& scale) {
    return glm::all(glm::lessThan(glm::abs(placement.pose.scale - scale), 1e-5F * glm::abs(scale)));
  };
  if (old && is_rounding(old->pose.scale)) placement.pose.scale = old->pose.scale;
  world.set(entity, placement);
}

}  // namespace

bool has_child_bodies(const World& world) {
  return any_has<BodyPlacement>(world) || any_has<Body, Parent>(world) || any_has<Character, Parent>(world);
}

void place_children(World& world, Changes<WorldTransform> matrices, Changes<Body> bodies,
                    Changes<Character> characters, Changes<BodyPlacement> placements) {
  std::set<Entity> doubted;
  const auto doubt = [&](Entity entity, const auto*, const auto*) {
    if (world.has<BodyPlacement>(entity) || (world.has<WorldTransform>(entity) && body_of(world, entity)))
      doubted.insert(entity);
  };
  matrices.each(doubt);
  bodies.each(doubt);
  characters.each(doubt);
  placements.each(doubt);
  for (const Entity entity : doubted) place(world, entity);
}

void write_pose(World& world, Entity entity, const glm::vec3& position, const glm::quat& rotation) {
  const auto move = [&](Transform& pose) {
    pose.position = position;
    pose.rotation = rotation;
  };
  if (!world.has<BodyPlacement>(entity)) return world.patch<Transform>(entity, move);

  BodyPlacement placement = world.get<BodyPlacement>(entity);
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
