/// Who sits in a room, and their inputs.

#include <algorithm>
#include <format>

#include <orrery/host/players.hpp>
#include <orrery/host/profiles.hpp>
#include <orrery/scene/hierarchy.hpp>

#include "server/rooms/live_room.hpp"

namespace orrery::server {
namespace {

using namespace std::chrono_literals;
using detail::PlayerCommand;
using Phase = Seat::Phase;

/// A client that follows its player from another room or node takes less, and the rules need not hear of it.
constexpr auto unnoticed_absence = 500ms;
/// Inputs of the server's own that may wait for each seat.
constexpr std::size_t commands_a_seat = 8;

std::vector<std::uint8_t> as_body(ByteView bytes) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(bytes.data());
  return {first, first + bytes.size()};
}

}  // namespace

const Seat* LiveRoom::seat(const std::string& id) const {
  const auto found = seats_.find(id);
  return found == seats_.end() ? nullptr : &found->second;
}

bool LiveRoom::queue(const PlayerCommand& command) {
  Host& host = premises_.host;
  if (host.input(name_, command)) return true;
  // Each player's window bounds what waits, so the world's own bound must not be what stops them.
  const std::size_t needed = premises_.options.settings.max_waiting +
                             seats_.size() * (premises_.options.limits.input_window + commands_a_seat);
  host.configure(
      name_, [&](WorldSettings& settings) { settings.max_waiting = std::max(settings.max_waiting, needed); });
  return host.input(name_, command);
}

void LiveRoom::attach(Caller& caller, Seat* seat) {
  if (seat && seat->caller) {
    premises_.dismiss(*seat->caller,
                      {Reason::replaced, "this player has connected again, from somewhere else"});
    detach(*seat->caller);
  }
  if (seat) seat->caller = &caller;
  caller.stay = Caller::Stay{this, seat};
  caller.way->hold.reset();
  callers_.push_back(caller.shared_from_this());
}

void LiveRoom::detach(Caller& caller) {
  if (Seat* seat = caller.stay->seat) {
    seat->caller = nullptr;
    seat->away_since = Clock::now();
  }
  caller.stay.reset();
  std::erase(callers_, caller.shared_from_this());
}

void LiveRoom::admit(Caller& caller, const std::string& player_name, ByteView profile) {
  const std::string& id = caller.identity->id;
  const auto [entry, is_new] = seats_.try_emplace(id, Seat{.id = id, .is_new = true});
  Seat& seat = entry->second;
  if (!queue({.kind = PlayerCommand::Kind::connect,
              .player = id,
              .name = player_name,
              .body = as_body(profile)})) {
    if (is_new) {
      release(seat, std::nullopt);
      seats_.erase(entry);
    }
    return premises_.dismiss(caller, {Reason::unavailable, "too much waits for the room '" + name_ + "'"});
  }
  // Also for one who takes over a seat: only after a tick is it known which inputs the last client got in.
  seat.phase = Phase::arriving;
  seat.is_shown_away = false;
  attach(caller, &seat);
  premises_.log.write(
      Level::info, "player_joined",
      {{"room", name_}, {"player", id}, {"name", player_name}, {"address", caller.peer->address()}});
}

void LiveRoom::resume(Caller& caller, const std::string& id) {
  Seat& seat = seats_.at(id);
  if (seat.is_shown_away && queue({.kind = PlayerCommand::Kind::connect, .player = id}))
    seat.is_shown_away = false;
  attach(caller, &seat);
  premises_.log.write(Level::info, "player_resumed",
                      {{"room", name_}, {"player", id}, {"address", caller.peer->address()}});
}

void LiveRoom::admit_spectator(Caller& caller) { attach(caller, nullptr); }

void LiveRoom::dismiss_all(const Goodbye& goodbye) {
  while (!callers_.empty()) {
    const std::shared_ptr<Caller> caller = callers_.back();
    premises_.dismiss(*caller, goodbye);
    detach(*caller);
  }
}

void LiveRoom::sweep(Clock::time_point now) {
  for (std::size_t at = callers_.size(); at-- > 0;) {
    if (callers_[at]->is_open()) continue;
    Seat* seat = callers_[at]->stay->seat;
    detach(*callers_[at]);
    if (seat) seat->away_since = now - unnoticed_absence;
  }
  std::erase_if(seats_,
                [](const auto& entry) { return entry.second.phase == Phase::gone && !entry.second.caller; });
}

