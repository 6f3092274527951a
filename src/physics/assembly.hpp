#pragma once

/// Bodies that have parts.

#include <orrery/core/world.hpp>

#include "physics/state.hpp"

namespace orrery::physics {

bool has_parts(const World& world);
/// A system: brings each `BodyAssembly` up to date. It needs `Children` and each `BodyPlacement` to be so.
void assemble(World& world, Changes<BodyPart> parts, Changes<Children> children,
              Changes<Transform> transforms, Changes<BodyPlacement> placements, Changes<Body> bodies,
              Changes<Character> characters);

/// The nearest of an entity and its ancestors that has a body, or null.
Entity owner_of(const WorldView& world, Entity entity);

}  // namespace orrery::physics
