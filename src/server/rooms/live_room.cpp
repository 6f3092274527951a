/// A room as a whole: its kind, its card, and being empty.

#include "server/rooms/live_room.hpp"

#include <algorithm>
#include <limits>

#include <orrery/host/players.hpp>
#include <orrery/host/profiles.hpp>
#include <orrery/host/rates.hpp>

namespace orrery::server {
namespace {

auto what_varies(const RoomCard& card) {
  return std::tie(card.listing.players, card.listing.is_locked, card.is_private, card.is_running,
                  card.is_loaded, card.spectators);
}

}  // namespace

LiveRoom::LiveRoom(Premises& premises, std::string name)
    : premises_(premises), name_(std::move(name)), world_(*premises.host.find(name_)), game_(world_.game()) {
  read_kind();
  find_seats();
  publish_card(true);
}

LiveRoom::~LiveRoom() {
  for (std::shared_ptr<Caller>& caller : callers_) {
    caller->stay.reset();
    premises_.displaced.push_back(std::move(caller));
  }
}

void LiveRoom::read_kind() {
  game_ = world_.game();
  const std::vector<RoomKind> kinds = room_kinds_of(game_);
  const RoomState* room = room_of(world_);
  const auto own = room ? std::ranges::find(kinds, room->kind, &RoomKind::name) : kinds.end();
  kind_ = own == kinds.end() ? kinds.front() : *own;
  // A room whose kind the game no longer has is not for this version to delete.
  if (own == kinds.end()) kind_.when_empty = room ? WhenEmpty::unload : WhenEmpty::keep;
  seated_ = detail::takes_players(game_) ? std::optional{game_.query<With<PlayerSeat>>()} : std::nullopt;
  if (!seated_) {
    kind_.capacity = 0;
    kind_.spectators = std::numeric_limits<std::uint32_t>::max();
  }
  inputs_ = input_types_of(game_);
  has_profiles_ = !profile_types_of(game_).empty();
  send_rate_ = rates_of(game_).send;
  published_.reset();
}

std::uint32_t LiveRoom::players() const {
  return static_cast<std::uint32_t>(seats_.size()) + static_cast<std::uint32_t>(holds_.use_count() - 1);
}

std::uint32_t LiveRoom::spectators() const {
  return static_cast<std::uint32_t>(std::ranges::count_if(
      callers_, [](const auto& caller) { return !caller->stay->seat && caller->is_open(); }));
}

std::size_t LiveRoom::waiting_bytes() const {
  std::size_t bytes = 0;
  for (const auto& caller : callers_) bytes += caller->peer->waiting_bytes();
  return bytes;
}

RoomCard LiveRoom::card() const {
  const RoomState* room = room_of(world_);
  const WorldState now = state();
  RoomCard card{{name_, kind_.name, players(), kind_.capacity, room && room->is_locked},
                (room && room->is_private) || premises_.host.settings(name_).muted,
                now == WorldState::running || now == WorldState::sleeping,
                true,
                spectators()};
  if (kind_.options.empty()) return card;
  const std::optional<Value> defaults = parameter_values(game_, {});
  if (const void* values = defaults ? world_.try_resource(defaults->type()) : nullptr)
    card.listing.options = options_in(defaults->type(), values, kind_.options);
  return card;
}

void LiveRoom::publish_card(bool is_loaded) {
  if (!premises_.store || !premises_.host.settings(name_).kept) return;
  RoomCard now = card();
  now.is_loaded = is_loaded;
  if (published_ && what_varies(*published_) == what_varies(now) &&
      has_options(now.listing, published_->listing.options))
    return;
  premises_.commons->set_card(name_, to_text(now));
  published_ = std::move(now);
}

bool LiveRoom::tend(Clock::time_point now) {
  if (world_.game() != game_) read_kind();
  if (!seats_.empty()) {
    const WorldState current = state();
    for (auto& [id, seat] : seats_) tend(seat, now, current);
  }
  const auto is_released = [](const auto& entry) { return entry.second.is_released; };
  const bool is_empty =
      callers_.empty() && holds_.use_count() == 1 && std::ranges::all_of(seats_, is_released);
  empty_since_ = is_empty ? std::optional{empty_since_.value_or(now)} : std::nullopt;
  const bool is_over = is_empty && kind_.when_empty != WhenEmpty::keep &&
                       now - *empty_since_ >= kind_.empty_for && state() != WorldState::paused;
  publish_card(!is_over);
  return is_over;
}

}  // namespace orrery::server
