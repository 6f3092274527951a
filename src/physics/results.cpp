#include "physics/results.hpp"

#include "physics/checks.hpp"
#include "physics/placement.hpp"

namespace orrery::physics {
namespace {

/// Spares the copy of a block that a write would cost.
template <class T>
void set_if_new(World& world, Entity entity, T value) {
  const T* old = world.try_get<T>(entity);
  if (!old || !equal_values(type_of<T>(), old, &value)) world.set(entity, std::move(value));
}

template <class T>
void remove_if_present(World& world, Entity entity) {
  if (world.has<T>(entity)) world.remove<T>(entity);
}

class Writer {
 public:
  Writer(World& world, const Simulation& simulation)
      : world_(world), simulation_(simulation), bodies_(simulation.bodies()) {}

  /// Gives an entity that was edited exactly the derived components that it should have.
  void tidy(Entity entity, const Edit& edit) {
    if (edit.keeps_body() && edit.before.link == edit.after.link && edit.after.velocity &&
        edit.before.touching == edit.after.touching)
      return;
    const std::optional<BodyId> id = bodies_.id_of(entity);
    id ? write_link(*id) : remove_if_present<BodyLink>(world_, entity);
    if (id && !bodies_[*id].IsStatic() && !edit.after.velocity) world_.set(entity, Velocity{});
    if (!id || !bodies_.plan(*id).character) remove_if_present<Footing>(world_, entity);
    write_touching(entity);
  }

  void write_touching(Entity entity) {
    const std::optional<BodyId> id = bodies_.id_of(entity);
    if (!id || !bodies_.watchers().contains(*id)) return remove_if_present<Touching>(world_, entity);
    set_if_new(world_, entity, Touching{simulation_.touches().of(entity)});
  }

  void write_stirred(BodyId id) {
    write_link(id);
    if (!bodies_[id].IsStatic() && !bodies_[id].IsActive()) write_motion(id);
  }

  void write_awake() {
    // A loop costs a fraction as much a body, but visits and copies the sleeping ones too.
    if (4 * bodies_.awake().size() <= bodies_.size()) {
      for (const JPH::BodyID id : bodies_.awake()) write_motion(id.GetIndex());
      return;
    }
    world_.each(
        [&](const BodyLink& link, Transform& pose, Velocity& velocity, Without<BodyPlacement, Character>) {
          if (!link.awake) return;
          const JPH::Body& body = bodies_[link.id];
          const Movement now = movement_of(body, body.GetLinearVelocity());
          pose.position = now.position;
          pose.rotation = now.rotation;
          velocity = now.velocity;
        });
    std::vector<BodyId> others{bodies_.characters().begin(), bodies_.characters().end()};
    world_.each(
        [&](const BodyLink& link, With<BodyPlacement>, Without<Character>) { others.push_back(link.id); });
    for (const BodyId id : others) {
      if (bodies_[id].IsActive()) write_motion(id);
    }
  }

 private:
  struct Movement {
    glm::vec3 position;
    glm::quat rotation;
    Velocity velocity;
  };

  /// Throws unless it is one that a new body could have.
  Movement movement_of(const JPH::Body& body, JPH::Vec3Arg linear) const {
    const JPH::Vec3 position = body.GetPosition();
    const JPH::Vec3 angular = body.GetAngularVelocity();
    const JPH::Vec3 sum = position.Abs() + linear.Abs() + angular.Abs();
    if (!JPH::Vec3::sLessOrEqual(sum, JPH::Vec3::sReplicate(largest)).TestAllXYZTrue()) [[unlikely]] {
      refuse(
          world_, "body", bodies_.plan(body.GetID().GetIndex()).entity,
          {Code::invalid_argument, "the solver lost it. Use less extreme masses, sizes, speeds and joints"});
    }
    return {to_glm(position), to_glm(body.GetRotation()), {to_glm(linear), to_glm(angular)}};
  }

  void write_link(BodyId id) {
    const BodyPlan& plan = bodies_.plan(id);
    const BodyLink link{id, bodies_[id].IsActive(), plan.link.grounded};
    const auto* old = world_.try_get<BodyLink>(plan.entity);
    if (!old || *old != link) world_.set(plan.entity, link);
  }

  void write_motion(BodyId id) {
    const BodyPlan& plan = bodies_.plan(id);
    const JPH::Body& body = bodies_[id];
    const Movement now =
        movement_of(body, plan.character ? to_jolt(plan.velocity.linear) : body.GetLinearVelocity());
    write_pose(world_, plan.entity, now.position, now.rotation);
    world_.set(plan.entity, now.velocity);
  }

  World& world_;
  const Simulation& simulation_;
  const Bodies& bodies_;
};

void write_summary(World& world, const Simulation& simulation) {
  const SolverSummary summary{gravity_of(world), static_cast<std::uint32_t>(simulation.bodies().size()),
                              static_cast<std::uint32_t>(simulation.joints().holding())};
  const auto* old = world.try_resource<SolverSummary>();
  if (summary.bodies == 0) {
    if (old) world.remove_resource<SolverSummary>();
  } else if (!old || *old != summary) {
    world.set_resource(summary);
  }
}

}  // namespace

void write_results(World& world, const Edits& edits, const Simulation& simulation, const Outcome& outcome) {
  Writer writer{world, simulation};
  for (const auto& [entity, edit] : edits.bodies) writer.tidy(entity, edit);
  for (const auto& [entity, footing] : outcome.footings) set_if_new(world, entity, footing);
  for (const Entity entity : outcome.joints) set_if_new(world, entity, *simulation.joints().find(entity));

  std::set<Entity> watchers;
  for (const ContactEvent& event : outcome.events.contacts) watchers.insert(event.body);
  for (const SensorEvent& event : outcome.events.sensors) watchers.insert(event.sensor);
  for (const Entity entity : watchers) writer.write_touching(entity);

  for (const BodyId id : outcome.stirred) writer.write_stirred(id);
  writer.write_awake();
  write_summary(world, simulation);
}

}  // namespace orrery::physics
