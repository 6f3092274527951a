#include "editor/play/timeline.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/world/unshared.hpp"

namespace orrery::editor {

Timeline::Timeline(Moment first, TimelineLimits limits) : limits_{limits} {
  entries_.push_back({std::move(first)});
}

void Timeline::seek(std::uint64_t tick) {
  const auto later =
      std::ranges::partition_point(entries_, [&](const Entry& entry) { return entry.moment.tick() <= tick; });
  place_ = static_cast<std::size_t>(std::max<std::ptrdiff_t>(later - entries_.begin() - 1, 0));
}

void Timeline::record(Moment moment) {
  for (const std::size_t kept = place_ + (moment.tick() == now().tick() ? 0 : 1); entries_.size() > kept;) {
    bytes_ -= entries_.back().bytes;
    entries_.pop_back();
  }
  entries_.push_back({std::move(moment)});
  weigh(entries_.size() - 1);
  while (entries_.size() > 2 && (bytes_ > limits_.bytes || entries_.size() > limits_.moments)) thin();
  place_ = entries_.size() - 1;
}

void Timeline::weigh(std::size_t at) {
  if (at == 0) return;
  Entry& entry = entries_[at];
  bytes_ -= std::exchange(entry.bytes, 0);
  for (std::size_t side = 0; side < entry.moment.sides.size(); ++side)
    entry.bytes +=
        detail::unshared_bytes(entry.moment.sides[side].world, entries_[at - 1].moment.sides[side].world);
  bytes_ += entry.bytes;
}

/// Drops the moment that leaves the smallest gap for its age.
void Timeline::thin() {
  const auto tick = [&](std::size_t at) { return static_cast<double>(entries_[at].moment.tick()); };
  const double last = tick(entries_.size() - 1);
  std::size_t dropped = 1;
  double least = std::numeric_limits<double>::max();
  for (std::size_t at = 1; at + 1 < entries_.size(); ++at) {
    const double loss = (tick(at + 1) - tick(at - 1)) / (last - tick(at));
    if (loss >= least) continue;
    least = loss;
    dropped = at;
  }
  bytes_ -= entries_[dropped].bytes;
  entries_.erase(entries_.begin() + static_cast<std::ptrdiff_t>(dropped));
  weigh(dropped);
}

}  // namespace orrery::editor
