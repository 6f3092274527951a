#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <orrery/core/world.hpp>
#include <orrery/net/feed.hpp>
#include <orrery/net/protocol.hpp>

#include "server/listener.hpp"

namespace orrery {

/// Totals since the server started.
struct Traffic {
  std::uint64_t sent_bytes = 0;
  std::uint64_t encoded_delta_bytes = 0;
  std::uint64_t catch_ups = 0;
};

/// Sends the reason, then closes.
void dismiss(Peer& peer, const protocol::Goodbye& goodbye);

/// The clients of one world. A world without clients has no room, and so pays for no snapshot.
class Room {
 public:
  explicit Room(const World& world);

  /// False once another game's world has taken the name. A world that was reloaded is still the same.
  bool can_follow(const World& world) const;
  void join(std::shared_ptr<Peer> peer, Traffic& traffic);
  /// Encodes what `send` will need. Several rooms may do this at once. A world that is `at_rest` has no next
  /// tick to wait for, and is sent whatever the send rate.
  void prepare(const World& world, bool at_rest);
  void send(std::size_t max_queued_bytes, Traffic& traffic);
  void dismiss_all(const protocol::Goodbye& goodbye);

  std::size_t clients() const;
  std::size_t waiting_bytes() const;

 private:
  struct Member {
    std::shared_ptr<Peer> peer;
    SharedMessage welcome;  ///< The last that it got.
    bool missed_deltas = false;

    bool ready_for_baseline() const { return missed_deltas && peer->all_written(); }
  };

  bool is_update_due(const World& world) const;

  Feed feed_;
  std::uint64_t lineage_;
  std::optional<double> send_rate_;
  SharedMessage delta_;
  std::vector<Member> members_;
};

}  // namespace orrery
