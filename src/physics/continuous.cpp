#include "physics/continuous.hpp"

#include <Jolt/Physics/Collision/ShapeCast.h>

#include <algorithm>

namespace orrery::physics {
namespace {

/// The share of a motion after which a body would be deeper than `slop` in something.
struct Clearance final : JPH::CastShapeCollector {
  void AddHit(const JPH::ShapeCastResult& hit) override {
    const JPH::Vec3 inwards = hit.mPenetrationAxis.NormalizedOr(JPH::Vec3::sZero());
    const float depth = inwards.Dot(motion);
    const bool gains_on_it = inwards.Dot(motion - other_motion) > slop;
    if (depth > slop && gains_on_it) share = std::min(share, hit.mFraction + slop / depth);
  }

  JPH::Vec3 motion;
  JPH::Vec3 other_motion;
  float slop = 0;
  float share = 1;
};

void stop(Bodies& bodies, BodyId id, float seconds) {
  const JPH::Body& body = bodies[id];
  const float radius = body.GetShape()->GetInnerRadius();
  Clearance clear;
  clear.motion = body.GetLinearVelocity() * seconds;
  clear.slop = std::min(bodies.system().GetPhysicsSettings().mPenetrationSlop, radius / 4);
  if (clear.motion.Length() < radius / 2) return;  // It cannot have gone far enough to come out behind.

  const JPH::RShapeCast cast{body.GetShape(), JPH::Vec3::sOne(),
                             body.GetCenterOfMassTransform().PostTranslated(-clear.motion), clear.motion};
  JPH::ShapeCastSettings settings;
  settings.mUseShrunkenShapeAndConvexRadius = true;
  settings.mReturnDeepestPoint = true;
  settings.mActiveEdgeMovementDirection = clear.motion;
  JPH::AABox way = cast.mShapeWorldBounds;
  way.Encapsulate(body.GetWorldSpaceBounds());
  for (const BodyId other : bodies.within(way, Among::solids)) {
    if (other == id || !bodies.meet(id, other)) continue;
    clear.other_motion = bodies[other].GetLinearVelocity() * seconds;
    bodies[other].GetTransformedShape().CastShape(cast, settings, body.GetCenterOfMassPosition(), clear);
  }
  if (clear.share < 1) {
    bodies.interface().SetPosition(body.GetID(), body.GetPosition() - (1 - clear.share) * clear.motion,
                                   JPH::EActivation::DontActivate);
  }
}

}  // namespace

void stop_fast_bodies(Bodies& bodies, float seconds) {
  if (!bodies.any_continuous()) return;
  std::vector<BodyId> ids;
  for (const JPH::BodyID id : bodies.awake()) {
    const Body& body = bodies.plan(id.GetIndex()).body;
    if (body.continuous && body.motion == Motion::dynamic && !body.sensor) ids.push_back(id.GetIndex());
  }
  std::ranges::sort(ids);
  for (const BodyId id : ids) stop(bodies, id, seconds);
}

}  // namespace orrery::physics
