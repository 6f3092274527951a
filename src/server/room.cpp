#include "server/room.hpp"

#include <algorithm>
#include <utility>

namespace orrery {
namespace {

void deliver(Peer& peer, const SharedMessage& message, Traffic& traffic) {
  traffic.sent_bytes += message->size();
  peer.send(message);
}

}  // namespace

void dismiss(Peer& peer, const protocol::Goodbye& goodbye) {
  peer.send(std::make_shared<Bytes>(encode(goodbye)));
  peer.close();
}

void Room::join(std::shared_ptr<Peer> peer, Traffic& traffic) {
  deliver(*peer, feed_.welcome(), traffic);
  deliver(*peer, feed_.baseline(), traffic);
  members_.push_back({std::move(peer)});
}

void Room::prepare(const World& world) {
  // Worlds have their own rates, and may be paused. An edit between two ticks goes out with the second.
  if (world.tick() != feed_.snapshot().tick()) delta_ = feed_.advance(world.light_snapshot());
  if (std::ranges::any_of(members_, &Member::ready_for_baseline)) feed_.baseline();
}

void Room::send(std::size_t max_queued_bytes, Traffic& traffic) {
  std::erase_if(members_, [](const Member& member) { return !member.peer->open(); });
  if (delta_) traffic.encoded_delta_bytes += delta_->size();
  for (Member& member : members_) {
    if (member.ready_for_baseline()) {
      deliver(*member.peer, feed_.baseline(), traffic);
      member.missed_deltas = false;
      ++traffic.catch_ups;
    } else if (!delta_) {
      continue;
    } else if (member.missed_deltas || member.peer->waiting_bytes() > max_queued_bytes) {
      member.missed_deltas = true;
    } else {
      deliver(*member.peer, delta_, traffic);
    }
  }
  delta_.reset();
}

void Room::dismiss_all(const protocol::Goodbye& goodbye) {
  for (const Member& member : members_) dismiss(*member.peer, goodbye);
  members_.clear();
}

std::size_t Room::clients() const {
  return std::ranges::count_if(members_, [](const Member& member) { return member.peer->open(); });
}

std::size_t Room::waiting_bytes() const {
  std::size_t bytes = 0;
  for (const Member& member : members_) bytes += member.peer->waiting_bytes();
  return bytes;
}

}  // namespace orrery
