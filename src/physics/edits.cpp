#include "physics/edits.hpp"

#include <algorithm>

namespace orrery::physics {
namespace {

BodyState state_of(const WorldView& world, Entity entity) {
  return {world.try_get<Body>(entity),         world.try_get<Character>(entity),
          world.try_get<Transform>(entity),    world.try_get<BodyPlacement>(entity),
          world.try_get<BodyAssembly>(entity), world.try_get<Velocity>(entity),
          world.try_get<Force>(entity),        world.try_get<Touching>(entity),
          world.try_get<BodyLink>(entity)};
}

}  // namespace

Edits gather_edits(const WorldView& world, const Watched& changes) {
  Edits edits;
  const auto note = [&]<class T>(const Changes<T>& of_type, const T* BodyState::* member, bool bodies_only) {
    of_type.each([&](Entity entity, const T* before, const T*) {
      if (bodies_only && !body_of(world, entity) && !edits.bodies.contains(entity)) return;
      const auto [place, is_new] = edits.bodies.try_emplace(entity);
      Edit& edit = place->second;
      if (is_new) edit.before = edit.after = state_of(world, entity);
      edit.before.*member = before;
    });
  };
  note(changes.bodies, &BodyState::body, false);
  note(changes.characters, &BodyState::character, false);
  // A link that someone else added, as `copy` does, names no body here.
  note(changes.links, &BodyState::link, false);
  note(changes.transforms, &BodyState::transform, true);
  note(changes.placements, &BodyState::placement, true);
  note(changes.assemblies, &BodyState::assembly, true);
  note(changes.velocities, &BodyState::velocity, true);
  note(changes.forces, &BodyState::force, true);
  note(changes.touches, &BodyState::touching, true);
  changes.joints.each([&](Entity entity, const Joint* before, const Joint* after) {
    edits.joints.emplace(entity, JointEdit{before, after});
  });
  return edits;
}

std::vector<std::pair<Entity, BodyState>> bodies_before(const WorldView& world, const Edits& edits) {
  std::vector<std::pair<Entity, BodyState>> bodies;
  world.each([&](Entity entity, const BodyLink&) {
    if (!edits.bodies.contains(entity)) bodies.emplace_back(entity, state_of(world, entity));
  });
  for (const auto& [entity, edit] : edits.bodies) {
    if (edit.before.link) bodies.emplace_back(entity, edit.before);
  }
  std::ranges::sort(bodies, {}, [](const auto& body) { return body.second.link->id; });
  return bodies;
}

std::map<Entity, Joint> joints_before(const WorldView& world, const Edits& edits) {
  std::map<Entity, Joint> joints;
  world.each([&](Entity entity, const Joint& joint) {
    if (!edits.joints.contains(entity)) joints.emplace(entity, joint);
  });
  for (const auto& [entity, edit] : edits.joints) {
    if (edit.before) joints.emplace(entity, *edit.before);
  }
  return joints;
}

}  // namespace orrery::physics
