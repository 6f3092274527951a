#include "physics/space_index.hpp"

#include <algorithm>
#include <unordered_set>

#include <orrery/scene/transforms.hpp>

#include "physics/assembly.hpp"
#include "physics/checks.hpp"
#include "scene/ancestors.hpp"

namespace orrery::physics {
namespace {

/// Whether an ancestor has died, so that the next tick will despawn it.
bool is_doomed(const WorldView& world, Entity entity) {
  Entity top = entity;
  scene::each_ancestor(world, entity, [&](Entity ancestor) {
    top = ancestor;
    return true;
  });
  const auto* parent = world.try_get<Parent>(top);
  return parent && parent->entity;
}

/// Throws for values that cannot be simulated. `old` spares a search for a shape that is the same.
std::optional<SpaceIndex::Entry> entry_of(const WorldView& world, const Shapes& shapes, Entity entity,
                                          const SpaceIndex::Entry* old) {
  const auto* local = world.try_get<Transform>(entity);
  const auto* part = body_of(world, entity) ? nullptr : world.try_get<BodyPart>(entity);
  if (!local || (!part && !body_of(world, entity))) return std::nullopt;
  const Entity owner = owner_of(world, entity);
  if (!owner || !world.has<Transform>(owner)) return std::nullopt;

  Transform pose = *local;
  if (world.has<Parent>(entity)) {
    if (is_doomed(world, entity)) return std::nullopt;
    const glm::mat4x3 matrix = world_matrix(world, entity);
    check_placed(*local, matrix);
    pose = to_transform(matrix);
    // Turning rounds a scale, and each new scale is a new shape. Sixteen bits of it seldom change.
    for (int axis = 0; axis < 3; ++axis)
      pose.scale[axis] =
          std::bit_cast<float>((std::bit_cast<std::uint32_t>(pose.scale[axis]) + 0x40) & ~0x7fU);
  }
  check(pose);
  const Body& body = *body_of(world, owner);
  const BodyPart own{body.collider, AssetId{body.model.value}, body.size};
  const BodyPart& collider = part ? *part : own;
  if (collider.collider == Collider::none) return std::nullopt;
  const Form form{collider.collider, collider.model, collider.size * pose.scale, collider.relative_density};
  const JPH::ShapeRefC shape = old && old->form == form ? old->shape.mShape : shapes.of(collider, pose.scale);
  const JPH::Quat rotation = to_jolt(pose.rotation);
  const JPH::Vec3 centre = to_jolt(pose.position) + rotation * shape->GetCenterOfMass();
  return SpaceIndex::Entry{owner, entity, body.layers, body.sensor, form, {centre, rotation, shape, {}}};
}

}  // namespace

bool SpaceIndex::has_children(Entity entity) const {
  const auto first = children_.lower_bound({entity, Entity{}});
  return first != children_.end() && first->first == entity;
}

std::vector<Entity> SpaceIndex::changed(const Delta& delta) const {
  std::vector<Entity> entities;
  const auto note = [&](Entity entity, const auto*, const auto*) { entities.push_back(entity); };
  delta.each<Body>(note);
  delta.each<BodyPart>(note);
  delta.each<Parent>(note);
  delta.each<Character>([&](Entity entity, const Character* before, const Character* after) {
    if (!before || !after) entities.push_back(entity);
  });
  const Snapshot& world = delta.after();
  delta.each<Transform>([&](Entity entity, const Transform*, const Transform*) {
    if (body_of(world, entity) || world.has<BodyPart>(entity) || has_children(entity))
      entities.push_back(entity);
  });
  if (children_.empty()) return entities;
  for (const std::vector<Entity>& list : {delta.despawned(), delta.spawned()}) {
    std::ranges::copy_if(list, std::back_inserter(entities),
                         [&](Entity entity) { return has_children(entity); });
  }
  return entities;
}

bool SpaceIndex::is_behind(const Delta& delta) const { return !changed(delta).empty(); }

void SpaceIndex::follow(const Delta& delta, const Shapes& shapes) {
  std::vector<Entity> waiting = changed(delta);
  delta.each<Parent>([&](Entity entity, const Parent* before, const Parent* after) {
    if (before) children_.erase({before->entity, entity});
    if (after) children_.emplace(after->entity, entity);
  });
  std::unordered_set<Entity> opened;
  while (!waiting.empty()) {
    const Entity entity = waiting.back();
    waiting.pop_back();
    update(delta.after(), shapes, entity);
    if (!has_children(entity) || !opened.insert(entity).second) continue;
    for (auto at = children_.lower_bound({entity, Entity{}}); at != children_.end() && at->first == entity;
         ++at)
      waiting.push_back(at->second);
  }
  tree_.tidy();
}

void SpaceIndex::update(const WorldView& world, const Shapes& shapes, Entity entity) {
  auto known = items_.find(entity);
  std::optional<Entry> entry;
  try {
    entry = entry_of(world, shapes, entity, known == items_.end() ? nullptr : &entries_[known->second]);
  } catch (const Error&) {
    entry.reset();  // The next tick reports it, unless it is mended first.
  }
  if (!entry) {
    if (known == items_.end()) return;
    tree_.set(known->second, {});
    entries_[known->second] = {};
    free_items_.push_back(known->second);
    items_.erase(known);
    return;
  }
  if (known == items_.end()) {
    if (free_items_.empty()) {
      free_items_.push_back(static_cast<std::uint32_t>(entries_.size()));
      entries_.emplace_back();
    }
    known = items_.emplace(entity, free_items_.back()).first;
    free_items_.pop_back();
  }
  tree_.set(known->second, entry->shape.GetWorldSpaceBounds());
  entries_[known->second] = std::move(*entry);
}

}  // namespace orrery::physics
