#include "store/directory.hpp"

#include <algorithm>

#include "host/delivery.hpp"

namespace orrery::store {

Track* Directory::find(std::string_view name) const {
  const auto found = tracks_.find(name);
  return found == tracks_.end() ? nullptr : found->second.get();
}

Track& Directory::add(const WorldRow& row) {
  auto made = std::make_unique<Track>(row);
  Track& track = *made;
  tracks_.emplace(track.name, std::move(made));
  if (row.id >> world_bits == next_id_ >> world_bits) next_id_ = std::max(next_id_, row.id + 1);
  set_waking(track, row.waking);
  return track;
}

Track& Directory::add_new(const std::string& name, bool made_by_rules) {
  return add({next_id_, name, made_by_rules});
}

std::unique_ptr<Track> Directory::remove(Track& track) {
  set_waking(track, {});
  return std::move(tracks_.extract(track.name).mapped());
}

void Directory::set_waking(Track& track, Waking waking) {
  sleepers_.erase({track.waking.at, track.id});
  for (const std::string& topic : track.waking.topics) subscribers_.erase({topic, track.id});
  track.waking = std::move(waking);
  if (track.waking.at != 0) sleepers_[{track.waking.at, track.id}] = &track;
  for (const std::string& topic : track.waking.topics) subscribers_[{topic, track.id}] = &track;
}

std::vector<Track*> Directory::subscribers_of(const std::string& topic) const {
  std::vector<Track*> found;
  for (auto entry = subscribers_.lower_bound({topic, 0});
       entry != subscribers_.end() && entry->first.first == topic; ++entry)
    found.push_back(entry->second);
  return found;
}

const Outbox* outbox_of(const Snapshot& state) {
  return state.game().knows(type_of<Outbox>()) ? state.try_resource<Outbox>() : nullptr;
}

Waking waking_of(const Snapshot& state, ByteView waiting) {
  const Game game = state.game();
  const detail::Waiting read = decode_waiting(waiting, game);
  const Outbox* outbox = outbox_of(state);
  Waking waking{0, outbox ? outbox->topics : std::vector<std::string>{}};
  if (!read.alarms.empty()) waking.at = stamp_of(read.alarms.front().time);
  if (!std::ranges::all_of(read.inputs, detail::is_notice)) waking.at = stamp_of({});
  return waking;
}

}  // namespace orrery::store
