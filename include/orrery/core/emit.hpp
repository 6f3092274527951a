#pragma once

#include <orrery/core/value_view.hpp>
#include <orrery/core/world.hpp>

namespace orrery {

/// As `Emit`, for a system that takes `World&`. Between ticks, as in a start hook, the systems that read the
/// event get it at their next turn, and `WorldView::events` does not show it.
void emit(World& world, ValueView event);

}  // namespace orrery
