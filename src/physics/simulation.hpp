#pragma once

#include "physics/joints.hpp"
#include "physics/touches.hpp"

namespace orrery::physics {

/// What a tick did, besides moving the bodies that are still awake.
struct Outcome {
  std::vector<BodyId> stirred;  ///< Those that woke, slept or walked, among others. Perhaps twice.
  std::vector<Entity> joints;   ///< Those whose rest may have changed.
  std::map<Entity, Footing> footings;
  TouchEvents events;
  std::size_t work = 0;  ///< Roughly, in steps of one body.
};

/// Bodies, joints and touches. The same setup and orders give the same bits, at any capacity that fits.
class Simulation {
 public:
  /// Throws if the setup's state does not fit its bodies.
  Simulation(const Setup& setup, Capacity capacity);

  /// The first half of a tick: its edits. There must be room for the bodies that it adds.
  Outcome apply(const Orders& orders);
  /// The second half. False if the contacts did not fit, which leaves the simulation useless.
  [[nodiscard]] bool step(const Orders& orders, Outcome& outcome);

  /// Appends the poses, velocities, sleep timers, contacts and the joints' impulses.
  void save(Bytes& out) const;
  Setup setup() const;

  const Bodies& bodies() const { return bodies_; }
  const Joints& joints() const { return *joints_; }
  const Touches& touches() const { return touches_; }

 private:
  void add(std::span<const BodyPlan> plans);
  void nudge(const Nudge& nudge, const glm::vec3& gravity);
  void strike(const Impulse& impulse, const glm::vec3& gravity);
  void apply_forces();
  /// Passes the stirred bodies on to the outcome, and looks at what they and `moved` now touch.
  void take_stock(std::vector<Entity> moved, Outcome& outcome);

  Bodies bodies_;
  std::optional<Joints> joints_;
  Touches touches_;
  bool any_force_ = false;  ///< Whether a body has ever had one.
};

}  // namespace orrery::physics
