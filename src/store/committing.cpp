/// When a store commits, and what goes into a commit.

#include <algorithm>
#include <cmath>

#include <orrery/host/rates.hpp>

#include "store/parts.hpp"

namespace orrery {

using namespace store;

namespace {

constexpr std::uint64_t default_snapshot_every = 1200;
/// A world that has been still for this many commits gets a snapshot, or its recovery would read them all.
constexpr std::uint64_t most_still_commits = 2400;
/// A commit is due a little early, since it must wait for a round to end.
constexpr double due_at = 0.8;
/// What a moment costs, in entities.
constexpr std::size_t moment_weight = 20;

/// With many worlds, each has left the cache since its tick.
void prefetch_for_commit(std::span<Hosted* const> worlds, std::size_t at) {
  constexpr std::size_t distance = 8;
  if (at + distance < worlds.size()) worlds[at + distance]->prefetch(true);
}

/// Weighs the moments from `first` on, and notes the worlds that they change. Returns the next `first`.
std::size_t tally(Batch& batch, std::size_t first, std::uint64_t commit) {
  for (const Moment& moment : std::span{batch.moments}.subspan(first)) {
    batch.weight += moment_weight + moment.entities;
    if (moment.kind < Moment::Kind::snapshot && std::exchange(moment.track->changed_in, commit) != commit)
      ++moment.track->commits_since_snapshot;
  }
  return batch.moments.size();
}

bool is_snapshot_due(const Hosted& hosted, std::uint64_t commit) {
  const Track& track = *hosted.track;
  return hosted.world.tick() >= track.snapshot_due || track.commits_since_snapshot > track.snapshot_every ||
         commit - track.changed_in > most_still_commits;
}

}  // namespace

void Parts::begin_round(std::size_t runs) {
  if (runs_.size() < runs) runs_.resize(runs);
  if (!changed_at_) changed_at_ = now();
  if (lease_) lease_->begin_round();
}

void Parts::end_round() {
  if (lease_) lease_->end_round();
  for (Run& run : runs_) {
    if (batch_.moments.empty()) batch_.moments.swap(run.moments);
    std::ranges::move(run.moments, std::back_inserter(batch_.moments));
    run.moments.clear();
  }
}

void Parts::between_rounds() {
  if (lease_) writer_->require_well();
  if (office->catch_up()) wake_due();
  if (!changed_at_ && !batch_.is_empty()) changed_at_ = now();
  if (now() < commit_due_ && !(is_overdue_ && !batch_.is_empty())) return;
  report_trouble();
  if (!has_room({})) return;
  wake_due();
  if (options_.unload_after) unload_idle();
  const std::uint64_t number = writer_->next_commit();
  commit(false);
  is_overdue_ = writer_->next_commit() == number;
}

Host::Clock::time_point Parts::next_due() const { return office->has_news() ? now() : commit_due_; }

Seconds Parts::lag() const {
  for (const auto& [number, time] : undurable_) {
    if (number > writer_->durable()) return now() - time;
  }
  return changed_at_ ? now() - *changed_at_ : Seconds{};
}

std::string Parts::held_up_by() const {
  if (!writer_->is_full()) return "";
  const std::string trouble = writer_->trouble();
  return trouble.empty() ? "the store '" + catalog_.name() + "' is slow" : trouble;
}

void Parts::report_trouble() {
  const std::string trouble = writer_->trouble();
  if (trouble == trouble_) return;
  report(trouble.empty() ? "the store '" + catalog_.name() + "' works again"
                         : trouble + ". The worlds will wait for it");
  trouble_ = trouble;
}

void Parts::schedule_snapshot(Hosted& hosted, bool staggered) const {
  Track& track = *hosted.track;
  const std::optional<double> rate = rates_of(hosted.world.game()).snapshot;
  track.snapshot_every = options_.snapshot_every.value_or(
      rate ? static_cast<std::uint64_t>(std::clamp(std::round(hosted.world.tick_rate() / *rate), 1.0, 1e18))
           : default_snapshot_every);
  // Worlds that come together would otherwise all take theirs in one commit.
  const std::uint64_t early = staggered ? track.id * 37 % (track.snapshot_every / 2 + 1) : 0;
  track.snapshot_due = hosted.world.tick() + track.snapshot_every - early;
  track.changed_in = track.commits_since_snapshot = 0;
}

void Parts::record_snapshot(Hosted& hosted) {
  Moment::Details details{.exact = hosted.world.snapshot(), .waiting = waiting_of(hosted)};
  details.waking = waking_of(details.exact, details.waiting);
  batch_.moments.push_back(detailed(*hosted.track, Moment::Kind::snapshot, std::move(details)));
  schedule_snapshot(hosted, false);
}

void Parts::commit(bool closing) {
  const std::span<Hosted* const> worlds = all();
  is_overdue_ = false;
  commit_due_ = now() + std::chrono::duration_cast<Clock::duration>(options_.commit_every * due_at);
  const std::uint64_t durable = writer_->durable();
  for (; !parked_.empty() && parked_.front().first <= durable; parked_.pop_front()) {
    std::unique_ptr<Parked>& parked = parked_.front().second->parked;
    if (parked && parked->commit == parked_.front().first) parked.reset();
  }
  forget_up_to(retired_, durable);
  forget_up_to(undurable_, durable);
  end_round();
  const std::uint64_t number = writer_->next_commit();
  std::size_t tallied = tally(batch_, 0, number);
  for (std::size_t at = 0; at < worlds.size(); ++at) {
    prefetch_for_commit(worlds, at);
    Hosted& hosted = *worlds[at];
    if (!hosted.track) continue;
    record_state(hosted, batch_.moments);
    record_waiting(hosted, batch_.moments);
    tallied = tally(batch_, tallied, number);
    if (hosted.track->changed_in != 0 && (closing || is_snapshot_due(hosted, number)))
      record_snapshot(hosted);
  }

  office->before_commit();
  const std::optional<Clock::time_point> changed_at = std::exchange(changed_at_, {});
  if (batch_.is_empty()) return;
  undurable_.emplace_back(number, changed_at.value_or(now()));
  batch_.time = stamp_of(wall_time());
  const std::size_t usual_size = std::min(batch_.moments.size(), 2 * worlds.size());
  writer_->submit(std::exchange(batch_, {}));
  batch_.moments.reserve(usual_size);
}

bool Parts::flush(Clock::time_point deadline) {
  commit(false);
  return writer_->wait_until_durable(deadline);
}

void Parts::close() {
  if (lease_) writer_->require_well();
  commit(true);
  writer_->wait_until_durable(Clock::time_point::max());
  writer_->finish(stamp_of(wall_time()));
}

}  // namespace orrery
