#pragma once

/// Turns what happens to a kept world into moments. It runs on the tick threads, so it only takes references.

#include "store/write/track.hpp"

namespace orrery::store {

using detail::Hosted;

/// Takes the world as it now is for the last that was recorded.
void mark_as_recorded(Hosted& hosted);
void record_epoch(Hosted& hosted, Epoch::Cause cause, Moments& out);
/// In the place of `Hosted::tick`.
bool tick_and_record(Hosted& hosted, Moments& out);
/// Records what has been done to the world since its last tick, and its state if that is not yet kept.
void record_state(Hosted& hosted, Moments& out);
/// Records the inputs and alarms that wait, if they may have changed.
void record_waiting(Hosted& hosted, Moments& out);

Bytes waiting_of(const Hosted& hosted);
Moment detailed(Track& track, Moment::Kind kind, Moment::Details details);

}  // namespace orrery::store
