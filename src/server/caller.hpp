#pragma once

#include <set>

#include <orrery/net/feed.hpp>

#include "net/allowance.hpp"
#include "net/messages.hpp"
#include "server/edge/identity.hpp"
#include "server/edge/listener.hpp"

namespace orrery::server {

using Clock = std::chrono::steady_clock;
using protocol::Goodbye;
using protocol::Reason;

class LiveRoom;
struct Seat;

/// One connection of a client, from its hello on. It is on its way, in a room here, or relayed to another
/// node.
struct Caller : std::enable_shared_from_this<Caller> {
  struct Way {
    Clock::time_point deadline;
    std::set<std::string> refused_by = {};  ///< Rooms, for one who takes any.
    std::shared_ptr<void> hold = {};        ///< Its place in the room that it is about to enter.
    std::string trouble = {};               ///< Why it has not arrived yet.
    int misses = 0;                         ///< How often its room has had no seat for it.
  };
  struct Stay {
    LiveRoom* room;
    Seat* seat = nullptr;               ///< Null for a spectator.
    std::optional<Viewer> viewer = {};  ///< From its welcome on.
    InputProgress told = {};
    Clock::time_point told_at = {};
    std::size_t baseline_bytes = 0;  ///< Of its last, which may wait on top of the limit.
    bool is_behind = false;          ///< It gets nothing until it has read all that waits.
  };
  struct Relayed {
    std::shared_ptr<Peer> node;
    std::string room;  ///< Empty where that node is to choose.
    std::size_t baseline_bytes = 0;
  };

  Caller(std::shared_ptr<Peer> socket, protocol::Hello first)
      : peer(std::move(socket)), hello(std::move(first)) {}

  bool is_open() const { return peer->open(); }
  /// From now on its hello leads back to this place.
  void settle(const Seating& seating) {
    Join& join = hello.join;
    join = seating.session.empty()
               ? Join{.want = Join::Want::named, .room = seating.room, .token = join.token, .spectates = true}
               : Join{.want = Join::Want::resume, .token = seating.session};
    way.reset();
  }

  std::shared_ptr<Peer> peer;
  protocol::Hello hello;
  std::optional<Identity> identity;
  std::string session;
  protocol::Allowance allowance;

  std::optional<Way> way;  ///< Until its welcome.
  std::optional<Stay> stay;
  std::optional<Relayed> relayed;
};

}  // namespace orrery::server
