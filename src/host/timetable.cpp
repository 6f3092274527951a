#include "host/timetable.hpp"

#include <algorithm>

#include "core/world/internals.hpp"

namespace orrery::detail {
namespace {

/// How long a batch may keep a more urgent world waiting, unless a single tick takes longer.
constexpr Seconds batch_time{0.004};
/// What choosing and rescheduling add to a tick.
constexpr Seconds overhead{0.5e-6};

double rate_of(const Hosted& hosted) { return hosted.world.tick_rate() * hosted.settings.time_scale; }

Seconds cost_of(const Hosted& hosted) {
  const Timings& timings = hosted.timings;
  return timings.ticks > 0 ? timings.mean(timings.seconds) + overhead : batch_time / 16;
}

}  // namespace

void Timetable::start_pacing(Hosted& hosted, Time now) const {
  hosted.paced_rate = rate_of(hosted);
  const auto period = Pacer{hosted.paced_rate, epoch_}.due() - epoch_;
  hosted.pacer.emplace(hosted.paced_rate, now - (now - epoch_) % period);
}

void Timetable::enter(Hosted& hosted, Time now) {
  start_pacing(hosted, now);
  hosted.due = hosted.settings.real_time ? hosted.pacer.value().due() : now;
  ranks_[rank_of(hosted)].insert(entry_of(hosted));
}

void Timetable::leave(Hosted& hosted) {
  const auto rank = ranks_.find(rank_of(hosted));
  rank->second.erase(entry_of(hosted));
  if (rank->second.empty()) ranks_.erase(rank);
  hosted.pacer.reset();
}

void Timetable::choose(Time now, unsigned threads, std::vector<Hosted*>& batch) const {
  Seconds work{};
  Seconds longest{};
  for (const auto& [rank, entries] : ranks_) {
    // A lower rank only fills threads that the first would leave idle.
    const bool first = batch.empty();
    for (const Entry& entry : entries) {
      if (entry.due > now) break;
      const Seconds cost = cost_of(*entry.hosted);
      const bool fits = first ? batch.size() < threads || work < batch_time * threads
                              : cost <= longest && work + cost <= longest * threads;
      if (!fits) return;
      batch.push_back(entry.hosted);
      work += cost;
      longest = std::max(longest, cost);
    }
  }
}

void Timetable::ticked(std::span<Hosted* const> batch, Time now) {
  // Each rate is behind a world's state. In a loop of their own, those cache misses overlap.
  for (const Hosted* hosted : batch) {
    __builtin_prefetch(&Internals::state(hosted->world));
    __builtin_prefetch(&hosted->due);
  }
  for (Hosted* hosted : batch) reschedule(*hosted, now);
}

void Timetable::reschedule(Hosted& hosted, Time now) {
  std::set<Entry>& entries = ranks_.find(rank_of(hosted))->second;
  const bool is_first = entries.begin()->hosted == &hosted;  // As it usually is, which saves a search.
  auto node = is_first ? entries.extract(entries.begin()) : entries.extract(entry_of(hosted));
  if (!hosted.settings.real_time) {
    hosted.due = now;
  } else if (hosted.paced_rate != rate_of(hosted)) {
    start_pacing(hosted, now);
    hosted.due = hosted.pacer.value().due();
  } else {
    Pacer& pacer = hosted.pacer.value();
    const std::uint64_t before = pacer.skipped();
    pacer.ticked(now);
    hosted.skipped_ticks += pacer.skipped() - before;
    skipped_ticks_ += pacer.skipped() - before;
    hosted.due = pacer.due();
  }
  node.value().due = hosted.due;
  entries.insert(entries.end(), std::move(node));
}

Timetable::Time Timetable::next_due() const {
  Time next = Time::max();
  for (const auto& [rank, entries] : ranks_) next = std::min(next, entries.begin()->due);
  return next;
}

Seconds Timetable::lag(Time now) const {
  Seconds worst{};
  for (const auto& [rank, entries] : ranks_) worst = std::max(worst, lag(*entries.begin()->hosted, now));
  return worst;
}

Seconds Timetable::lag(const Hosted& hosted, Time now) {
  return hosted.pacer && hosted.settings.real_time && now > hosted.due ? Seconds{now - hosted.due}
                                                                       : Seconds{};
}

}  // namespace orrery::detail
