/// What a room's clients are sent.

#include <algorithm>
#include <cmath>

#include "net/messages.hpp"
#include "server/rooms/live_room.hpp"

namespace orrery::server {
namespace {

using namespace std::chrono_literals;

/// The protocol promises one a second.
constexpr auto heartbeat = 800ms;

}  // namespace

bool LiveRoom::has_inboxes() const {
  return std::ranges::any_of(seats_, [](const auto& entry) { return entry.second.inbox.has_value(); });
}

void LiveRoom::hand_out_events() {
  if (!feed_ && has_inboxes()) advance_feed();
  if (!feed_ || feed_->snapshot().game() != world_.game()) return;
  thread_local std::vector<Viewer*> viewers;
  viewers.clear();
  for (const auto& caller : callers_) {
    if (caller->stay->viewer) viewers.push_back(&*caller->stay->viewer);
  }
  for (auto& [id, seat] : seats_) {
    if (seat.inbox) viewers.push_back(&*seat.inbox);
  }
  feed_->hand_out_events(world_, viewers);
}

bool LiveRoom::is_update_due() const {
  const std::uint64_t sent = feed_->snapshot().tick();
  if (world_.tick() == sent) return false;
  if (!send_rate_ || *send_rate_ >= world_.tick_rate()) return true;
  const auto period_of = [&](std::uint64_t tick) {
    return std::floor(static_cast<double>(tick) * *send_rate_ / world_.tick_rate());
  };
  // A world at rest has no next tick to wait for.
  return period_of(world_.tick()) != period_of(sent) || state() != WorldState::running;
}

void LiveRoom::advance_feed() {
  has_news_ = true;
  if (feed_ && feed_->snapshot().game() == world_.game() && feed_->schema().tick_rate == world_.tick_rate())
    return feed_->advance(world_.light_snapshot());
  for (const auto& caller : callers_) caller->stay->viewer.reset();
  // Events name their types by a feed's own numbers.
  for (auto& [id, seat] : seats_) {
    if (seat.inbox) seat.inbox.emplace(seat.entity);
  }
  feed_.emplace(world_.light_snapshot());
}

void LiveRoom::prepare() noexcept try {
  if (callers_.empty() || (has_news_ && feed_->snapshot().tick() == world_.tick())) return;
  const auto is_unseen = [&](const auto& caller) {
    const Seat* seat = caller->stay->seat;
    return !caller->stay->viewer && seat && seat->entity && !feed_->snapshot().alive(seat->entity);
  };
  if (!feed_ || feed_->snapshot().game() != world_.game() || is_update_due() ||
      std::ranges::any_of(callers_, is_unseen))
    advance_feed();
} catch (...) {
  trouble_ = std::current_exception();
}

bool LiveRoom::is_ready_for_welcome(const Caller& caller) const {
  const Seat* seat = caller.stay->seat;
  return !seat || (seat->phase == Seat::Phase::seated && premises_.commons->is_durable(seat->mark));
}

void LiveRoom::welcome(Caller& caller) {
  Seating seating{name_, kind_.name};
  if (Seat* seat = caller.stay->seat) {
    const ServerLimits& limits = premises_.options.limits;
    seating = {name_,
               kind_.name,
               seat->id,
               caller.session,
               caller.identity ? std::exchange(caller.identity->guest_key, {}) : "",
               seat->entity,
               seat->progress.applied,
               limits.input_window,
               limits.input_rate};
    seat->is_new = false;
  }
  caller.settle(seating);
  std::optional<Viewer> inbox =
      caller.stay->seat ? std::exchange(caller.stay->seat->inbox, std::nullopt) : std::nullopt;
  caller.stay->viewer = inbox ? *std::move(inbox) : Viewer{seating.entity};
  premises_.send(caller, encode(protocol::Welcome{std::move(seating), feed_->schema()}));
}

void LiveRoom::update(Caller& caller, Clock::time_point now, bool has_news) {
  Caller::Stay& stay = *caller.stay;
  const std::size_t limit = premises_.options.limits.queued_bytes;
  if (stay.viewer->waiting_event_bytes() > limit)
    return premises_.dismiss(caller, {Reason::too_slow, "this client has not read its events in time"});
  const std::size_t waiting = caller.peer->waiting_bytes();
  if (stay.is_behind ? waiting > 0 : has_news && waiting > limit + stay.baseline_bytes) {
    stay.is_behind = true;
    return;
  }
  InputProgress progress = stay.seat ? stay.seat->progress : InputProgress{};
  // Between two updates of a running world, the state that a client has is from before the later inputs.
  if (!has_news && world_.tick() != feed_->snapshot().tick()) progress = stay.told;
  if (!has_news && !stay.is_behind && now < stay.told_at + heartbeat &&
      (progress == stay.told || state() == WorldState::running))
    return;
  premises_.totals.catch_ups += std::exchange(stay.is_behind, false);
  const ByteView message = feed_->update_for(*stay.viewer, progress);
  if (protocol::kind_of(message) == protocol::Message::baseline) stay.baseline_bytes = message.size();
  premises_.send(caller, message);
  stay.told = progress;
  stay.told_at = now;
}

/// With little else in the loop, their cache misses overlap.
void LiveRoom::bring_connections_into_cache() const {
  for (const auto& caller : callers_) caller->peer->waiting_bytes();
}

bool LiveRoom::send_all(Clock::time_point now) {
  // A newcomer's baseline must hold all the inputs that its welcome counts.
  const auto is_newcomer = [&](const auto& caller) {
    return !caller->stay->viewer && is_ready_for_welcome(*caller);
  };
  if (!has_news_ && world_.tick() != feed_->snapshot().tick() && std::ranges::any_of(callers_, is_newcomer))
    advance_feed();
  const bool has_news = std::exchange(has_news_, false);
  if (has_news) bring_connections_into_cache();
  bool any_waits = false;
  for (const auto& caller : callers_) {
    Seat* seat = caller->stay->seat;
    if (seat && seat->is_released) {
      any_waits = true;
      if (premises_.commons->is_durable(seat->mark)) {
        if (seat->phase == Seat::Phase::gone && caller->stay->viewer) {
          premises_.send(*caller, feed_->update_for(*caller->stay->viewer,
                                                    {seat->progress.applied, seat->progress.applied}));
        }
        premises_.dismiss(*caller, {Reason::left, "the player has left"});
        continue;
      }
    }
    const bool is_new = is_newcomer(caller);
    if (is_new) welcome(*caller);
    if (!caller->stay->viewer) {
      any_waits = true;
      continue;
    }
    if (seat) seat->note_durable(*premises_.commons);
    update(*caller, now, has_news || is_new);
    any_waits |= seat && !seat->not_durable.empty() && state() != WorldState::running;
  }
  return any_waits;
}

bool LiveRoom::flush(Clock::time_point now) try {
  sweep(now);
  if (callers_.empty()) {
    if (!has_inboxes()) feed_.reset();
    has_news_ = false;
    return false;
  }
  prepare();
  if (trouble_) std::rethrow_exception(std::exchange(trouble_, nullptr));
  const bool any_waits = send_all(now);
  if (const std::string fault = feed_->take_fault(); !fault.empty() && !std::exchange(has_told_fault_, true))
    premises_.log.write(Level::error, "view_rule_failed", {{"room", name_}, {"text", fault}});
  if (const Failure* failure = premises_.host.failure(name_))
    dismiss_all({Reason::room_failed, to_string(*failure)});
  return any_waits;
} catch (const Error& error) {
  dismiss_all({Reason::room_failed, "the room '" + name_ + "' cannot be sent: " + error.what()});
  feed_.reset();
  has_news_ = false;
  return false;
}

}  // namespace orrery::server