void LiveRoom::take(Caller& caller, ByteView message) {
  Seat* seat = caller.stay->seat;
  if (protocol::kind_of(message) == protocol::Message::leave) {
    const std::uint64_t last_input = protocol::decode_leave(message);
    if (!seat) return premises_.dismiss(caller, {Reason::left, "the spectator has left"});
    if (seat->phase == Phase::seated && last_input <= seat->received) begin_leaving(*seat);
    return;
  }
  const protocol::Input input = protocol::decode_input(message);
  if (!seat) throw Error{Code::bad_data, "a spectator sends no inputs"};
  // What was under way when it was moved comes again after the welcome.
  if (caller.stay->viewer && seat->phase == Phase::seated && input.number == seat->received + 1)
    take_input(caller, *seat, input);
}

void LiveRoom::take_input(Caller& caller, Seat& seat, const protocol::Input& input) {
  const std::uint32_t window = premises_.options.limits.input_window;
  if (input.number > seat.progress.applied + window) {
    return premises_.dismiss(
        caller,
        {Reason::too_fast, std::format("more than {} inputs of this player wait to be applied", window)});
  }
  const auto type = std::ranges::find(inputs_, input.type, &Type::name);
  const bool is_known = type != inputs_.end();
  const bool fits = is_known && input.shape == protocol::shape_tag(**type);
  // The refusal repeats the name, and must be UTF-8.
  const auto is_plain = [](char letter) { return letter >= ' ' && letter <= '~'; };
  if (!is_known && !std::ranges::all_of(input.type, is_plain))
    throw Error{Code::bad_data, "an input has no readable name"};
  if (!queue({PlayerCommand::Kind::send,
              seat.id,
              {},
              input.number,
              std::string{input.type},
              fits ? (*type)->shape : 0,
              as_body(fits ? input.value : ByteView{}),
              input.seen_tick})) {
    return premises_.dismiss(caller, {Reason::unavailable, "too much waits for the room '" + name_ + "'"});
  }
  seat.received = input.number;
  ++premises_.totals.inputs;
}

void LiveRoom::remove(const std::string& id, const Goodbye& goodbye) {
  const auto found = seats_.find(id);
  if (found == seats_.end()) return premises_.commons->release_player(id, name_, std::nullopt);
  Seat& seat = found->second;
  if (seat.phase >= Phase::leaving) return;
  if (Caller* caller = seat.caller) {
    premises_.dismiss(*caller, goodbye);
    detach(*caller);
  }
  begin_leaving(seat);
}

void LiveRoom::begin_leaving(Seat& seat) {
  seat.phase = Phase::leaving;
  tend(seat, Clock::now(), state());
}

void LiveRoom::release(Seat& seat, std::optional<Bytes> profile) {
  if (std::exchange(seat.is_released, true)) return;
  premises_.commons->release_player(seat.id, name_, has_profiles_ ? std::move(profile) : std::nullopt);
  seat.mark = premises_.commons->mark();
  premises_.log.write(Level::info, "player_left", {{"room", name_}, {"player", seat.id}});
}

void LiveRoom::release_all() {
  for (auto& [id, seat] : seats_) {
    const Entity entity = find_player(world_, id);
    release(seat, entity ? std::optional{profile_of(world_, entity)} : std::nullopt);
  }
}

void LiveRoom::tend(Seat& seat, Clock::time_point now, WorldState state) {
  const bool is_stopped = state == WorldState::paused || state == WorldState::failed;
  if (seat.phase <= Phase::seated && !seat.caller) {
    if (now - seat.away_since >= unnoticed_absence) seat.inbox.reset();
    if (state == WorldState::paused) seat.away_since = now;
    if (seat.is_new || now - seat.away_since >= kind_.grace + unnoticed_absence) {
      seat.phase = Phase::leaving;
    } else if (!seat.is_shown_away && !is_stopped && now - seat.away_since >= unnoticed_absence) {
      seat.is_shown_away = queue({.kind = PlayerCommand::Kind::drop, .player = seat.id});
    }
  }
  if (seat.phase != Phase::leaving) return;
  if (!seat.is_leave_queued)
    seat.is_leave_queued = queue({.kind = PlayerCommand::Kind::leave, .player = seat.id});
  if (seat.is_leave_queued && is_stopped) release_early(seat, state);
}

/// A room that does not tick must not keep its players from all others, nor spend what it has given back.
void LiveRoom::release_early(Seat& seat, WorldState state) {
  const bool has_failed = state == WorldState::failed;
  if (!has_failed && (seat.is_released || seat.received > seat.progress.applied)) return;
  const Entity entity = find_player(world_, seat.id);
  release(seat, entity ? std::optional{profile_of(world_, entity)} : std::nullopt);
  if (!has_failed) return;
  if (entity) {
    const std::vector<Entity> leaving = with_descendants(world_, {&entity, 1});
    orrery::detach(world_, entity, Keep::transform);
    world_.despawn_many(leaving);
  }
  seat.phase = Phase::gone;
}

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
