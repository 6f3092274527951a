#pragma once

/// What the solver is told. It has all been checked and refers to no world, so it can be kept and told again.

#include "physics/shape_cache.hpp"

#include <optional>

#include "physics/edits.hpp"

namespace orrery::physics {

/// Bodies are numbered from 0, and the lowest free number is the next.
using BodyId = std::uint32_t;

struct BodyPlan {
  Entity entity;
  JPH::ShapeRefC shape;
  Body body;  ///< It holds no model, and has its mass. A character's is kinematic.
  Transform pose;
  Velocity velocity;
  Force force;
  std::optional<Character> character;
  BodyLink link;
};

/// Edits to a body that stays.
struct Nudge {
  BodyId id;
  std::optional<Transform> pose{};
  std::optional<Velocity> velocity{};
  std::optional<Force> force{};
  std::optional<Character> character{};
};

/// One tick.
struct Orders {
  std::vector<BodyId> removed;
  std::vector<BodyPlan> added;  ///< Their ids are still to be chosen.
  std::vector<Nudge> nudges;
  std::vector<std::pair<Entity, std::optional<Joint>>> joints;
  std::vector<Impulse> impulses;
  glm::vec3 gravity{0.0F};
  bool gravity_changed = false;
  float step_seconds = 0;
  int steps = 0;

  std::size_t edits() const {
    return removed.size() + added.size() + nudges.size() + joints.size() + impulses.size() + gravity_changed;
  }
};

/// Which kind of event a watcher's touch began with.
enum class Watch : std::uint8_t { none, contact, sensor };
/// By the watcher and what it touches.
using TouchMap = std::map<std::pair<Entity, Entity>, Watch>;

/// A whole simulation between two ticks.
struct Setup {
  std::vector<BodyPlan> bodies;  ///< By id.
  std::map<Entity, Joint> joints;
  TouchMap touches;
  Bytes state;  ///< What `Simulation::save` wrote, which overrides the poses. Empty for a cold start.
};

/// Throws for any new value that cannot be simulated.
Orders make_orders(const World& world, const Edits& edits, std::span<const Impulse> impulses, float seconds,
                   float step_rate);
/// The simulation as physics last left it, cold.
Setup make_setup(const World& world, const Edits& edits);
[[noreturn]] void refuse_saved_state();

}  // namespace orrery::physics
