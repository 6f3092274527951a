#pragma once

#include <map>
#include <optional>
#include <vector>

#include <orrery/core/changes.hpp>
#include <orrery/core/world_view.hpp>
#include <orrery/scene/components.hpp>

#include "physics/state.hpp"

namespace orrery::physics {

/// One entity's physical components at one moment.
struct BodyParts {
  std::optional<Body> body;
  std::optional<Transform> transform;  ///< In the world's space.
  std::optional<Velocity> velocity;
  std::optional<BodyLink> link;

  bool solid() const { return body && transform; }
};

/// What others did to one entity since physics last ran.
struct Edit {
  BodyParts before;
  BodyParts after;
  bool body_changed = false;
  bool velocity_changed = false;

  /// A body whose properties or size changed is replaced by a new one.
  bool keeps_body() const {
    return before.link && after.solid() && !body_changed && before.transform->scale == after.transform->scale;
  }
  bool adds_body() const { return after.solid() && !keeps_body(); }
  bool removes_body() const { return before.link && !keeps_body(); }
};

using Edits = std::map<Entity, Edit>;

Edits gather_edits(const WorldView& world, const Changes<Body>& bodies, const Changes<BodyLink>& links,
                   const Changes<Transform>& transforms, const Changes<Placement>& placements,
                   const Changes<Velocity>& velocities);

struct LinkedBody {
  Entity entity;
  BodyParts parts;
};

/// The bodies as physics last left them, by id: the world with the edits taken back.
std::vector<LinkedBody> bodies_before(const WorldView& world, const Edits& edits);

}  // namespace orrery::physics
