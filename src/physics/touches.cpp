#include "physics/touches.hpp"

#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>

#include <algorithm>

namespace orrery::physics {
namespace {

/// Jolt's bodies act on each other from 2 cm apart, so a contact that began any closer could miss a bounce.
constexpr float contact_gap = 0.025F;
/// A contact lasts for this much farther, so that it does not flicker. A character keeps as much clear.
constexpr float leeway = 0.02F;

Watch watch_of(const Body& watcher, const Body& other) {
  if (other.sensor || (watcher.motion == Motion::fixed && other.motion == Motion::fixed)) return Watch::none;
  return watcher.sensor ? Watch::sensor : watcher.reports_contacts ? Watch::contact : Watch::none;
}

JPH::Vec3 velocity_at(const Bodies& bodies, BodyId id, JPH::Vec3Arg point) {
  const BodyPlan& plan = bodies.plan(id);
  return plan.character ? to_jolt(plan.velocity.linear) : bodies[id].GetPointVelocity(point);
}

/// Where `a` is deepest in `b`, if they are no more than `gap` apart.
std::optional<ContactEvent> find_contact(const Bodies& bodies, BodyId a, BodyId b, float gap) {
  JPH::CollideShapeSettings settings;
  settings.mMaxSeparationDistance = gap;
  settings.mActiveEdgeMode = JPH::EActiveEdgeMode::CollideWithAll;
  JPH::ClosestHitCollisionCollector<JPH::CollideShapeCollector> deepest;
  const JPH::Vec3 origin = bodies[a].GetCenterOfMassPosition();
  bodies[b].GetTransformedShape().CollideShape(bodies[a].GetShape(), JPH::Vec3::sOne(),
                                               bodies[a].GetCenterOfMassTransform(), settings, origin,
                                               deepest);
  if (!deepest.HadHit()) return std::nullopt;
  const JPH::Vec3 point = origin + (deepest.mHit.mContactPointOn1 + deepest.mHit.mContactPointOn2) / 2;
  const JPH::Vec3 normal = -deepest.mHit.mPenetrationAxis.NormalizedOr(JPH::Vec3::sAxisY());
  const float speed = normal.Dot(velocity_at(bodies, b, point) - velocity_at(bodies, a, point));
  return ContactEvent{.point = to_glm(point), .normal = to_glm(normal), .speed = std::max(speed, 0.0F)};
}

void report(Watch watch, const ContactEvent& event, TouchEvents& events) {
  if (watch == Watch::contact) events.contacts.push_back(event);
  if (watch == Watch::sensor) events.sensors.push_back({event.touch, event.body, event.other});
}

}  // namespace

Touches::Touches(const TouchMap& touches) : touches_(touches) {
  for (const auto& [pair, watch] : touches) partners_.insert({pair, {pair.second, pair.first}});
}

void Touches::update(const Bodies& bodies, std::vector<Entity> moved, TouchEvents& events) {
  std::ranges::sort(moved);
  moved.erase(std::unique(moved.begin(), moved.end()), moved.end());
  for (const Pair& pair : pairs_with(bodies, moved)) update_pair(bodies, pair, events);
}

std::vector<Touches::Pair> Touches::pairs_with(const Bodies& bodies, const std::vector<Entity>& moved) const {
  std::vector<Pair> pairs;
  const auto has_moved = [&](BodyId id) { return std::ranges::binary_search(moved, bodies.plan(id).entity); };
  const auto search_around = [&](BodyId id) {
    for (const BodyId other : bodies.near(id, Among::all, contact_gap + 2 * leeway)) {
      const bool watched = bodies.watchers().contains(id) || bodies.watchers().contains(other);
      if (watched && (has_moved(id) || has_moved(other)))
        pairs.emplace_back(std::minmax(bodies.plan(id).entity, bodies.plan(other).entity));
    }
  };
  // Each pair has a watcher and a body that moved, so either list finds them all. The shorter is cheaper.
  const bool from_watchers = bodies.watchers().size() < moved.size();
  if (from_watchers) std::ranges::for_each(bodies.watchers(), search_around);
  for (const Entity entity : moved) {
    if (const auto id = from_watchers ? std::nullopt : bodies.id_of(entity)) search_around(*id);
    for (auto at = partners_.lower_bound({entity, {}}); at != partners_.end() && at->first == entity; ++at)
      pairs.emplace_back(std::minmax(entity, at->second));
  }
  std::ranges::sort(pairs);
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  return pairs;
}

void Touches::update_pair(const Bodies& bodies, const Pair& pair, TouchEvents& events) {
  const Pair sides[2] = {pair, {pair.second, pair.first}};
  Watch wanted[2] = {Watch::none, Watch::none};
  const bool touched = partners_.contains(pair);
  std::optional<ContactEvent> contact;
  const std::optional<BodyId> a = bodies.id_of(pair.first);
  const std::optional<BodyId> b = bodies.id_of(pair.second);
  if (a && b && bodies.meet(*a, *b)) {
    const BodyPlan& first = bodies.plan(*a);
    const BodyPlan& second = bodies.plan(*b);
    wanted[0] = watch_of(first.body, second.body);
    wanted[1] = watch_of(second.body, first.body);
    float gap = contact_gap + (touched ? leeway : 0);
    if (first.character || second.character) gap += leeway;
    if (first.body.sensor || second.body.sensor) gap = 0;
    if (wanted[0] != Watch::none || wanted[1] != Watch::none) contact = find_contact(bodies, *a, *b, gap);
  }
  if (!touched && !contact) return;
  for (int side = 0; side < 2; ++side) {
    const auto [watcher, other] = sides[side];
    const Watch was = current(sides[side]);
    const Watch is = contact ? wanted[side] : Watch::none;
    if (was == is) continue;
    report(was, {Touch::ended, watcher, other}, events);
    if (is == Watch::none) {
      touches_.erase(sides[side]);
    } else {
      touches_[sides[side]] = is;
      const glm::vec3 normal = side == 0 ? contact->normal : -contact->normal;
      report(is, {Touch::began, watcher, other, contact->point, normal, contact->speed}, events);
    }
  }
  if (!touched) partners_.insert({sides[0], sides[1]});
  if (!contact) {
    for (const Pair& side : sides) partners_.erase(side);
  }
}

Watch Touches::current(const Pair& pair) const {
  const auto found = touches_.find(pair);
  return found == touches_.end() ? Watch::none : found->second;
}

std::vector<Entity> Touches::of(Entity watcher) const {
  std::vector<Entity> others;
  for (auto at = touches_.lower_bound({watcher, {}}); at != touches_.end() && at->first.first == watcher;
       ++at)
    others.push_back(at->first.second);
  return others;
}

}  // namespace orrery::physics
