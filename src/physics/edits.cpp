#include "physics/edits.hpp"

#include <algorithm>
#include <set>

namespace orrery::physics {
namespace {

template <class T>
std::optional<T> copy_of(const T* value) {
  return value ? std::optional{*value} : std::nullopt;
}

BodyParts parts_of(const WorldView& world, Entity entity) {
  const auto* placement = world.try_get<Placement>(entity);
  return {copy_of(world.try_get<Body>(entity)),
          copy_of(placement ? &placement->pose : world.try_get<Transform>(entity)),
          copy_of(world.try_get<Velocity>(entity)), copy_of(world.try_get<BodyLink>(entity))};
}

}  // namespace

Edits gather_edits(const WorldView& world, const Changes<Body>& bodies, const Changes<BodyLink>& links,
                   const Changes<Transform>& transforms, const Changes<Placement>& placements,
                   const Changes<Velocity>& velocities) {
  Edits edits;
  const auto edit_of = [&](Entity entity) -> Edit& {
    const auto [place, is_new] = edits.try_emplace(entity);
    Edit& edit = place->second;
    if (is_new) edit.before = edit.after = parts_of(world, entity);
    return edit;
  };
  const auto is_or_was_body = [&](Entity entity) {
    return world.has<Body>(entity) || edits.contains(entity);
  };

  bodies.each([&](Entity entity, const Body* before, const Body*) {
    Edit& edit = edit_of(entity);
    edit.before.body = copy_of(before);
    edit.body_changed = true;
  });
  // A link that someone else added, as `copy` does, names no body here.
  links.each([&](Entity entity, const BodyLink* before, const BodyLink*) {
    edit_of(entity).before.link = copy_of(before);
  });
  // A pose was the `Placement` where there was one, and else the `Transform`.
  std::set<Entity> newly_placed;
  placements.added([&](Entity entity, const Placement&) {
    newly_placed.insert(entity);
    edit_of(entity).before.transform = copy_of(world.try_get<Transform>(entity));
  });
  transforms.each([&](Entity entity, const Transform* before, const Transform*) {
    if (!is_or_was_body(entity) || (world.has<Placement>(entity) && !newly_placed.contains(entity))) return;
    edit_of(entity).before.transform = copy_of(before);
  });
  placements.each([&](Entity entity, const Placement* before, const Placement*) {
    if (before) edit_of(entity).before.transform = before->pose;
  });
  velocities.each([&](Entity entity, const Velocity* before, const Velocity*) {
    if (!is_or_was_body(entity)) return;
    Edit& edit = edit_of(entity);
    edit.before.velocity = copy_of(before);
    edit.velocity_changed = true;
  });
  return edits;
}

std::vector<LinkedBody> bodies_before(const WorldView& world, const Edits& edits) {
  std::vector<LinkedBody> bodies;
  world.each([&](Entity entity, const BodyLink&) {
    if (!edits.contains(entity)) bodies.push_back({entity, parts_of(world, entity)});
  });
  for (const auto& [entity, edit] : edits) {
    if (edit.before.link) bodies.push_back({entity, edit.before});
  }
  std::ranges::sort(bodies, {}, [](const LinkedBody& body) { return body.parts.link->id; });
  return bodies;
}

}  // namespace orrery::physics
