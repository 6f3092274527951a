#pragma once

#include "physics/orders.hpp"

#include <Jolt/Physics/Body/BodyActivationListener.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <set>
#include <span>
#include <unordered_map>
#include <vector>

namespace orrery::physics {

/// Jolt fixes these when a system is made. They have no effect on what it computes.
struct Capacity {
  std::uint32_t bodies = 32;  ///< Every id is below this.
  std::uint32_t contacts = 128;
};

enum class Among : std::uint8_t { solids, all };

/// The bodies of one Jolt system. No result may depend on the layout of Jolt's broad phase or on the order of
/// its active bodies, since a restored system has neither.
class Bodies final : private JPH::BodyActivationListener {
 public:
  explicit Bodies(Capacity capacity);

  JPH::PhysicsSystem& system() { return system_; }
  const JPH::PhysicsSystem& system() const { return system_; }
  JPH::BodyInterface& interface() { return system_.GetBodyInterfaceNoLock(); }

  std::size_t size() const { return system_.GetNumBodies(); }
  bool has(BodyId id) const { return id < plans_.size() && plans_[id].shape != nullptr; }
  std::optional<BodyId> id_of(Entity entity) const;
  /// Once the body exists, Jolt has its pose, whether it is awake and, but for a character, its velocity.
  BodyPlan& plan(BodyId id) { return plans_[id]; }
  const BodyPlan& plan(BodyId id) const { return plans_[id]; }
  JPH::Body& operator[](BodyId id) const {
    return *system_.GetBodyLockInterfaceNoLock().TryGetBody(JPH::BodyID{id});
  }
  /// By id.
  std::vector<BodyPlan> plans() const;
  const std::set<BodyId>& characters() const { return characters_; }
  /// The sensors, and the bodies that report contacts.
  const std::set<BodyId>& watchers() const { return watchers_; }
  bool any_continuous() const { return continuous_ > 0; }

  /// The lowest id that no body has.
  BodyId free_id();
  /// Makes a body with the id of its link, which takes part after `insert_created`.
  void create(const BodyPlan& plan);
  void insert_created();
  void destroy(std::span<const BodyId> ids);

  /// Whether their layers and joints let two bodies meet.
  bool meet(BodyId a, BodyId b) const;
  /// Two bodies pass through each other until each `exempt` has had its `unexempt`.
  void exempt(BodyId a, BodyId b);
  void unexempt(BodyId a, BodyId b) { exempt_.erase(exempt_.find(std::minmax(a, b))); }

  /// The bodies whose bounds overlap these, by id.
  std::vector<BodyId> within(const JPH::AABox& bounds, Among among) const;
  /// Those that may touch this body, and no more than `margin` from it. It is not among them.
  std::vector<BodyId> near(BodyId id, Among among, float margin = 0.1F) const;
  /// How many pairs of bodies may be touching, or some number above `limit`.
  std::size_t count_near_pairs(std::size_t limit) const;

  void wake(BodyId id);
  /// Wakes whatever may rest on this body.
  void wake_around(BodyId id);
  void wake_all();
  /// In no particular order.
  std::span<const JPH::BodyID> awake() const;

  /// Notes that a body has changed in a way that `awake` may not show.
  void stir(BodyId id) { stirred_.push_back(id); }
  /// Those that were noted, woke or fell asleep since the last call, by id.
  std::vector<BodyId> take_stirred();

 private:
  void OnBodyActivated(const JPH::BodyID& id, JPH::uint64) override { stir(id.GetIndex()); }
  void OnBodyDeactivated(const JPH::BodyID& id, JPH::uint64) override { stir(id.GetIndex()); }

  JPH::Ref<JPH::GroupFilter> filter_;
  JPH::PhysicsSystem system_;
  std::vector<BodyPlan> plans_;  ///< By id, with no shape where there is no body.
  std::unordered_map<Entity, BodyId> ids_;
  std::set<BodyId> characters_;
  std::set<BodyId> watchers_;
  std::size_t continuous_ = 0;
  std::multiset<std::pair<BodyId, BodyId>> exempt_;
  BodyId no_free_id_below_ = 0;
  std::vector<JPH::BodyID> created_;
  std::vector<JPH::BodyID> created_awake_;
  std::vector<BodyId> stirred_;
};

/// Has Jolt ask `bodies.meet` about each pair of which one has this filter.
JPH::Ref<JPH::GroupFilter> make_pair_filter(const Bodies& bodies);

/// As a user's write does. It does not wake the body.
void set_velocity(JPH::Body& body, const Velocity& velocity);

}  // namespace orrery::physics
