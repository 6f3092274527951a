#include "physics/bodies.hpp"

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>

#include <algorithm>
#include <utility>

namespace orrery::physics {
namespace {

/// Each has a tree of its own in the broad phase. That of fixed bodies seldom changes, and Jolt's own search
/// for contacts leaves out sensors.
enum Tree : std::uint8_t { fixed_tree, moving_tree, sensor_tree };
constexpr JPH::BroadPhaseLayer sensors{sensor_tree};

struct Trees final : JPH::BroadPhaseLayerInterface, JPH::ObjectVsBroadPhaseLayerFilter {
  JPH::uint GetNumBroadPhaseLayers() const override { return 3; }
  JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
    return JPH::BroadPhaseLayer{static_cast<JPH::uint8>(layer)};
  }
  bool ShouldCollide(JPH::ObjectLayer layer, JPH::BroadPhaseLayer tree) const override {
    return layer != sensor_tree && tree != sensors;
  }
};
const Trees trees;
const JPH::ObjectLayerPairFilter every_pair;

struct TreesOf final : JPH::BroadPhaseLayerFilter {
  explicit TreesOf(Among wanted) : among(wanted) {}
  bool ShouldCollide(JPH::BroadPhaseLayer tree) const override {
    return among == Among::all || tree != sensors;
  }
  Among among;
};

JPH::EMotionType motion_type(Motion motion) {
  if (motion == Motion::fixed) return JPH::EMotionType::Static;
  return motion == Motion::kinematic ? JPH::EMotionType::Kinematic : JPH::EMotionType::Dynamic;
}

JPH::BodyCreationSettings settings_of(const BodyPlan& plan) {
  const Body& body = plan.body;
  const Tree tree = body.sensor ? sensor_tree : body.motion == Motion::fixed ? fixed_tree : moving_tree;
  JPH::BodyCreationSettings settings{plan.shape, to_jolt(plan.pose.position), to_jolt(plan.pose.rotation),
                                     motion_type(body.motion), tree};
  settings.mFriction = body.friction;
  settings.mRestitution = body.restitution;
  settings.mLinearDamping = body.linear_damping;
  settings.mAngularDamping = body.angular_damping;
  settings.mAllowSleeping = !plan.character;  // A character decides that for itself.
  settings.mCollisionGroup.SetGroupID(plan.link.id);
  if (body.motion == Motion::dynamic) {
    settings.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
    settings.mMassPropertiesOverride.mMass = body.mass;
  } else {  // Nothing reads these, but Jolt wants some, and a mesh has none.
    settings.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
    settings.mMassPropertiesOverride = {1, JPH::Mat44::sIdentity()};
  }
  return settings;
}

}  // namespace

void set_velocity(JPH::Body& body, const Velocity& velocity) {
  body.SetLinearVelocityClamped(to_jolt(velocity.linear));
  body.SetAngularVelocityClamped(to_jolt(velocity.angular));
  // Jolt would stop a slow platform, taking it for one at rest.
  if (body.IsKinematic()) {
    body.SetAllowSleeping(velocity.linear == glm::vec3{0} && velocity.angular == glm::vec3{0});
  }
}

Bodies::Bodies(Capacity capacity) : filter_(make_pair_filter(*this)) {
  // Jolt sizes its trees by the first number, and aborts if an uneven tree outgrows that: hence the margin.
  system_.Init(2 * capacity.bodies, 1, 2 * capacity.contacts, capacity.contacts, trees, trees, every_pair);
  system_.SetBodyActivationListener(this);
}

std::optional<BodyId> Bodies::id_of(Entity entity) const {
  const auto found = ids_.find(entity);
  return found == ids_.end() ? std::nullopt : std::optional{found->second};
}

std::vector<BodyPlan> Bodies::plans() const {
  std::vector<BodyPlan> all;
  all.reserve(size());
  for (BodyId id = 0; id < plans_.size(); ++id) {
    if (has(id)) all.push_back(plans_[id]);
  }
  return all;
}

BodyId Bodies::free_id() {
  while (has(no_free_id_below_)) ++no_free_id_below_;
  return no_free_id_below_;
}

void Bodies::create(const BodyPlan& plan) {
  const BodyId id = plan.link.id;
  JPH::Body* body = interface().CreateBodyWithID(JPH::BodyID{id}, settings_of(plan));
  if (!body) refuse_saved_state();
  if (plan.body.layers != 1 || plan.body.collides_with != all_layers)
    body->GetCollisionGroup().SetGroupFilter(filter_);
  if (!body->IsStatic() && !plan.character) set_velocity(*body, plan.velocity);

  if (id >= plans_.size()) plans_.resize(id + 1);
  plans_[id] = plan;
  ids_[plan.entity] = id;
  if (plan.character) characters_.insert(id);
  if (plan.body.sensor || plan.body.reports_contacts) watchers_.insert(id);
  continuous_ += plan.body.continuous;
  created_.push_back(body->GetID());
  if (plan.link.awake) created_awake_.push_back(body->GetID());
}

