/// Who sits in a room, and their inputs.

#include <algorithm>
#include <format>

#include <orrery/host/players.hpp>
#include <orrery/host/profiles.hpp>
#include <orrery/scene/hierarchy.hpp>

#include "net/messages.hpp"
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

}  // namespace orrery::server
