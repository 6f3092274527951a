#include "physics/orders.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "physics/checks.hpp"

namespace orrery::physics {
namespace {

constexpr float max_steps_a_tick = 1 << 16;

template <class T>
T checked(const T* value) {
  if (!value) return {};
  check(*value);
  return *value;
}

void check_role(const Body& body, bool walks, const JPH::Shape& shape) {
  if (shape.MustBeStatic() && (walks || body.sensor || body.motion == Motion::dynamic)) {
    refuse("a mesh has no inside, so a dynamic body, a sensor or a character cannot have one. Use a hull",
           Code::unsupported);
  }
  if (walks && (body.sensor || shape.GetType() == JPH::EShapeType::Empty))
    refuse("a character must be solid. Give it a collider, and put a sensor on a child entity");
}

BodyPlan plan_of(const World& world, const Shapes& shapes, Entity entity, const BodyState& state) {
  return blame(world, "body", entity, [&] {
    BodyPlan plan{.entity = entity,
                  .shape = {},
                  .body = checked(body_of(state.body, state.character)),
                  .pose = checked(&state.pose()),
                  .velocity = checked(state.velocity),
                  .force = checked(state.force),
                  .character = state.character ? std::optional{checked(state.character)} : std::nullopt,
                  .link = {}};
    Body& body = plan.body;
    plan.shape = shapes.of(body, plan.pose.scale, state.assembly);
    check_role(body, plan.character.has_value(), *plan.shape);
    body.model = {};
    if (plan.character) body.motion = Motion::kinematic;
    if (body.mass == 0 && (plan.character || body.motion == Motion::dynamic))
      body.mass = plan.shape->GetMassProperties().mMass * (body.density / shape_density);
    plan.link.awake = body.motion != Motion::fixed;
    return plan;
  });
}

std::optional<Nudge> nudge_of(const Edit& edit) {
  const auto& [before, after] = edit;
  Nudge nudge{before.link->id};
  if (before.pose().position != after.pose().position || before.pose().rotation != after.pose().rotation)
    nudge.pose = checked(&after.pose());
  if (before.velocity != after.velocity) nudge.velocity = checked(after.velocity);
  if (before.force != after.force) nudge.force = checked(after.force);
  if (before.character != after.character) nudge.character = checked(after.character);
  return nudge.pose || nudge.velocity || nudge.force || nudge.character ? std::optional{nudge} : std::nullopt;
}

std::optional<Joint> joint_of(const JointEdit& edit) {
  const auto [before, after] = edit;
  if (!after) return std::nullopt;
  Joint joint = checked(after);
  if (before && before->rest == joint.rest && (before->body != joint.body || before->other != joint.other))
    joint.rest.reset();
  return joint;
}

void order_bodies(const World& world, const Edits& edits, Orders& orders) {
  std::optional<Shapes> shapes;  // Finding them takes a lock, which most ticks can do without.
  for (const auto& [entity, edit] : edits.bodies) {
    if (edit.before.link && !edit.before.solid()) refuse_saved_state();
    if (edit.removes_body()) orders.removed.push_back(edit.before.link->id);
    if (edit.adds_body()) {
      if (!shapes) shapes.emplace(world);
      orders.added.push_back(plan_of(world, *shapes, entity, edit.after));
    } else if (edit.keeps_body()) {
      if (const auto nudge = blame(world, "body", entity, [&] { return nudge_of(edit); }))
        orders.nudges.push_back(*nudge);
    }
  }
}

}  // namespace

void refuse_saved_state() {
  refuse("the solver's saved state does not fit this world's bodies. Restore a light snapshot of the world",
         Code::bad_data);
}

Orders make_orders(const World& world, const Edits& edits, std::span<const Impulse> impulses, float seconds,
                   float step_rate) {
  Orders orders;
  const float steps = std::max(std::ceil(seconds * step_rate - 1e-3F), 1.0F);
  if (steps > max_steps_a_tick) {
    refuse(std::format("a tick of {} s needs more than {} steps of physics. Raise the tick rate", seconds,
                       max_steps_a_tick),
           Code::limit);
  }
  orders.steps = static_cast<int>(steps);
  orders.step_seconds = seconds / steps;

  const auto* summary = world.try_resource<SolverSummary>();
  orders.gravity = gravity_of(world);
  orders.gravity_changed = summary && summary->gravity != orders.gravity;
  check_vector("Gravity.acceleration", orders.gravity);

  order_bodies(world, edits, orders);
  for (const auto& [entity, edit] : edits.joints)
    orders.joints.emplace_back(entity, blame(world, "joint", entity, [&] { return joint_of(edit); }));
  for (const Impulse& impulse : impulses)
    orders.impulses.push_back(blame(world, "body", impulse.body, [&] { return checked(&impulse); }));
  return orders;
}

Setup make_setup(const World& world, const Edits& edits) {
  const Shapes shapes{world};
  Setup setup;
  for (const auto& [entity, state] : bodies_before(world, edits)) {
    if (!state.solid()) refuse_saved_state();
    BodyPlan& plan = setup.bodies.emplace_back(plan_of(world, shapes, entity, state));
    plan.link = *state.link;
    if (!state.touching) continue;
    for (const Entity other : state.touching->entities)
      setup.touches[{entity, other}] = plan.body.sensor ? Watch::sensor : Watch::contact;
  }
  setup.joints = joints_before(world, edits);
  return setup;
}

}  // namespace orrery::physics
