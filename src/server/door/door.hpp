#pragma once

#include <unordered_set>

#include "net/messages.hpp"
#include "server/rooms/rooms.hpp"

namespace orrery::server {

/// Leads each caller to its room: on this node (door.cpp and entering.cpp), or through a relay (relay.cpp).
/// Each step that waits for the store or for another node ends in a goodbye, in a room, or in another try.
class Door {
 public:
  Door(Premises& premises, Rooms& rooms, Listener& listener);
  ~Door();
  Door(const Door&) = delete;
  Door& operator=(const Door&) = delete;

  void greet(const std::shared_ptr<Peer>& peer, ByteView hello);
  /// For when the server's commons have changed.
  void listen_to_commons();
  /// Leads the displaced again, and those whose next try is due.
  void poll(Clock::time_point now);
  Clock::time_point next_try() const;
  /// Turns away those who have waited too long, and forgets those who have gone.
  void tend(Clock::time_point now);
  void dismiss_all(const Goodbye& goodbye);
  std::size_t relayed() const;

 private:
  /// A step to take later, unless the caller has gone. An `Error` from it refuses the caller.
  template <class Step>
  auto later(Caller& caller, Step step) {
    return [this, waiting = caller.weak_from_this(), step = std::move(step)](const auto&... results) {
      if (const std::shared_ptr<Caller> kept = waiting.lock())
        attempt(*kept, [&] { step(*kept, results...); });
    };
  }
  void attempt(Caller& caller, FunctionRef<void()> step);
  void take(Caller& caller, ByteView message);

  void set_out(Caller& caller);
  void lead(Caller& caller);
  void try_again(Caller& caller, std::string trouble);
  /// One who takes any room goes on to the next.
  void turn_away(Caller& caller, const std::string& room, const Goodbye& goodbye);
  void lead_to_session(Caller& caller);
  void lead_to(Caller& caller, const std::string& room);
  void lead_to_new_room(Caller& caller);
  void make_room(Caller& caller, const RoomKind& kind, const std::string& name);
  const store::Node* least_loaded(bool counts_recent);
  bool has_room_for_more(Caller& caller);

  void enter(Caller& caller, LiveRoom& room);
  void enter_as_spectator(Caller& caller, LiveRoom& room);
  void enter_again(Caller& caller, LiveRoom& room);
  void claim(Caller& caller, LiveRoom& room);
  void end_claim(Caller* caller, const std::string& name, const store::PlayerRecord& record);
  void take_seat(Caller& caller, const std::string& name, const store::PlayerRecord& record);

  /// An empty `room` leaves it to that node to choose or make one.
  void relay(Caller& caller, store::NodeId node, const std::string& room);
  void take_relayed(Caller& caller, ByteView message);
  void end_relay(Caller& caller, const Goodbye& goodbye);

  Premises& premises_;
  Rooms& rooms_;
  Listener& listener_;
  const Identities identities_;
  std::unordered_set<std::shared_ptr<Caller>> callers_;
  std::deque<std::pair<Clock::time_point, std::shared_ptr<Caller>>> retries_;
  /// The ids of players. A store may hold a claim's answer for longer than this lives.
  const std::shared_ptr<std::set<std::string>> claiming_ = std::make_shared<std::set<std::string>>();
  /// Rooms that were given to each node since its load was last heard.
  std::map<store::NodeId, std::deque<Clock::time_point>> recent_rooms_;
};

/// A session is a secret, a dot, and the player's id.
inline std::string player_of_session(const std::string& session) {
  return session.substr(session.find('.') + 1);
}

}  // namespace orrery::server
