/// From a room on this node to a place in it.

#include <format>

#include <orrery/host/profiles.hpp>

#include "server/door/door.hpp"
#include "server/door/requests.hpp"

namespace orrery::server {
namespace {

/// A player whom a node that has stopped sent on the way arrives within this many tries.
constexpr int most_misses = 40;
constexpr std::size_t session_secret_bytes = 16;

std::string name_of(const Caller& caller) {
  const Identity& identity = *caller.identity;
  if (!identity.name.empty() && is_plain_name(identity.name)) return identity.name;
  const std::string& typed = caller.hello.join.name;
  return typed.empty() ? "Player " + digest_of(identity.id).substr(0, 4) : typed;
}

}  // namespace

void Door::enter(Caller& caller, LiveRoom& room) {
  const Join& join = caller.hello.join;
  if (const Failure* failure = premises_.host.failure(room.name()))
    return turn_away(caller, room.name(), {Reason::room_failed, to_string(*failure)});
  rooms_.touch(room);
  if (join.want == Join::Want::resume) return enter_again(caller, room);
  if (join.spectates || room.kind().capacity == 0) return enter_as_spectator(caller, room);

  caller.way->hold.reset();
  const std::string& id = caller.identity->id;
  const Seat* seat = room.seat(id);
  const std::string quoted = "the room '" + room.name() + "'";
  if (room.state() == WorldState::paused)
    return turn_away(caller, room.name(), {Reason::full, quoted + " is paused. Try later"});
  if (!seat && room.card().listing.is_locked)
    return turn_away(caller, room.name(), {Reason::full, quoted + " is locked. Join another"});
  if (!seat && room.players() >= room.kind().capacity) {
    return turn_away(
        caller, room.name(),
        {Reason::full, std::format("{} has its {} players. Join another", quoted, room.kind().capacity)});
  }
  if (!seat) caller.way->hold = room.hold();
  if (claiming_->contains(id) || (seat && seat->phase > Seat::Phase::seated))
    return try_again(caller, "this player is still joining or leaving");
  claim(caller, room);
}

void Door::enter_as_spectator(Caller& caller, LiveRoom& room) {
  if (room.spectators() < room.kind().spectators) return room.admit_spectator(caller);
  turn_away(caller, room.name(),
            {Reason::full, std::format("the room '{}' takes {} spectators, and has them", room.name(),
                                       room.kind().spectators)});
}

void Door::enter_again(Caller& caller, LiveRoom& room) {
  const std::string id = player_of_session(caller.session);
  const Seat* seat = room.seat(id);
  if (seat && seat->phase == Seat::Phase::seated && !claiming_->contains(id)) return room.resume(caller, id);
  const bool may_arrive = premises_.commons->nodes().size() > 1 || ++caller.way->misses < most_misses;
  if (seat ? seat->phase <= Seat::Phase::seated : may_arrive)
    return try_again(caller, "the player has not yet arrived in '" + room.name() + "'");
  premises_.dismiss(caller, {Reason::expired, "the session has ended. Join again"});
}

void Door::claim(Caller& caller, LiveRoom& room) {
  const std::string id = caller.identity->id;
  caller.session = random_text(session_secret_bytes) + "." + id;
  claiming_->insert(id);
  premises_.commons->claim_player(id, room.name(), digest_of(caller.session),
                                  [this, name = room.name(), life = std::weak_ptr{claiming_},
                                   waiting = caller.weak_from_this()](const store::PlayerRecord& record) {
                                    if (!life.expired()) end_claim(waiting.lock().get(), name, record);
                                  });
}

void Door::end_claim(Caller* caller, const std::string& name, const store::PlayerRecord& record) {
  claiming_->erase(record.id);
  if (caller) attempt(*caller, [&] { take_seat(*caller, name, record); });
  const LiveRoom* room = rooms_.find(name);
  if (record.room != name || !room) return;
  // A claim that seated nobody is undone.
  const Seat* seat = room->seat(record.id);
  if (!seat) return premises_.commons->release_player(record.id, name, std::nullopt);
  if (seat->caller && seat->caller != caller && !seat->is_released)
    premises_.commons->claim_player(record.id, name, digest_of(seat->caller->session),
                                    [](const store::PlayerRecord&) {});
}

void Door::take_seat(Caller& caller, const std::string& name, const store::PlayerRecord& record) {
  LiveRoom* room = rooms_.find(name);
  const Seat* seat = room ? room->seat(record.id) : nullptr;
  if (record.room != name) {
    if (!record.room.empty()) premises_.commons->ask_to_release(record.id, record.room);
    return try_again(caller, "another room still holds this player");
  }
  // Without a hold it had a seat, which has since ended with a newer profile than this record's.
  if (!room || (seat ? seat->phase > Seat::Phase::seated : !caller.way->hold))
    return try_again(caller, "the room has changed meanwhile");
  Bytes profile;
  try {
    if (!seat) profile = migrate_profile(room->world().game(), record.profile, premises_.options.loss);
  } catch (const Error& error) {
    throw Error{error.code(), std::format("this player's profile does not fit the game: {}", error.what())};
  }
  room->admit(caller, name_of(caller), profile);
  rooms_.touch(*room);
}

}  // namespace orrery::server
