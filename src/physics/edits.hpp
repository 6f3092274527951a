#pragma once

/// What others did to a world since physics last ran.

#include <map>
#include <vector>

#include <orrery/core/changes.hpp>
#include <orrery/physics/contacts.hpp>
#include <orrery/physics/joint.hpp>

#include "physics/state.hpp"

namespace orrery::physics {

/// One entity's physical components at one moment. They are good until the system returns, whatever it
/// writes, since its `Changes` hold both moments.
struct BodyState {
  const Body* body = nullptr;
  const Character* character = nullptr;
  const Transform* transform = nullptr;
  const BodyPlacement* placement = nullptr;
  const BodyAssembly* assembly = nullptr;
  const Velocity* velocity = nullptr;
  const Force* force = nullptr;
  const Touching* touching = nullptr;
  const BodyLink* link = nullptr;

  bool solid() const { return (body || character) && transform; }
  /// In the world's space.
  const Transform& pose() const { return placement ? placement->pose : *transform; }
};

/// A component that is unchanged has one address in both.
struct Edit {
  BodyState before;
  BodyState after;

  /// A body whose properties, parts or size changed is replaced by a new one.
  bool keeps_body() const {
    return before.link && after.solid() && before.body == after.body && before.assembly == after.assembly &&
           !before.character == !after.character && before.pose().scale == after.pose().scale;
  }
  bool adds_body() const { return after.solid() && !keeps_body(); }
  bool removes_body() const { return before.link && !keeps_body(); }
};

struct JointEdit {
  const Joint* before;
  const Joint* after;
};

struct Edits {
  std::map<Entity, Edit> bodies;
  std::map<Entity, JointEdit> joints;
};

struct Watched {
  Changes<Body> bodies;
  Changes<Character> characters;
  Changes<Transform> transforms;
  Changes<BodyPlacement> placements;
  Changes<BodyAssembly> assemblies;
  Changes<Velocity> velocities;
  Changes<Force> forces;
  Changes<Touching> touches;
  Changes<BodyLink> links;
  Changes<Joint> joints;
};

Edits gather_edits(const WorldView& world, const Watched& changes);

/// These give the world as physics last left it, with the edits taken back.
std::vector<std::pair<Entity, BodyState>> bodies_before(const WorldView& world, const Edits& edits);
std::map<Entity, Joint> joints_before(const WorldView& world, const Edits& edits);

}  // namespace orrery::physics
