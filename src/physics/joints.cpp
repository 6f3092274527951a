#include "physics/joints.hpp"

#include <Jolt/Physics/Constraints/DistanceConstraint.h>
#include <Jolt/Physics/Constraints/FixedConstraint.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>

namespace orrery::physics {
namespace {

JointRest rest_of(const JPH::Body& body, const JPH::Body& other) {
  const JPH::Quat into_body = body.GetRotation().Conjugated();
  return {to_glm(into_body * (other.GetPosition() - body.GetPosition())),
          to_glm(into_body * other.GetRotation())};
}

/// Jolt measures its second body from its first, so `other` is the first.
JPH::TwoBodyConstraint* make_constraint(const Bodies& bodies, const Joint& joint, BodyId body, BodyId other) {
  const JPH::Vec3 offset = to_jolt(joint.rest->position);
  const JPH::Quat into_other = to_jolt(joint.rest->rotation).Conjugated();
  const JPH::Vec3 anchor = to_jolt(joint.anchor * bodies.plan(body).pose.scale);
  const JPH::Vec3 anchor_in_other = into_other * (anchor - offset);
  const auto create = [&](auto& settings, JPH::Vec3Arg point_in_other) {
    settings.mSpace = JPH::EConstraintSpace::LocalToBodyCOM;
    settings.mPoint1 = point_in_other - bodies[other].GetShape()->GetCenterOfMass();
    settings.mPoint2 = anchor - bodies[body].GetShape()->GetCenterOfMass();
    return settings.Create(bodies[other], bodies[body]);
  };

  if (joint.kind == JointKind::fixed) {
    JPH::FixedConstraintSettings settings;
    settings.mAxisX1 = into_other * settings.mAxisX2;
    settings.mAxisY1 = into_other * settings.mAxisY2;
    return create(settings, anchor_in_other);
  }
  if (joint.kind == JointKind::hinge) {
    JPH::HingeConstraintSettings settings;
    settings.mHingeAxis2 = to_jolt(joint.axis).Normalized();
    settings.mNormalAxis2 = settings.mHingeAxis2.GetNormalizedPerpendicular();
    settings.mHingeAxis1 = into_other * settings.mHingeAxis2;
    settings.mNormalAxis1 = into_other * settings.mNormalAxis2;
    settings.mLimitsMin = joint.min.value_or(-JPH::JPH_PI);
    settings.mLimitsMax = joint.max.value_or(JPH::JPH_PI);
    return create(settings, anchor_in_other);
  }
  const JPH::Vec3 other_anchor = to_jolt(joint.other_anchor * bodies.plan(other).pose.scale);
  const float length = (other_anchor - anchor_in_other).Length();
  JPH::DistanceConstraintSettings settings;
  settings.mMinDistance = joint.min.value_or(std::min(length, joint.max.value_or(length)));
  settings.mMaxDistance = joint.max.value_or(std::max(length, settings.mMinDistance));
  return create(settings, other_anchor);
}

std::pair<BodyId, BodyId> ends_of(const JPH::TwoBodyConstraint& constraint) {
  return {constraint.GetBody1()->GetID().GetIndex(), constraint.GetBody2()->GetID().GetIndex()};
}

}  // namespace

template <class Visit>
void Joints::each_of(Entity body, Visit visit) {
  for (auto at = by_body_.lower_bound({body, Entity{}}); at != by_body_.end() && at->first == body; ++at)
    visit(at->second, records_.at(at->second));
}

Joints::Joints(Bodies& bodies, const std::map<Entity, Joint>& joints) : bodies_(bodies) {
  for (const auto& [entity, joint] : joints) set(entity, joint);
  waiting_.clear();
  for (auto& [entity, record] : records_) hold(entity, record);
}

void Joints::set(Entity entity, const std::optional<Joint>& joint) {
  if (auto old = records_.extract(entity)) {
    let_go(old.mapped());
    for (const Entity end : {old.mapped().joint.body, old.mapped().joint.other})
      by_body_.erase({end, entity});
    waiting_.erase(entity);
  }
  if (!joint) return;
  records_[entity].joint = *joint;
  for (const Entity end : {joint->body, joint->other}) by_body_.emplace(end, entity);
  waiting_.insert(entity);
}

void Joints::release(Entity body) {
  each_of(body, [&](Entity entity, Record& record) {
    let_go(record);
    waiting_.insert(entity);
  });
}

void Joints::hold_waiting(std::vector<Entity>& changed) {
  for (const Entity entity : std::exchange(waiting_, {})) {
    if (Record& record = records_.at(entity); hold(entity, record)) disturb(record);
    changed.push_back(entity);
  }
}

void Joints::wake_partners(Entity body) {
  each_of(body, [&](Entity, const Record& record) {
    if (record.constraint) disturb(record);
  });
}

bool Joints::hold(Entity entity, Record& record) {
  Joint& joint = record.joint;
  const std::optional<BodyId> body = bodies_.id_of(joint.body);
  const std::optional<BodyId> other = bodies_.id_of(joint.other);
  if (!body || !other || body == other) return false;
  if (!joint.rest) joint.rest = rest_of(bodies_[*body], bodies_[*other]);
  record.constraint = make_constraint(bodies_, joint, *body, *other);
  record.constraint->SetConstraintPriority(entity.index);  // Jolt solves in this order, and not its list's.
  bodies_.system().AddConstraint(record.constraint);
  if (!joint.collide) bodies_.exempt(*body, *other);
  ++holding_;
  return true;
}

void Joints::let_go(Record& record) {
  if (!record.constraint) return;
  disturb(record);
  const auto [first, second] = ends_of(*record.constraint);
  if (!record.joint.collide) bodies_.unexempt(first, second);
  bodies_.system().RemoveConstraint(record.constraint);
  record.constraint = nullptr;
  --holding_;
}

void Joints::disturb(const Record& record) {
  const auto [first, second] = ends_of(*record.constraint);
  for (const BodyId id : {first, second}) {
    bodies_.wake(id);
    bodies_.stir(id);
  }
}

const Joint* Joints::find(Entity entity) const {
  const auto found = records_.find(entity);
  return found == records_.end() ? nullptr : &found->second.joint;
}

std::map<Entity, Joint> Joints::all() const {
  std::map<Entity, Joint> joints;
  for (const auto& [entity, record] : records_) joints.emplace_hint(joints.end(), entity, record.joint);
  return joints;
}

void Joints::save(JPH::StateRecorder& out) const {
  for (const auto& [entity, record] : records_) {
    if (record.constraint) record.constraint->SaveState(out);
  }
}

void Joints::restore(JPH::StateRecorder& in) {
  for (const auto& [entity, record] : records_) {
    if (record.constraint) record.constraint->RestoreState(in);
  }
}

}  // namespace orrery::physics
