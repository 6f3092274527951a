/// What a room's ticks and transfers have done to its seats.

#include <orrery/host/players.hpp>
#include <orrery/host/profiles.hpp>

#include "server/rooms/live_room.hpp"

namespace orrery::server {

using Phase = Seat::Phase;

void LiveRoom::ticked(const detail::Hosted& hosted) {
  timings_ = &hosted.timings;
  if (!hosted.failures.empty() && hosted.failures.back().outcome == Failure::Outcome::stopped) return;
  if (world_.game() != game_) read_kind();
  if (!seated_) return hand_out_events();
  // First, so that one who has just joined hears of this tick. One who has just gone does too.
  for (auto& [id, seat] : seats_) {
    if (seat.phase != Phase::arriving || seat.entity) continue;
    seat.entity = find_player(world_, id);
    if (seat.entity) seat.inbox.emplace(seat.entity);
  }
  hand_out_events();
  for (const detail::PlayerLeft& left : world_.events<detail::PlayerLeft>()) {
    const ByteView profile = std::as_bytes(std::span{left.profile});
    release(seats_.try_emplace(left.player, Seat{left.player}).first->second,
            Bytes{profile.begin(), profile.end()});
  }
  std::size_t present = local_seats_;
  for (auto& [id, seat] : seats_) {
    if (seat.phase != Phase::gone) follow(seat);
    present += seat.phase != Phase::gone;
  }
  if (present != world_.count(*seated_)) find_seats();
  if (has_profiles_) last_tick_ = seats_.empty() ? Snapshot{} : world_.light_snapshot();
}

void LiveRoom::follow(Seat& seat) {
  const auto* own = world_.try_get<PlayerSeat>(seat.entity);
  if (!own || own->id != seat.id) {
    const Entity entity = find_player(world_, seat.id);
    if (!entity) return end(seat);
    seat.entity = entity;
    own = &world_.get<PlayerSeat>(entity);
    seat.inbox.emplace(entity);
    if (seat.caller) seat.caller->stay->viewer.reset();
  }
  // The tick has taken all that waited, also an input that it dropped for making it fail.
  seat.received = std::max(seat.received, own->last_input);
  if (seat.progress.applied != seat.received) {
    seat.progress.applied = seat.received;
    const std::uint64_t mark = premises_.commons->mark();
    if (!seat.not_durable.empty() && seat.not_durable.back().mark == mark) seat.not_durable.pop_back();
    seat.not_durable.push_back({mark, seat.received});
  }
  seat.note_durable(*premises_.commons);
  if (seat.phase != Phase::arriving) return;
  seat.phase = Phase::seated;
  seat.mark = premises_.commons->mark();
}

void LiveRoom::end(Seat& seat) {
  const auto* last = last_tick_.alive(seat.entity) ? last_tick_.try_get<PlayerSeat>(seat.entity) : nullptr;
  release(seat,
          last && last->id == seat.id ? std::optional{profile_of(last_tick_, seat.entity)} : std::nullopt);
  if (Caller* caller = seat.caller; caller && seat.phase != Phase::leaving) {
    // Its last events may say why.
    if (caller->stay->viewer)
      premises_.send(*caller, feed_->update_for(*caller->stay->viewer, seat.progress));
    premises_.dismiss(*caller,
                      {Reason::removed, "the game's rules have taken this player out of '" + name_ + "'"});
    detach(*caller);
  }
  seat.progress.applied = seat.received;
  seat.phase = Phase::gone;
}

void LiveRoom::find_seats() {
  if (!seated_) return;
  local_seats_ = 0;
  std::as_const(world_).each([&](Entity entity, const PlayerSeat& own) {
    const auto known = seats_.find(own.id);
    if (!own.is_remote || known != seats_.end()) {
      local_seats_ += known == seats_.end() || known->second.entity != entity;
      return;
    }
    const auto* badge = world_.try_get<PlayerBadge>(entity);
    seats_.emplace(own.id, Seat{.id = own.id,
                                .entity = entity,
                                .inbox = Viewer{entity},
                                .away_since = Clock::now(),
                                .is_shown_away = badge && badge->is_away,
                                .mark = premises_.commons->mark(),
                                .received = own.last_input,
                                .progress = {own.last_input, 0},
                                .not_durable = {{premises_.commons->mark(), own.last_input}}});
  });
  if (has_profiles_ && !seats_.empty()) last_tick_ = world_.light_snapshot();
}

void LiveRoom::player_went(const std::string& id) {
  const auto found = seats_.find(id);
  if (found == seats_.end()) return;
  Seat& seat = found->second;
  if (Caller* caller = seat.caller) {
    if (!feed_) advance_feed();
    // One who is moved on joining needs the session to follow. Any other may have last events.
    caller->stay->viewer ? premises_.send(*caller, feed_->update_for(*caller->stay->viewer, seat.progress))
                         : welcome(*caller);
    premises_.displaced.push_back(caller->shared_from_this());
    detach(*caller);
  }
  seats_.erase(found);
}

}  // namespace orrery::server
