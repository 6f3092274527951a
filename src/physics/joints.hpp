#pragma once

#include "physics/bodies.hpp"

#include <Jolt/Physics/Constraints/TwoBodyConstraint.h>

namespace orrery::physics {

/// A world's joints, of which those whose entities both have a body are constraints in Jolt. Making or
/// breaking a constraint wakes its bodies, and stirs them.
class Joints {
 public:
  /// Wakes nothing.
  Joints(Bodies& bodies, const std::map<Entity, Joint>& joints);

  /// Adds, replaces or removes the joint of an entity. A new one waits for `hold_waiting`.
  void set(Entity entity, const std::optional<Joint>& joint);
  /// Breaks the joints of a body that is about to come or go. They wait for `hold_waiting`.
  void release(Entity body);
  /// Makes the constraints that can be made, and appends the entities of all the joints that waited.
  void hold_waiting(std::vector<Entity>& changed);
  void wake_partners(Entity body);

  const Joint* find(Entity entity) const;
  std::map<Entity, Joint> all() const;
  std::size_t holding() const { return holding_; }

  /// By entity, since Jolt's own list is in an order that depends on its history.
  void save(JPH::StateRecorder& out) const;
  void restore(JPH::StateRecorder& in);

 private:
  struct Record {
    Joint joint;
    JPH::Ref<JPH::TwoBodyConstraint> constraint;
  };

  /// False if a body is missing.
  bool hold(Entity entity, Record& record);
  void let_go(Record& record);
  void disturb(const Record& record);
  template <class Visit>
  void each_of(Entity body, Visit visit);

  Bodies& bodies_;
  std::map<Entity, Record> records_;
  std::set<std::pair<Entity, Entity>> by_body_;  ///< A body's entity, and a joint's.
  std::set<Entity> waiting_;
  std::size_t holding_ = 0;
};

}  // namespace orrery::physics
