/// From a hello to a room's name, and from that to its node.

#include "server/door/door.hpp"

#include <algorithm>
#include <format>

#include "core/schema/binary.hpp"
#include "net/messages.hpp"
#include "server/door/requests.hpp"
#include "store/sql/connection.hpp"

namespace orrery::server {
namespace {

using namespace std::chrono_literals;
using Want = Join::Want;

/// Less than the silence after which a client gives up, and less again for a node that another waits for.
constexpr auto patience = 4s;
constexpr auto patience_for_nodes = 3s;
constexpr auto between_tries = 40ms;
constexpr std::size_t max_id_bytes = 256;
/// How old another node's load may be.
constexpr auto load_delay = 700ms;

}  // namespace

Door::Door(Premises& premises, Rooms& rooms, Listener& listener)
    : premises_(premises), rooms_(rooms), listener_(listener), identities_(premises.options) {
  listen_to_commons();
}

Door::~Door() { dismiss_all({Reason::stopping, "the server is stopping"}); }

void Door::listen_to_commons() {
  premises_.commons->on_release_asked([this](const std::string& id, const std::string& name) {
    LiveRoom* room = rooms_.find(name);
    if (room && !claiming_->contains(id))
      room->remove(id, {Reason::replaced, "this player has joined another room"});
  });
}

void Door::greet(const std::shared_ptr<Peer>& peer, ByteView hello) {
  const auto kept = std::make_shared<Caller>(peer, protocol::Hello{});
  Caller& caller = *kept;
  try {
    caller.hello = protocol::decode_hello(hello);
  } catch (const Error& error) {
    return premises_.dismiss(
        caller, {Reason::bad_message, std::format("the first message must be a hello: {}", error.what())});
  }
  if (caller.hello.version != protocol::version) {
    return premises_.dismiss(
        caller,
        {Reason::wrong_version,
         std::format("the server speaks version {} of the protocol, and the client {}. Update the older one",
                     protocol::version, caller.hello.version)});
  }
  const Join& join = caller.hello.join;
  try {
    if (join.want != Want::list && join.want != Want::resume)
      caller.identity = identities_.identify(join.token);
  } catch (const Error& error) {
    return premises_.dismiss(caller, {Reason::unauthorised, error.what()});
  }
  callers_.insert(kept);
  peer->listen({[this, &caller](ByteView message) { take(caller, message); },
                [this, &caller] {
                  if (caller.stay) rooms_.touch(*caller.stay->room);
                  premises_.dismiss(caller, {});
                }});
  set_out(caller);
}

void Door::take(Caller& caller, ByteView message) try {
  // A client's own bursts are of one window, and the network may bunch them.
  const ServerLimits& limits = premises_.options.limits;
  if (!caller.allowance.take(Clock::now(), limits.input_rate,
                             2.0 * limits.input_window + limits.input_rate)) {
    return premises_.dismiss(
        caller,
        {Reason::too_fast, std::format("this client sends more than {} inputs a second", limits.input_rate)});
  }
  const protocol::Message kind = protocol::kind_of(message);
  if (kind != protocol::Message::input && kind != protocol::Message::leave)
    throw Error{Code::bad_data, "after its hello, a client sends only inputs and a leave"};
  if (caller.stay) return caller.stay->room->take(caller, message);
  if (!caller.relayed || caller.way) return;
  if (caller.relayed->node->waiting_bytes() > limits.queued_bytes)
    return premises_.dismiss(caller, {Reason::unavailable, "the room's node does not answer"});
  caller.relayed->node->send(message);
} catch (const Error& error) {
  premises_.dismiss(caller, {Reason::bad_message, error.what()});
}

void Door::attempt(Caller& caller, FunctionRef<void()> step) try {
  if (caller.way && caller.is_open()) step();
} catch (const Error& error) {
  // What a store says of itself is not for clients.
  const bool is_stores = error.code() == Code::unavailable || error.code() == Code::io;
  premises_.dismiss(caller, is_stores ? Goodbye{Reason::unavailable, "the store cannot be reached. Try again"}
                                      : Goodbye{Reason::refused, error.what()});
}

void Door::set_out(Caller& caller) {
  caller.way = Caller::Way{Clock::now() + (caller.hello.is_passed_on ? patience_for_nodes : patience)};
  attempt(caller, [&] {
    require_plain_names(caller.hello.join);
    lead(caller);
  });
}

void Door::lead(Caller& caller) {
  const Join& join = caller.hello.join;
  if (join.want == Want::list) {
    premises_.send(caller, protocol::encode(list_rooms(rooms_, premises_.game, join)));
    return caller.peer->close();
  }
  if (join.want == Want::resume) return lead_to_session(caller);
  if (join.want == Want::named) return lead_to(caller, join.room);
  caller.way->hold.reset();
  const auto chosen = join.want == Want::any ? choose_room(rooms_, premises_.game, caller) : std::nullopt;
  chosen ? lead_to(caller, *chosen) : lead_to_new_room(caller);
}

void Door::try_again(Caller& caller, std::string trouble) {
  caller.way->trouble = std::move(trouble);
  retries_.emplace_back(Clock::now() + between_tries, caller.shared_from_this());
}

void Door::turn_away(Caller& caller, const std::string& room, const Goodbye& goodbye) {
  if (caller.hello.join.want != Want::any || !caller.way->refused_by.insert(room).second)
    return premises_.dismiss(caller, goodbye);
  lead(caller);
}

void Door::lead_to_session(Caller& caller) {
  caller.session = caller.hello.join.token;
  const Goodbye expired{Reason::expired, "the session has ended, or is not of this server. Join again"};
  const std::string id = player_of_session(caller.session);
  if (id.empty() || id.size() > max_id_bytes || store::as_sql_text(id) != id)
    return premises_.dismiss(caller, expired);
  premises_.commons->find_player(
      id, later(caller, [this, expired](Caller& self, const store::PlayerRecord& record) {
        if (record.room.empty() || !same_secret(record.session, digest_of(self.session)))
          return premises_.dismiss(self, expired);
        lead_to(self, record.room);
      }));
}

bool Door::has_room_for_more(Caller& caller) {
  const std::size_t limit = premises_.options.limits.rooms;
  if (rooms_.live().size() < limit) return true;
  premises_.dismiss(
      caller, {Reason::full,
               std::format("the server has its limit of {} rooms. Join one of them, or try later", limit)});
  return false;
}

void Door::lead_to(Caller& caller, const std::string& room) {
  if (LiveRoom* here = rooms_.find(room)) return enter(caller, *here);
  premises_.commons->locate(
      room, later(caller, [this, room](Caller& self, const store::Place& place) {
        if (place.where == store::Place::Where::elsewhere) return relay(self, place.node, room);
        if (place.where == store::Place::Where::nowhere && !rooms_.find(room)) {
          return turn_away(self, room,
                           self.hello.join.want == Want::resume
                               ? Goodbye{Reason::removed, "the room '" + room + "' is gone"}
                               : Goodbye{Reason::unknown_room, "there is no room named '" + room +
                                                                   "'. Check the name, or make one"});
        }
        if (!rooms_.find(room) && self.hello.join.want != Want::resume && !has_room_for_more(self)) return;
        try {
          premises_.host.load(room);
        } catch (const Error& error) {
          // The message names the store, which is not for clients.
          premises_.log.write(Level::error, "room_not_loaded", {{"room", room}, {"text", error.what()}});
          const bool may_pass = error.code() == Code::unavailable || error.code() == Code::io;
          return turn_away(self, room,
                           {may_pass ? Reason::unavailable : Reason::room_failed,
                            "the room '" + room + "' cannot be loaded. The server's log says why"});
        }
        LiveRoom* loaded = rooms_.find(room);
        loaded ? enter(self, *loaded) : try_again(self, "the room '" + room + "' is changing nodes");
      }));
}

const store::Node* Door::least_loaded(bool counts_recent) {
  const Clock::time_point now = Clock::now();
  std::erase_if(recent_rooms_, [&](auto& entry) {
    while (!entry.second.empty() && now - entry.second.front() > load_delay) entry.second.pop_front();
    return entry.second.empty();
  });
  const store::Node* best = nullptr;
  std::pair<std::uint64_t, store::NodeId> best_rank;
  for (const store::Node& node : premises_.commons->nodes()) {
    const auto recent = counts_recent ? recent_rooms_.find(node.id) : recent_rooms_.end();
    // A new room and its first player.
    const std::pair rank{node.load + (recent == recent_rooms_.end() ? 0 : 2 * recent->second.size()),
                         node.id};
    if (node.contact.empty() || (best && best_rank < rank)) continue;
    best = &node;
    best_rank = rank;
  }
  if (best && counts_recent) recent_rooms_[best->id].push_back(now);
  return best;
}

void Door::lead_to_new_room(Caller& caller) {
  const Join& join = caller.hello.join;
  const RoomKind kind = room_kind_of(premises_.game, join.kind);
  checked_options(premises_.game, &kind, join.options);
  if (!kind.made_by_clients || (join.want == Want::any && join.spectates)) {
    return premises_.dismiss(
        caller, join.want == Want::any
                    ? Goodbye{Reason::full, "no room of the kind '" + kind.name + "' has space. Try later"}
                    : Goodbye{Reason::refused, "only the game makes rooms of the kind '" + kind.name + "'"});
  }
  if (caller.hello.is_passed_on && !caller.hello.may_make_room)
    return premises_.dismiss(caller, {Reason::elsewhere, "this node has no such room"});
  // Those who take any room go by what all nodes see alike, so that two who come together meet. A node that
  // has just failed to answer is not tried again.
  const store::Node* node = caller.hello.is_passed_on || !caller.way->trouble.empty()
                                ? nullptr
                                : least_loaded(join.want != Want::any);
  if (node && node->id != premises_.commons->self()) return relay(caller, node->id, {});

  const bool is_named = join.want == Want::new_room && !join.room.empty();
  const std::string name = is_named ? join.room : kind.name + "-" + random_text(join.is_private ? 12 : 3);
  premises_.commons->reserve(
      name, later(caller, [=, this](Caller& self, bool is_free) {
        // Another caller may have made one meanwhile.
        const auto chosen =
            self.hello.join.want == Want::any ? choose_room(rooms_, premises_.game, self) : std::nullopt;
        if (chosen) return lead_to(self, *chosen);
        if (is_free && !rooms_.find(name)) return make_room(self, kind, name);
        if (!is_named) return lead(self);
        premises_.dismiss(self, {Reason::refused, "there is a room named '" + name +
                                                      "' already. Join it, or choose another name"});
      }));
}

void Door::make_room(Caller& caller, const RoomKind& kind, const std::string& name) {
  if (!has_room_for_more(caller)) return;
  const Join& join = caller.hello.join;
  WorldOptions options{
      .seed = hash_text(random_text(8)), .name = name, .parameters = premises_.options.parameters};
  options.parameters.insert(options.parameters.end(), join.options.begin(), join.options.end());
  const bool is_private = join.is_private && join.want == Want::new_room;
  try {
    premises_.host.add(name, orrery::make_room(premises_.game, {kind.name, is_private}, std::move(options)),
                       premises_.options.settings);
  } catch (const std::exception& error) {
    premises_.log.write(Level::error, "room_not_made", {{"room", name}, {"text", error.what()}});
    return premises_.dismiss(caller,
                             {Reason::room_failed, "the room could not start. The server's log says why"});
  }
  premises_.log.write(Level::info, "room_made",
                      {{"room", name}, {"kind", kind.name}, {"address", caller.peer->address()}});
  // Another try must not make another room.
  caller.hello.join.want = Want::named;
  caller.hello.join.room = name;
  enter(caller, *rooms_.find(name));
}

void Door::poll(Clock::time_point now) {
  for (const std::shared_ptr<Caller>& caller : std::exchange(premises_.displaced, {})) set_out(*caller);
  while (!retries_.empty() && retries_.front().first <= now) {
    const std::shared_ptr<Caller> caller = std::move(retries_.front().second);
    retries_.pop_front();
    attempt(*caller, [&] { lead(*caller); });
  }
}

Clock::time_point Door::next_try() const {
  return retries_.empty() ? Clock::time_point::max() : retries_.front().first;
}

void Door::tend(Clock::time_point now) {
  std::erase_if(callers_, [&](const std::shared_ptr<Caller>& caller) {
    if (caller->way && now >= caller->way->deadline) {
      const std::string& trouble = caller->way->trouble;
      premises_.dismiss(
          *caller, {Reason::unavailable,
                    (trouble.empty() ? "the room or its store does not answer" : trouble) + ". Try again"});
    }
    return !caller->is_open();
  });
}

void Door::dismiss_all(const Goodbye& goodbye) {
  for (const std::shared_ptr<Caller>& caller : std::exchange(callers_, {})) {
    premises_.dismiss(*caller, goodbye);
    if (caller->stay) caller->stay->room->dismiss_all(goodbye);
  }
  retries_.clear();
  premises_.displaced.clear();
}

std::size_t Door::relayed() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(callers_, [](const auto& caller) { return caller->relayed.has_value(); }));
}

}  // namespace orrery::server
