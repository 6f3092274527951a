#include "physics/simulation.hpp"

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Physics/StateRecorder.h>

#include <cstring>

#include "core/schema/binary.hpp"
#include "physics/continuous.hpp"
#include "physics/walking.hpp"

namespace orrery::physics {
namespace {

/// What a step and an edit cost, in steps of one body.
constexpr std::size_t work_a_step = 16;
constexpr std::size_t work_an_edit = 4;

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
  bool used_up() const { return in_.empty() && !failed_; }
  bool IsEOF() const override { return failed_; }
  bool IsFailed() const override { return failed_; }

 private:
  Bytes* out_ = nullptr;
  ByteView in_;
  bool failed_ = false;
};

bool acts(const Force& force) { return force.linear != glm::vec3{0} || force.torque != glm::vec3{0}; }

}  // namespace

Simulation::Simulation(const Setup& setup, Capacity capacity) : bodies_(capacity), touches_(setup.touches) {
  for (const BodyPlan& plan : setup.bodies) {
    bodies_.create(plan);
    any_force_ |= acts(plan.force);
  }
  bodies_.insert_created();
  joints_.emplace(bodies_, setup.joints);
  bodies_.take_stirred();
  if (setup.state.empty()) return;
  Recorder recorder{ByteView{setup.state}};
  if (!bodies_.system().RestoreState(recorder)) refuse_saved_state();
  joints_->restore(recorder);
  if (!recorder.used_up()) refuse_saved_state();
}

void Simulation::save(Bytes& out) const {
  using State = JPH::EStateRecorderState;
  Recorder recorder{out};
  bodies_.system().SaveState(recorder, State::Global | State::Bodies | State::Contacts);
  joints_->save(recorder);
}

Setup Simulation::setup() const {
  Setup setup{bodies_.plans(), joints_->all(), touches_.all(), {}};
  // Jolt's trees are built from these poses, and would be poor ones if those were old.
  for (BodyPlan& plan : setup.bodies) plan.pose.position = to_glm(bodies_[plan.link.id].GetPosition());
  save(setup.state);
  return setup;
}

Outcome Simulation::apply(const Orders& orders) {
  Outcome outcome;
  if (orders.edits() == 0) return outcome;
  outcome.work = work_an_edit * orders.edits();
  std::vector<Entity> gone;
  for (const auto& [entity, joint] : orders.joints) joints_->set(entity, joint);
  for (const BodyId id : orders.removed) {
    joints_->release(gone.emplace_back(bodies_.plan(id).entity));
    bodies_.wake_around(id);
  }
  add(orders.added);
  // After that, so that no new body gets an id for which Jolt still remembers contacts.
  bodies_.destroy(orders.removed);
  for (const Nudge& edit : orders.nudges) nudge(edit, orders.gravity);
  joints_->hold_waiting(outcome.joints);
  for (const Impulse& impulse : orders.impulses) strike(impulse, orders.gravity);
  if (orders.gravity_changed) bodies_.wake_all();
  take_stock(std::move(gone), outcome);
  return outcome;
}

void Simulation::add(std::span<const BodyPlan> plans) {
  std::vector<BodyId> fixed;
  for (BodyPlan plan : plans) {
    plan.link.id = bodies_.free_id();
    bodies_.create(plan);
    bodies_.stir(plan.link.id);
    joints_->release(plan.entity);
    any_force_ |= acts(plan.force);
    if (!plan.link.awake) fixed.push_back(plan.link.id);
  }
  bodies_.insert_created();
  for (const BodyId id : fixed) bodies_.wake_around(id);  // One that is awake does that by itself.
}

void Simulation::nudge(const Nudge& nudge, const glm::vec3& gravity) {
  if (!bodies_.has(nudge.id)) refuse_saved_state();
  BodyPlan& plan = bodies_.plan(nudge.id);
  JPH::Body& body = bodies_[nudge.id];
  if (nudge.pose) {
    const JPH::Vec3 position = to_jolt(nudge.pose->position);
    if (!position.IsClose(body.GetPosition(), 1e-6F)) plan.link.grounded = false;
    bodies_.wake_around(nudge.id);
    bodies_.interface().SetPositionAndRotation(body.GetID(), position, to_jolt(nudge.pose->rotation),
                                               JPH::EActivation::DontActivate);
    if (body.IsStatic()) bodies_.wake_around(nudge.id);
    joints_->wake_partners(plan.entity);
    bodies_.stir(nudge.id);
  }
  if (body.IsStatic()) return;
  if (nudge.velocity) {
    plan.character ? push_character(plan, nudge.velocity->linear, gravity)
                   : set_velocity(body, *nudge.velocity);
  }
  if (nudge.force) plan.force = *nudge.force;
  if (nudge.character) plan.character = nudge.character;
  any_force_ |= acts(plan.force);
  bodies_.wake(nudge.id);
}

void Simulation::strike(const Impulse& impulse, const glm::vec3& gravity) {
  const std::optional<BodyId> id = bodies_.id_of(impulse.body);
  if (!id) return;
  BodyPlan& plan = bodies_.plan(*id);
  JPH::Body& body = bodies_[*id];
  if (plan.character) {
    push_character(plan, plan.velocity.linear + impulse.linear / plan.body.mass, gravity);
  } else if (body.IsDynamic()) {
    const JPH::Vec3 linear = to_jolt(impulse.linear);
    impulse.point ? body.AddImpulse(linear, to_jolt(*impulse.point)) : body.AddImpulse(linear);
    body.AddAngularImpulse(to_jolt(impulse.angular));
  } else {
    return;
  }
  bodies_.wake(*id);
}

/// Jolt forgets them after each step.
void Simulation::apply_forces() {
  if (!any_force_) return;
  for (const JPH::BodyID id : bodies_.awake()) {
    const Force& force = bodies_.plan(id.GetIndex()).force;
    JPH::Body& body = bodies_[id.GetIndex()];
    if (!acts(force) || !body.IsDynamic()) continue;
    body.AddForce(to_jolt(force.linear));
    body.AddTorque(to_jolt(force.torque));
  }
}

bool Simulation::step(const Orders& orders, Outcome& outcome) {
  thread_local Scratch scratch;
  const float seconds = orders.step_seconds;
  bodies_.system().SetGravity(to_jolt(orders.gravity));
  for (int done = 0; done < orders.steps; ++done) {
    outcome.work += work_a_step + bodies_.awake().size();
    walk_characters(bodies_, orders.gravity, seconds, scratch.memory, outcome.footings);
    apply_forces();
    if (bodies_.system().Update(seconds, 1, &scratch.memory, &scratch.jobs) != JPH::EPhysicsUpdateError::None)
      return false;
    stop_fast_bodies(bodies_, seconds);

    std::vector<Entity> moved;
    if (touches_.matter(bodies_)) {
      for (const JPH::BodyID id : bodies_.awake()) moved.push_back(bodies_.plan(id.GetIndex()).entity);
    }
    take_stock(std::move(moved), outcome);
    if (bodies_.awake().empty()) break;
  }
  return true;
}

void Simulation::take_stock(std::vector<Entity> moved, Outcome& outcome) {
  const std::vector<BodyId> stirred = bodies_.take_stirred();
  outcome.stirred.insert(outcome.stirred.end(), stirred.begin(), stirred.end());
  if (!touches_.matter(bodies_)) return;
  for (const BodyId id : stirred) moved.push_back(bodies_.plan(id).entity);
  touches_.update(bodies_, std::move(moved), outcome.events);
}

}  // namespace orrery::physics
