#include "host/missive.hpp"

#include <orrery/host/players.hpp>

#include "core/world/internals.hpp"
#include "host/keeper.hpp"
#include "host/onlooker.hpp"

namespace orrery::detail {
namespace {

/// With the same game and clock, and with no start hook run.
World empty_like(const World& world) {
  const StateRef nothing = StateRef::share(&Internals::state(Snapshot{}));
  World box = Internals::make_snapshot(world.game(), nothing, 0, {world.tick(), 0}, nullptr).fork();
  box.set_tick_rate(world.tick_rate());
  return box;
}

void tell_of_players(const Roster& roster, const Missive& parcel) {
  if (!roster.onlooker) return;
  const Message& way = parcel.message;
  const bool is_back = parcel.kind == Missive::Kind::returned;
  for (const std::string& player : parcel.players)
    roster.onlooker->player_moved(player, is_back ? way.to : way.from, is_back ? way.from : way.to);
}

}  // namespace

void send_parcel(Roster& roster, Hosted& sender, std::span<const Entity> roots, const std::string& to,
                 std::uint64_t request) {
  if (!sender.track) {
    throw Error{Code::unsupported, "'" + sender.name +
                                       "' is not kept, so it can move entities only to worlds "
                                       "of its own node. Keep it, or load '" +
                                       to + "' first"};
  }
  roster.keeper->before_edit(sender);
  World box = empty_like(sender.world);
  const std::vector<Handle> packed =
      transfer(std::vector<Handle>{roots.begin(), roots.end()}, sender.world, box);

  Missive parcel{Missive::Kind::parcel};
  parcel.message.from = sender.name;
  parcel.message.to = to;
  parcel.message.number = request;
  parcel.roots.assign(packed.begin(), packed.end());
  if (box.game().knows(type_of<PlayerSeat>()))
    box.each([&](const PlayerSeat& seat) { parcel.players.push_back(seat.id); });
  const Bytes bytes = box.light_snapshot().encode();
  const auto* start = reinterpret_cast<const std::uint8_t*>(bytes.data());
  parcel.entities.assign(start, start + bytes.size());
  roster.keeper->post(to, parcel);
  tell_of_players(roster, parcel);
}

void take_parcel(Roster& roster, Hosted& receiver, const Missive& parcel, World box) {
  const bool is_back = parcel.kind == Missive::Kind::returned;
  if (!is_back && receiver.state == WorldState::failed)
    throw Error{Code::unavailable, "it has failed. Resume or reset it first"};
  if (receiver.track) roster.keeper->before_edit(receiver);
  transfer(std::vector<Handle>{parcel.roots.begin(), parcel.roots.end()}, box, receiver.world, Transfer::move,
           is_back ? Budget{} : receiver.settings.budget);
  roster.wake(receiver);
  tell_of_players(roster, parcel);
}

}  // namespace orrery::detail
