#include "physics/simulation.hpp"

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/StateRecorder.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "physics/checks.hpp"

namespace orrery::physics {
namespace {

constexpr float steps_a_second = 60;
constexpr JPH::ObjectLayer fixed_layer = 0;
constexpr JPH::ObjectLayer moving_layer = 1;

/// Fixed bodies have a tree of their own, which seldom changes. Jolt itself never collides two of them.
struct TwoTrees final : JPH::BroadPhaseLayerInterface {
  JPH::uint GetNumBroadPhaseLayers() const override { return 2; }
  JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
    return JPH::BroadPhaseLayer{static_cast<JPH::uint8>(layer)};
  }
};
const TwoTrees two_trees;
const JPH::ObjectVsBroadPhaseLayerFilter every_tree;
const JPH::ObjectLayerPairFilter every_pair;

/// What a step needs only while it runs, so a thread's worlds share it.
struct Scratch {
  JPH::TempAllocatorImplWithMallocFallback memory{16 << 20};
  JPH::JobSystemSingleThreaded jobs{JPH::cMaxPhysicsJobs};
};

class Recorder final : public JPH::StateRecorder {
 public:
  explicit Recorder(Bytes& out) : out_(&out) {}
  explicit Recorder(ByteView in) : in_(in) {}

  void WriteBytes(const void* data, std::size_t size) override { ByteWriter{*out_}.raw(data, size); }
  void ReadBytes(void* data, std::size_t size) override {
    failed_ = failed_ || size > in_.size();
    if (failed_) {
      std::memset(data, 0, size);  // No exception may pass through Jolt.
      return;
    }
    std::memcpy(data, in_.data(), size);
    in_ = in_.subspan(size);
  }
  bool IsEOF() const override { return failed_; }
  bool IsFailed() const override { return failed_; }

 private:
  Bytes* out_ = nullptr;
  ByteView in_;
  bool failed_ = false;
};

JPH::EMotionType motion_type(Motion motion) {
  if (motion == Motion::fixed) return JPH::EMotionType::Static;
  return motion == Motion::kinematic ? JPH::EMotionType::Kinematic : JPH::EMotionType::Dynamic;
}

void set_velocity(JPH::Body& body, const Velocity& velocity) {
  body.SetLinearVelocityClamped(to_jolt(velocity.linear));
  body.SetAngularVelocityClamped(to_jolt(velocity.angular));
  // Jolt would stop a slow platform, taking it for one at rest.
  if (body.IsKinematic()) {
    body.SetAllowSleeping(velocity.linear == glm::vec3{0} && velocity.angular == glm::vec3{0});
  }
}

}  // namespace

Simulation::Simulation(Capacity capacity) : capacity_(capacity) {
  // Jolt sizes its trees by the first number, and aborts if an uneven tree outgrows that: hence the margin.
  system_.Init(2 * capacity.bodies, 1, 2 * capacity.contacts, capacity.contacts, two_trees, every_tree,
               every_pair);
  system_.SetBodyActivationListener(this);
}

std::uint32_t Simulation::free_id() {
  while (find(JPH::BodyID{no_free_id_below_})) ++no_free_id_below_;
  return no_free_id_below_;
}

void Simulation::create(Entity entity, const BodyParts& parts, BodyLink link, const JPH::Shape& shape) {
  const Body& properties = *parts.body;
  const bool moves = properties.motion != Motion::fixed;
  JPH::BodyCreationSettings settings{&shape, to_jolt(parts.transform->position),
                                     to_jolt(parts.transform->rotation), motion_type(properties.motion),
                                     moves ? moving_layer : fixed_layer};
  settings.mUserData = std::bit_cast<JPH::uint64>(entity);
  settings.mFriction = properties.friction;
  settings.mRestitution = properties.restitution;
  settings.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
  settings.mMassPropertiesOverride.mMass =
      properties.mass > 0 ? properties.mass : properties.density * shape.GetVolume();

  JPH::Body* body = bodies().CreateBodyWithID(JPH::BodyID{link.id}, settings);
  if (!body)
    refuse_body(entity, "another body has its id. Restore the world from a good copy", Code::bad_data);
  if (moves) set_velocity(*body, parts.velocity.value_or(Velocity{}));
  created_.push_back(body->GetID());
  if (link.awake) created_awake_.push_back(body->GetID());
}

