#include <orrery/physics/space.hpp>

#include "physics/space_index.hpp"

#include <Jolt/Geometry/RayAABox.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/ShapeCast.h>

#include <algorithm>
#include <format>

#include "physics/checks.hpp"

namespace orrery {
namespace {

using namespace physics;
using JPH::Vec3;

/// A world's index, and the moment that it shows.
struct FollowedSpace {
  std::mutex mutex;
  Snapshot seen;
  std::shared_ptr<SpaceIndex> index;
};

/// More than a test of a shape can be out by, in metres, so that its box never hides a hit.
constexpr float slack = 0.01F;

bool sees(const Search& search, const SpaceIndex::Entry& entry) {
  return (entry.layers & search.layers) != 0 && entry.body != search.ignore &&
         (search.sensors || !entry.sensor);
}

JPH::TransformedShape shape_of(const SpaceIndex& index, const Probe& probe) {
  try {
    if (probe.collider == Collider::mesh || probe.collider == Collider::none)
      refuse("it must have an inside. Use a box, a sphere, a capsule or a hull");
    check(probe.pose);
    const JPH::ShapeRefC shape =
        index.shapes().of("Probe", probe.collider, probe.model, glm::vec3{1}, probe.pose.scale);
    const JPH::Quat rotation = to_jolt(probe.pose.rotation);
    return {to_jolt(probe.pose.position) + rotation * shape->GetCenterOfMass(), rotation, shape, {}};
  } catch (const Error& error) {
    refuse(std::format("the probe cannot be used: {}", error.what()), error.code());
  }
}

enum class Wanted : std::uint8_t { first, all };

/// A box, or a point, that moves in a straight line.
class Cast {
 public:
  Cast(const JPH::AABox& start, const glm::vec3& direction, const Search& search)
      : start_(start), direction_(to_jolt(direction).NormalizedOr(Vec3::sZero())), search_(search) {
    check_vector("the direction of a cast", direction);
    if (direction_ == Vec3::sZero()) refuse("the direction of a cast is zero. Give it some length");
    check_number("Search.reach", search.reach, 0, unlimited_reach);
  }

  Vec3 direction() const { return direction_; }

  /// `test(shape, length)` gives the first hit on one shape within that length. The length depends on that
  /// shape alone, so that no result depends on the tree.
  template <class Test>
  std::vector<SpaceHit> hits(const SpaceIndex& index, Wanted wanted, Test test) const {
    std::vector<SpaceHit> found;
    float limit = search_.reach;
    const auto enter = [&](const JPH::AABox& box) { return crossing(box).first; };
    index.tree().search(enter, limit, [&](std::uint32_t item) {
      const SpaceIndex::Entry& entry = index.entry(item);
      if (!sees(search_, entry)) return;
      std::optional<SpaceHit> hit =
          test(entry.shape, crossing(entry.shape.GetWorldSpaceBounds()).second + slack);
      if (!hit || hit->distance > search_.reach) return;
      hit->body = entry.body;
      hit->part = entry.part;
      found.push_back(*hit);
      if (wanted == Wanted::first) limit = std::min(limit, hit->distance * 1.001F + slack);
    });
    std::ranges::sort(found, {},
                      [](const SpaceHit& hit) { return std::tie(hit.distance, hit.body, hit.part); });
    return found;
  }

 private:
  /// The distances at which it enters and leaves a box.
  std::pair<float, float> crossing(JPH::AABox box) const {
    box.ExpandBy(start_.GetExtent() + Vec3::sReplicate(slack));
    float enters = 0;
    float leaves = 0;
    JPH::RayAABox(start_.GetCenter(), inverse_, box.mMin, box.mMax, enters, leaves);
    return {enters <= leaves && leaves >= 0 ? std::max(enters, 0.0F) : BoxTree::missed, leaves};
  }

