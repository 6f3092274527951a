#pragma once

#include "physics/bodies.hpp"

namespace orrery::physics {

/// After a step, takes each continuous body back to the first thing on its way. It keeps its speed, so the
/// next step meets that thing as any contact.
///
/// Jolt's own continuous collision is not used: between two things that are equally far, it chooses by the
/// layout of its broad phase, which a restored system does not have.
void stop_fast_bodies(Bodies& bodies, float seconds);

}  // namespace orrery::physics
