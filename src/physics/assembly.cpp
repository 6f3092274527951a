#include "physics/assembly.hpp"

#include <set>

#include <orrery/scene/transforms.hpp>

#include "physics/checks.hpp"
#include "physics/shape_cache.hpp"
#include "scene/ancestors.hpp"

namespace orrery::physics {
namespace {

BodyAssembly::Member member_of(const World& world, Entity entity, const glm::mat4x3& matrix) {
  return blame(world, "part", entity, [&] {
    check_placed(world.get<Transform>(entity), matrix);
    const BodyAssembly::Member member{world.get<BodyPart>(entity), to_transform(matrix)};
    check_number("its distance from its body", glm::length(member.pose.position), 0, longest_side);
    Shapes{world}.of(member.part, member.pose.scale);  // So that the part is blamed, and not its body.
    return member;
  });
}

/// The poses come from `Transform`s below the body alone, so they stay the same to the bit as it moves.
BodyAssembly assembly_of(const World& world, Entity body) {
  const auto* placement = world.try_get<BodyPlacement>(body);
  const Transform& pose = placement ? placement->pose : world.get<Transform>(body);
  const Body& own = *body_of(world, body);
  blame(world, "body", body, [&] { check_collider("Body", own.collider, own.model, own.size, pose.scale); });
  BodyAssembly assembly;
  std::vector<std::pair<Entity, glm::mat4x3>> found{{body, to_matrix({.scale = pose.scale})}};
  for (std::size_t next = 0; next < found.size(); ++next) {
    const auto [parent, space] = found[next];
    const auto* children = world.try_get<Children>(parent);
    if (!children) continue;
    for (const Entity child : children->entities) {
      if (body_of(world, child)) continue;
      const auto* local = world.try_get<Transform>(child);
      const glm::mat4x3 matrix = local ? combine(space, to_matrix(*local)) : space;
      found.emplace_back(child, matrix);
      if (!local || !world.has<BodyPart>(child)) continue;
      if (world.get<BodyPart>(child).collider != Collider::none)
        assembly.members.push_back(member_of(world, child, matrix));
    }
  }
  return assembly;
}

}  // namespace

bool has_parts(const World& world) { return any_has<BodyPart>(world) || any_has<BodyAssembly>(world); }

Entity owner_of(const WorldView& world, Entity entity) {
  if (!world.alive(entity)) return {};
  if (body_of(world, entity)) return entity;
  Entity owner;
  scene::each_ancestor(world, entity, [&](Entity ancestor) {
    if (body_of(world, ancestor)) owner = ancestor;
    return !owner;
  });
  return owner;
}

void assemble(World& world, Changes<BodyPart> parts, Changes<Children> children,
              Changes<Transform> transforms, Changes<BodyPlacement> placements, Changes<Body> bodies,
              Changes<Character> characters) {
  std::set<Entity> doubted;
  const auto doubt_owner = [&](Entity entity, const auto*, const auto*) {
    if (world.has<BodyAssembly>(entity)) doubted.insert(entity);
    if (const Entity owner = owner_of(world, entity)) doubted.insert(owner);
  };
  const auto doubt_both_sides = [&](Entity entity, const auto* before, const auto* after) {
    if ((before && after) || !world.alive(entity)) return;
    doubt_owner(entity, before, after);
    doubt_owner(parent_of(world, entity), before, after);
  };
  parts.each(doubt_owner);
  children.each(doubt_owner);
  bodies.each(doubt_both_sides);
  characters.each(doubt_both_sides);
  transforms.each([&](Entity entity, const Transform* before, const Transform* after) {
    const bool only_moved = before && after && before->scale == after->scale;
    if (!only_moved || (world.has<Parent>(entity) && !body_of(world, entity)))
      doubt_owner(entity, before, after);
  });
  placements.each([&](Entity entity, const BodyPlacement* before, const BodyPlacement* after) {
    if (!before || !after || before->pose.scale != after->pose.scale) doubt_owner(entity, before, after);
  });

  for (const Entity entity : doubted) {
    const bool solid = body_of(world, entity) && world.has<Transform>(entity);
    BodyAssembly assembly =
        solid && world.has<Children>(entity) ? assembly_of(world, entity) : BodyAssembly{};
    assembly.members.empty() ? world.remove<BodyAssembly>(entity) : world.set(entity, std::move(assembly));
  }
}

}  // namespace orrery::physics
