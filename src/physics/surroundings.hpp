#pragma once

#include "physics/bodies.hpp"

#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/ShapeCast.h>

namespace orrery::physics {

/// What a character can bump into.
///
/// Jolt's controller would search the broad phase, whose order decides between equal hits. So it is given
/// no tree to search, and is shown the bodies by id through its hook for other characters.
class Surroundings final : public JPH::CharacterVsCharacterCollision,
                           public JPH::BroadPhaseLayerFilter,
                           public JPH::CharacterContactListener {
 public:
  Surroundings(const Bodies& bodies, BodyId self) : bodies_(bodies), self_(self) {}

  bool ShouldCollide(JPH::BroadPhaseLayer) const override { return false; }

  void CollideCharacter(const JPH::CharacterVirtual* character, JPH::RMat44Arg pose,
                        const JPH::CollideShapeSettings& settings, JPH::RVec3Arg origin,
                        JPH::CollideShapeCollector& hits) const override {
    JPH::AABox reach = character->GetShape()->GetWorldSpaceBounds(pose, JPH::Vec3::sOne());
    reach.ExpandBy(JPH::Vec3::sReplicate(settings.mMaxSeparationDistance));
    each_within(reach, [&](const JPH::TransformedShape& shape) {
      if (!hits.ShouldEarlyOut())
        shape.CollideShape(character->GetShape(), JPH::Vec3::sOne(), pose, settings, origin, hits);
    });
  }

  void CastCharacter(const JPH::CharacterVirtual* character, JPH::RMat44Arg pose, JPH::Vec3Arg motion,
                     const JPH::ShapeCastSettings& settings, JPH::RVec3Arg origin,
                     JPH::CastShapeCollector& hits) const override {
    const JPH::RShapeCast cast{character->GetShape(), JPH::Vec3::sOne(), pose, motion};
    JPH::AABox way = cast.mShapeWorldBounds;
    way.Translate(motion);
    way.Encapsulate(cast.mShapeWorldBounds);
    way.ExpandBy(JPH::Vec3::sReplicate(character->GetCharacterPadding()));
    each_within(way,
                [&](const JPH::TransformedShape& shape) { shape.CastShape(cast, settings, origin, hits); });
  }

  /// A loose body that lies on it would otherwise wedge it against the ground.
  void OnContactAdded(const JPH::CharacterVirtual* character, const JPH::BodyID& body, const JPH::SubShapeID&,
                      JPH::RVec3Arg, JPH::Vec3Arg towards_body,
                      JPH::CharacterContactSettings& settings) override {
    settings.mCanPushCharacter =
        !bodies_[body.GetIndex()].IsDynamic() || towards_body.Dot(character->GetUp()) < 0.7F;
  }
  void OnContactPersisted(const JPH::CharacterVirtual* character, const JPH::BodyID& body,
                          const JPH::SubShapeID& part, JPH::RVec3Arg point, JPH::Vec3Arg towards_body,
                          JPH::CharacterContactSettings& settings) override {
    OnContactAdded(character, body, part, point, towards_body, settings);
  }

  /// The normal of the first surface of `body` along a way. None if that starts inside it.
  std::optional<JPH::Vec3> surface_along(JPH::BodyID body, JPH::Vec3Arg from, JPH::Vec3Arg way) const {
    const JPH::TransformedShape shape = bodies_[body.GetIndex()].GetTransformedShape();
    JPH::RayCastResult hit;
    if (!shape.CastRay({from, way}, hit) || hit.mFraction <= 0) return std::nullopt;
    return shape.GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, from + way * hit.mFraction);
  }

 private:
  template <class Visit>
  void each_within(const JPH::AABox& bounds, Visit visit) const {
    for (const BodyId id : bodies_.within(bounds, Among::solids)) {
      if (id != self_ && bodies_.meet(self_, id)) visit(bodies_[id].GetTransformedShape());
    }
  }

  const Bodies& bodies_;
  BodyId self_;
};

}  // namespace orrery::physics
