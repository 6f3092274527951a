#include "server/room.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <orrery/host/rates.hpp>

#include "core/world/internals.hpp"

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

Room::Room(const World& world)
    : feed_(world.light_snapshot()),
      lineage_(detail::Internals::lineage(world)),
      send_rate_(rates_of(world.game()).send) {}

bool Room::can_follow(const World& world) const {
  return world.game() == feed_.snapshot().game() || detail::Internals::lineage(world) == lineage_;
}

void Room::join(std::shared_ptr<Peer> peer, Traffic& traffic) {
  deliver(*peer, feed_.welcome(), traffic);
  deliver(*peer, feed_.baseline(), traffic);
  members_.push_back({std::move(peer), feed_.welcome()});
}

bool Room::is_update_due(const World& world) const {
  if (!send_rate_ || *send_rate_ >= world.tick_rate()) return true;
  const auto period_of = [&](std::uint64_t tick) {
    return std::floor(static_cast<double>(tick) * *send_rate_ / world.tick_rate());
  };
  return period_of(world.tick()) != period_of(feed_.snapshot().tick());
}

void Room::prepare(const World& world, bool at_rest) {
  lineage_ = detail::Internals::lineage(world);
  if (world.game() != feed_.snapshot().game()) {
    feed_ = Feed{world.light_snapshot()};
    send_rate_ = rates_of(world.game()).send;
    for (Member& member : members_) member.missed_deltas = true;
  }
  // Worlds have their own rates, and may be paused. An edit between two ticks goes out with the second.
  if (world.tick() != feed_.snapshot().tick() && (at_rest || is_update_due(world)))
    delta_ = feed_.advance(world.light_snapshot());
  if (std::ranges::any_of(members_, &Member::ready_for_baseline)) feed_.baseline();
}

void Room::send(std::size_t max_queued_bytes, Traffic& traffic) {
  std::erase_if(members_, [](const Member& member) { return !member.peer->open(); });
  if (delta_) traffic.encoded_delta_bytes += delta_->size();
  for (Member& member : members_) {
    if (member.ready_for_baseline()) {
      if (*std::exchange(member.welcome, feed_.welcome()) != *feed_.welcome())
        deliver(*member.peer, member.welcome, traffic);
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