void Bodies::insert_created() {
  if (created_.empty()) return;
  const int count = static_cast<int>(created_.size());
  JPH::BodyInterface::AddState batch = interface().AddBodiesPrepare(created_.data(), count);
  interface().AddBodiesFinalize(created_.data(), count, batch, JPH::EActivation::DontActivate);
  interface().ActivateBodies(created_awake_.data(), static_cast<int>(created_awake_.size()));
  created_.clear();
  created_awake_.clear();
}

void Bodies::destroy(std::span<const BodyId> ids) {
  if (ids.empty()) return;
  std::vector<JPH::BodyID> doomed(ids.begin(), ids.end());
  const int count = static_cast<int>(doomed.size());
  interface().RemoveBodies(doomed.data(), count);
  // Jolt searches its free list for an id, from the one freed last, and the lowest is the next to be used.
  std::sort(doomed.rbegin(), doomed.rend());
  interface().DestroyBodies(doomed.data(), count);
  no_free_id_below_ = std::min(no_free_id_below_, doomed.back().GetIndex());
  for (const BodyId id : ids) {
    const BodyPlan plan = std::exchange(plans_[id], {});
    if (id_of(plan.entity) == id) ids_.erase(plan.entity);  // Or else it has a new body already.
    characters_.erase(id);
    watchers_.erase(id);
    continuous_ -= plan.body.continuous;
  }
}

bool Bodies::meet(BodyId a, BodyId b) const {
  const Body& first = plans_[a].body;
  const Body& second = plans_[b].body;
  return (first.layers & second.collides_with) != 0 && (second.layers & first.collides_with) != 0 &&
         !exempt_.contains(std::minmax(a, b));
}

void Bodies::exempt(BodyId a, BodyId b) {
  exempt_.insert(std::minmax(a, b));
  (*this)[a].GetCollisionGroup().SetGroupFilter(filter_);
}

std::vector<BodyId> Bodies::within(const JPH::AABox& bounds, Among among) const {
  JPH::AllHitCollisionCollector<JPH::CollideShapeBodyCollector> found;
  system_.GetBroadPhaseQuery().CollideAABox(bounds, found, TreesOf{among});
  std::vector<BodyId> ids;
  for (const JPH::BodyID id : found.mHits) {
    // The broad phase's boxes are loose by an amount that depends on its history.
    if (bounds.Overlaps((*this)[id.GetIndex()].GetWorldSpaceBounds())) ids.push_back(id.GetIndex());
  }
  std::ranges::sort(ids);
  return ids;
}

std::vector<BodyId> Bodies::near(BodyId id, Among among, float margin) const {
  JPH::AABox reach = (*this)[id].GetWorldSpaceBounds();
  reach.ExpandBy(JPH::Vec3::sReplicate(margin));
  std::vector<BodyId> ids = within(reach, among);
  std::erase_if(ids, [&](BodyId other) { return other == id || !meet(id, other); });
  return ids;
}

std::size_t Bodies::count_near_pairs(std::size_t limit) const {
  const float margin = system_.GetPhysicsSettings().mSpeculativeContactDistance;
  std::size_t pairs = 0;
  for (BodyId id = 0; id < plans_.size() && pairs <= limit; ++id) {
    if (!has(id) || !(*this)[id].IsDynamic() || plans_[id].body.sensor) continue;
    for (const BodyId other : near(id, Among::solids, margin))
      pairs += !(*this)[other].IsDynamic() || id < other;
  }
  return pairs;
}

void Bodies::wake(BodyId id) { interface().ActivateBodies(&(*this)[id].GetID(), 1); }

void Bodies::wake_around(BodyId id) {
  if (plans_[id].body.sensor) return;
  for (const BodyId other : near(id, Among::solids)) {
    if ((*this)[other].IsDynamic() || plans_[other].character) wake(other);
  }
}

void Bodies::wake_all() {
  JPH::BodyIDVector all;
  system_.GetBodies(all);
  interface().ActivateBodies(all.data(), static_cast<int>(all.size()));
}

std::span<const JPH::BodyID> Bodies::awake() const {
  return {system_.GetActiveBodiesUnsafe(JPH::EBodyType::RigidBody),
          system_.GetNumActiveBodies(JPH::EBodyType::RigidBody)};
}

std::vector<BodyId> Bodies::take_stirred() {
  std::vector<BodyId> ids = std::exchange(stirred_, {});
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  std::erase_if(ids, [&](BodyId id) { return !has(id); });
  return ids;
}

}  // namespace orrery::physics