  JPH::AABox start_;
  Vec3 direction_;
  JPH::RayInvDirection inverse_{direction_};
  const Search& search_;
};

std::vector<SpaceHit> ray_hits(const SpaceIndex& index, const glm::vec3& from, const glm::vec3& direction,
                               const Search& search, Wanted wanted) {
  check_vector("the origin of a ray", from);
  const Vec3 origin = to_jolt(from);
  const Cast cast{{origin, origin}, direction, search};
  JPH::RayCastSettings settings;
  settings.mBackFaceModeTriangles = JPH::EBackFaceMode::CollideWithBackFaces;
  return cast.hits(
      index, wanted, [&](const JPH::TransformedShape& shape, float length) -> std::optional<SpaceHit> {
        JPH::ClosestHitCollisionCollector<JPH::CastRayCollector> first;
        shape.CastRay({origin, cast.direction() * length}, settings, first);
        if (!first.HadHit()) return std::nullopt;
        const float distance = first.mHit.mFraction * length;
        const Vec3 point = origin + cast.direction() * distance;
        Vec3 normal = distance > 0 ? shape.GetWorldSpaceSurfaceNormal(first.mHit.mSubShapeID2, point)
                                   : cast.direction();
        if (normal.Dot(cast.direction()) > 0) normal = -normal;
        return SpaceHit{{}, {}, distance, to_glm(point), to_glm(normal)};
      });
}

std::vector<SpaceHit> shape_hits(const SpaceIndex& index, const Probe& probe, const glm::vec3& direction,
                                 const Search& search, Wanted wanted) {
  const JPH::TransformedShape mover = shape_of(index, probe);
  const Vec3 origin = mover.mShapePositionCOM;
  const Cast cast{mover.GetWorldSpaceBounds(), direction, search};
  JPH::ShapeCastSettings settings;
  settings.SetBackFaceMode(JPH::EBackFaceMode::CollideWithBackFaces);
  settings.mActiveEdgeMode = JPH::EActiveEdgeMode::CollideWithAll;
  settings.mReturnDeepestPoint = true;
  return cast.hits(
      index, wanted, [&](const JPH::TransformedShape& shape, float length) -> std::optional<SpaceHit> {
        JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> first;
        shape.CastShape(
            {mover.mShape, Vec3::sOne(), mover.GetCenterOfMassTransform(), cast.direction() * length},
            settings, origin, first);
        if (!first.HadHit()) return std::nullopt;
        return SpaceHit{{},
                        {},
                        first.mHit.mFraction * length,
                        to_glm(origin + first.mHit.mContactPointOn2),
                        to_glm(-first.mHit.mPenetrationAxis.NormalizedOr(cast.direction()))};
      });
}

std::optional<SpaceHit> first_of(const std::vector<SpaceHit>& hits) {
  return hits.empty() ? std::nullopt : std::optional{hits[0]};
}

}  // namespace

Space::Space(const World& world) {
  const Snapshot now = world.settled();
  auto& followed = world.side_cache<FollowedSpace>();
  const std::scoped_lock lock{followed.mutex};
  // Taken out, so that an exception leaves no index that is half updated.
  std::shared_ptr<SpaceIndex> index = std::move(followed.index);
  index_ = index;
  const Delta delta = diff(std::exchange(followed.seen, now), now);
  if (!index || index->is_behind(delta)) {
    const bool reusable = index.use_count() == 2;
    if (!reusable) index_ = index = std::make_shared<SpaceIndex>(world.game());
    index->follow(reusable ? delta : diff({}, now), Shapes{world});
  }
  followed.index = std::move(index);
}

Space::Space(const Snapshot& snapshot) {
  const auto index = std::make_shared<SpaceIndex>(snapshot.game());
  index->follow(diff({}, snapshot), index->shapes());
  index_ = index;
}

std::optional<SpaceHit> Space::cast_ray(glm::vec3 origin, glm::vec3 direction, const Search& search) const {
  return first_of(ray_hits(*index_, origin, direction, search, Wanted::first));
}

std::vector<SpaceHit> Space::cast_ray_all(glm::vec3 origin, glm::vec3 direction, const Search& search) const {
  return ray_hits(*index_, origin, direction, search, Wanted::all);
}

std::optional<SpaceHit> Space::cast_shape(const Probe& probe, glm::vec3 direction,
                                          const Search& search) const {
  return first_of(shape_hits(*index_, probe, direction, search, Wanted::first));
}

std::vector<SpaceHit> Space::cast_shape_all(const Probe& probe, glm::vec3 direction,
                                            const Search& search) const {
  return shape_hits(*index_, probe, direction, search, Wanted::all);
}

std::vector<Entity> Space::overlap(const Probe& probe, const Search& search) const {
  const JPH::TransformedShape asking = shape_of(*index_, probe);
  const JPH::AABox bounds = asking.GetWorldSpaceBounds();
  JPH::CollideShapeSettings settings;
  settings.mBackFaceMode = JPH::EBackFaceMode::CollideWithBackFaces;
  std::vector<Entity> bodies;
  const auto distance = [&](const JPH::AABox& box) { return box.Overlaps(bounds) ? 0 : BoxTree::missed; };
  index_->tree().search(distance, 0, [&](std::uint32_t item) {
    const SpaceIndex::Entry& entry = index_->entry(item);
    if (!sees(search, entry)) return;
    JPH::AnyHitCollisionCollector<JPH::CollideShapeCollector> any;
    entry.shape.CollideShape(asking.mShape, Vec3::sOne(), asking.GetCenterOfMassTransform(), settings,
                             asking.mShapePositionCOM, any);
    if (any.HadHit()) bodies.push_back(entry.body);
  });
  std::ranges::sort(bodies);
  bodies.erase(std::unique(bodies.begin(), bodies.end()), bodies.end());
  return bodies;
}

}  // namespace orrery
