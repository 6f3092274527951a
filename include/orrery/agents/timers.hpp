#pragma once

/// Timers for rules that are not agents. They are world state, and count the world's time.

#include <cstdint>

#include <orrery/core/value_view.hpp>
#include <orrery/core/world.hpp>

namespace orrery {

/// Adds the system "timers", in the stage "inputs". A second call does nothing.
void add_timers(Game& game);

/// Emits the event once, in the first later tick by which that long has passed. Returns the timer's number.
/// For a system that takes `World&`, or between ticks, as are the next two.
std::uint64_t emit_after(World& world, double seconds, ValueView event);
std::uint64_t emit_every(World& world, double seconds, ValueView event);
/// Does nothing if the timer has ended.
void cancel_timer(World& world, std::uint64_t timer);

}  // namespace orrery
