#include "store/write/recording.hpp"

#include "core/world/internals.hpp"

namespace orrery::store {
namespace {

using namespace detail;

/// No number of inputs that was noted is this one.
constexpr std::size_t stale = ~std::size_t{0};

void keep(Hosted& hosted, Moment::Kind kind, Moments& out) {
  const World& world = hosted.world;
  out.push_back({hosted.track, kind, Internals::state(world).live, nullptr, Internals::share_state(world),
                 world.tick(), world.seed()});
  mark_as_recorded(hosted);
}

void record_outside_change(Hosted& hosted, Moments& out) {
  const World& world = hosted.world;
  TrackMarks& marks = hosted.marks;
  if (Internals::life(world) == marks.life && Internals::revision(world) == marks.revision) [[likely]] {
    return;
  }
  if (Internals::life(world) != marks.life) {
    const bool is_reloaded = !same_game(world.game(), *hosted.track->game);
    return record_epoch(hosted, is_reloaded ? Epoch::Cause::reload : Epoch::Cause::restore, out);
  }
  if (!marks.ahead && world.tick() == marks.kept_tick) return keep(hosted, Moment::Kind::edit, out);
  // The state that was edited is gone. More edits are likely to come, and each would cost an epoch.
  marks.keep_every = 1;
  record_epoch(hosted, Epoch::Cause::restore, out);
}

void record_tick(Hosted& hosted, Moment::Details details, Moments& out) {
  out.push_back(detailed(*hosted.track, Moment::Kind::tick, std::move(details)));
  out.back().tick = hosted.world.tick();
}

void record_events(Hosted& hosted, Moments& out) {
  std::vector<Ref<SharedValues>> events;
  for (const Cell& cell : cells_of(Internals::state(hosted.world))) {
    if (cell.kind == CellKind::events) events.push_back(cell.values);
  }
  if (!events.empty()) record_tick(hosted, {.events = std::move(events)}, out);
}

/// A tick that is undone can leave a solver cold, which a replay would not.
void record_failure(Hosted& hosted, bool has_ticked, Moments& out) {
  const bool has_side_states = Internals::side_states(hosted.world.snapshot()) != nullptr;
  if (has_ticked ? !has_side_states : hosted.marks.ahead) keep(hosted, Moment::Kind::state, out);
  has_side_states ? record_epoch(hosted, Epoch::Cause::failure, out) : mark_as_recorded(hosted);
}

}  // namespace

Moment detailed(Track& track, Moment::Kind kind, Moment::Details details) {
  return {&track, kind, 0, std::make_unique<Moment::Details>(std::move(details))};
}

void mark_as_recorded(Hosted& hosted) {
  TrackMarks& marks = hosted.marks;
  marks.kept_tick = hosted.world.tick();
  marks.revision = Internals::mark_revision(hosted.world);
  marks.life = Internals::life(hosted.world);
  marks.ahead = false;
  marks.until_kept = marks.keep_every;
}

void record_epoch(Hosted& hosted, Epoch::Cause cause, Moments& out) {
  Track& track = *hosted.track;
  out.push_back(
      detailed(track, Moment::Kind::epoch, {.exact = hosted.world.snapshot(), .epoch = {.cause = cause}}));
  track.game = hosted.world.game();
  if (track.inputs_noted > 0 || track.alarms_noted > 0) track.inputs_noted = stale;
  mark_as_recorded(hosted);
}

bool tick_and_record(Hosted& hosted, Moments& out) {
  record_outside_change(hosted, out);
  TrackMarks& marks = hosted.marks;
  const bool has_inputs = !hosted.inputs.empty();
  if (has_inputs && marks.ahead) keep(hosted, Moment::Kind::state, out);
  marks.took_inputs |= has_inputs;

  const std::uint64_t before = hosted.world.tick();
  const bool unsettled = hosted.tick();
  if (has_inputs && !hosted.taken.empty())
    record_tick(hosted, {.inputs = std::exchange(hosted.taken, {})}, out);
  if (unsettled && !hosted.failures.empty()) {
    record_failure(hosted, hosted.world.tick() != before, out);
  } else if (--marks.until_kept == 0 || has_inputs || unsettled) {  // The host may edit an unsettled world.
    keep(hosted, Moment::Kind::state, out);
  } else {
    record_events(hosted, out);
    marks.ahead = true;
    marks.revision = Internals::mark_revision(hosted.world);
  }
  return unsettled;
}

void record_state(Hosted& hosted, Moments& out) {
  record_outside_change(hosted, out);
  if (hosted.marks.ahead) keep(hosted, Moment::Kind::state, out);
}

Bytes waiting_of(const Hosted& hosted) {
  for (const Value& input : hosted.inputs) hosted.world.game().declare(input.type());
  return encode_waiting(hosted.inputs, hosted.alarms);
}

void record_waiting(Hosted& hosted, Moments& out) {
  Track& track = *hosted.track;
  // Between ticks inputs and alarms are only added, or an alarm becomes an input, so the counts tell.
  const bool may_be_others =
      std::exchange(hosted.marks.took_inputs, false) && !(hosted.inputs.empty() && hosted.alarms.empty());
  if (!may_be_others && track.inputs_noted == hosted.inputs.size() &&
      track.alarms_noted == hosted.alarms.size())
    return;
  out.push_back(detailed(track, Moment::Kind::waiting, {.waiting = waiting_of(hosted)}));
  track.inputs_noted = hosted.inputs.size();
  track.alarms_noted = hosted.alarms.size();
}

}  // namespace orrery::store
