#pragma once

/// A baseline is a `State` that holds one component: the tables that have it, cut down to the ids and that
/// column, and an index in which to look entities up. It shares all its blocks with the world it came from.

#include "core/rules/registry.hpp"

namespace orrery::detail {

/// From a state that nobody writes. What is unchanged since an `earlier` baseline of this type is that one's
/// own, so that it costs nothing to make or to compare.
StateRef project(const State& state, Registry& registry, const Type& type, const State* earlier = nullptr);

/// From a state that its world owns, and that will copy the shared blocks before it writes them.
StateRef take_baseline(State& state, Registry& registry, const Type& type, const State* earlier = nullptr);

}  // namespace orrery::detail