void Simulation::insert_created() {
  if (created_.empty()) return;
  const int count = static_cast<int>(created_.size());
  JPH::BodyInterface::AddState batch = bodies().AddBodiesPrepare(created_.data(), count);
  bodies().AddBodiesFinalize(created_.data(), count, batch, JPH::EActivation::DontActivate);
  bodies().ActivateBodies(created_awake_.data(), static_cast<int>(created_awake_.size()));
  created_.clear();
  created_awake_.clear();
}

void Simulation::destroy(std::span<const std::uint32_t> ids) {
  if (ids.empty()) return;
  std::vector<JPH::BodyID> doomed(ids.begin(), ids.end());
  const int count = static_cast<int>(doomed.size());
  bodies().RemoveBodies(doomed.data(), count);
  // Jolt searches its free list for an id, from the one freed last, and the lowest is the next to be used.
  std::sort(doomed.rbegin(), doomed.rend());
  bodies().DestroyBodies(doomed.data(), count);
  no_free_id_below_ = std::min(no_free_id_below_, doomed.back().GetIndex());
}

void Simulation::teleport(std::uint32_t id, const Transform& transform) {
  wake_around(id);
  bodies().SetPositionAndRotation(JPH::BodyID{id}, to_jolt(transform.position), to_jolt(transform.rotation),
                                  JPH::EActivation::Activate);
  if (find(JPH::BodyID{id})->IsStatic()) wake_around(id);
}

void Simulation::push(std::uint32_t id, const Velocity& velocity) {
  JPH::Body& body = *find(JPH::BodyID{id});
  if (body.IsStatic()) return;
  set_velocity(body, velocity);
  bodies().ActivateBody(body.GetID());
}

template <class Visit>
void Simulation::each_near(const JPH::Body& body, Visit visit) const {
  JPH::AABox reach = body.GetWorldSpaceBounds();
  reach.ExpandBy(JPH::Vec3::sReplicate(2 * system_.GetPhysicsSettings().mSpeculativeContactDistance));
  JPH::AllHitCollisionCollector<JPH::CollideShapeBodyCollector> near;
  system_.GetBroadPhaseQuery().CollideAABox(reach, near);
  for (const JPH::BodyID id : near.mHits) {
    // The broad phase's boxes are loose by an amount that depends on its history.
    if (const JPH::Body& other = *find(id); reach.Overlaps(other.GetWorldSpaceBounds())) visit(other);
  }
}

std::size_t Simulation::count_near_pairs(std::size_t limit) const {
  JPH::BodyIDVector all;
  system_.GetBodies(all);
  std::size_t pairs = 0;
  for (const JPH::BodyID id : all) {
    if (pairs > limit) break;
    if (!find(id)->IsDynamic()) continue;
    each_near(*find(id), [&](const JPH::Body& other) { pairs += !other.IsDynamic() || id < other.GetID(); });
  }
  return pairs;
}

void Simulation::wake_around(std::uint32_t id) {
  each_near(*find(JPH::BodyID{id}),
            [&](const JPH::Body& other) { bodies().ActivateBodies(&other.GetID(), 1); });
}

void Simulation::wake_all() {
  JPH::BodyIDVector all;
  system_.GetBodies(all);
  bodies().ActivateBodies(all.data(), static_cast<int>(all.size()));
}

bool Simulation::step(float seconds, const glm::vec3& gravity) {
  thread_local Scratch scratch;
  system_.SetGravity(to_jolt(gravity));
  const int steps = static_cast<int>(std::clamp(std::ceil(seconds * steps_a_second - 1e-3F), 1.0F, 1e9F));
  for (int done = 0; done < steps; ++done) {
    const JPH::EPhysicsUpdateError overflow =
        system_.Update(seconds / static_cast<float>(steps), 1, &scratch.memory, &scratch.jobs);
    if (overflow != JPH::EPhysicsUpdateError::None) return false;
    if (awake().empty()) break;
  }
  return true;
}

std::span<const JPH::BodyID> Simulation::awake() const {
  return {system_.GetActiveBodiesUnsafe(JPH::EBodyType::RigidBody),
          system_.GetNumActiveBodies(JPH::EBodyType::RigidBody)};
}

void Simulation::save(Bytes& out) const {
  Recorder recorder{out};
  system_.SaveState(recorder);
}

bool Simulation::restore(ByteView saved) {
  Recorder recorder{saved};
  return system_.RestoreState(recorder) && !recorder.IsFailed();
}

}  // namespace orrery::physics
