#pragma once

#include "physics/jolt.hpp"

#include <Jolt/Physics/Body/BodyActivationListener.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "physics/edits.hpp"

namespace orrery::physics {

/// Jolt fixes these when a system is made.
struct Capacity {
  std::uint32_t bodies = 32;  ///< Every id is below this.
  std::uint32_t contacts = 128;
};

inline Entity entity_of(const JPH::Body& body) { return std::bit_cast<Entity>(body.GetUserData()); }

/// One Jolt system, in Orrery's terms. No result depends on the layout of Jolt's broad phase or on the order
/// of its active bodies, since a restored system has neither.
class Simulation final : private JPH::BodyActivationListener {
 public:
  explicit Simulation(Capacity capacity);

  Capacity capacity() const { return capacity_; }
  std::size_t size() const { return system_.GetNumBodies(); }
  /// The lowest id that no body has.
  std::uint32_t free_id();

  /// Makes a body, which takes part after `insert_created`.
  void create(Entity entity, const BodyParts& parts, BodyLink link, const JPH::Shape& shape);
  void insert_created();
  void destroy(std::span<const std::uint32_t> ids);

  void teleport(std::uint32_t id, const Transform& transform);
  void push(std::uint32_t id, const Velocity& velocity);
  /// Wakes whatever may touch this body, itself included.
  void wake_around(std::uint32_t id);
  void wake_all();
  /// How many pairs of bodies may be touching, or some number above `limit`.
  std::size_t count_near_pairs(std::size_t limit) const;

  /// False if the contacts did not fit, which leaves the simulation useless.
  [[nodiscard]] bool step(float seconds, const glm::vec3& gravity);

  /// Null if there is none.
  const JPH::Body* body(JPH::BodyID id) const { return find(id); }
  /// In no particular order.
  std::span<const JPH::BodyID> awake() const;
  /// The bodies that woke or fell asleep since the last call: in no particular order, perhaps twice, and
  /// perhaps destroyed since.
  std::vector<JPH::BodyID> take_toggled() { return std::exchange(toggled_, {}); }

  /// Appends the poses, velocities, sleep timers and contacts.
  void save(Bytes& out) const;
  /// The same bodies must have been created and inserted. False if the bytes do not fit them.
  [[nodiscard]] bool restore(ByteView saved);

 private:
  void OnBodyActivated(const JPH::BodyID& id, JPH::uint64) override { toggled_.push_back(id); }
  void OnBodyDeactivated(const JPH::BodyID& id, JPH::uint64) override { toggled_.push_back(id); }

  /// `visit(const JPH::Body&)` for whatever may touch this body, itself included, in no particular order.
  template <class Visit>
  void each_near(const JPH::Body& body, Visit visit) const;

  JPH::BodyInterface& bodies() { return system_.GetBodyInterfaceNoLock(); }
  JPH::Body* find(JPH::BodyID id) const { return system_.GetBodyLockInterfaceNoLock().TryGetBody(id); }

  Capacity capacity_;
  JPH::PhysicsSystem system_;
  std::uint32_t no_free_id_below_ = 0;
  std::vector<JPH::BodyID> created_;
  std::vector<JPH::BodyID> created_awake_;
  std::vector<JPH::BodyID> toggled_;
};

}  // namespace orrery::physics
