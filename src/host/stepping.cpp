/// A host's rounds: worlds tick on all threads, and then one thread sees to what they left.

#include <algorithm>

#include "host/onlooker.hpp"
#include "host/parts.hpp"
#include "host/raised.hpp"

namespace orrery {

using namespace detail;

namespace {

/// Enough for threads to even out unequal worlds, and few enough that handing them out costs nothing.
constexpr std::size_t runs_per_thread = 16;
constexpr std::size_t prefetch_distance = 4;
constexpr std::chrono::milliseconds longest_wait{40};
constexpr std::chrono::milliseconds held_up_wait{2};

/// Other threads spin for about this long after their share, so waking them for less doubles a round's cost.
constexpr Seconds least_work_to_share{0.002};
/// A world that is this late may have grown heavier than its mean says.
constexpr Seconds longest_light_lag{0.02};

bool is_light(std::span<Hosted* const> batch, Timetable::Time now) {
  Seconds work{};
  return std::ranges::all_of(batch, [&](const Hosted* hosted) {
    work += hosted->timings.mean(hosted->timings.seconds);
    return hosted->settings.real_time && hosted->timings.ticks > 0 && work < least_work_to_share &&
           Timetable::lag(*hosted, now) < longest_light_lag;
  });
}

constexpr auto tick_once = [](Hosted& hosted) { return hosted.tick(); };

}  // namespace

template <class Advance>
void Host::Parts::tick_each(std::span<Hosted* const> batch, const Advance& advance, bool alone) {
  if (batch.empty()) return;
  const std::size_t runs = alone ? 1 : std::min(batch.size(), workers.threads() * runs_per_thread);
  Keeper* const keeper = roster.keeper;
  const auto advance_run = [&](std::size_t run) {
    const std::size_t end = (run + 1) * batch.size() / runs;
    for (std::size_t at = run * batch.size() / runs; at < end; ++at) {
      batch[std::min(at + prefetch_distance, end - 1)]->prefetch(keeper != nullptr);
      Hosted& hosted = *batch[at];
      if (!(keeper && hosted.track ? keeper->tick(hosted, run) : advance(hosted))) continue;
      const std::scoped_lock lock{unsettled_mutex_};
      unsettled_.push_back(batch[at]);
    }
  };
  if (keeper) keeper->begin_round(runs);
  {
    const Raised raised{ticking};
    workers.run([&] { parallel_for(runs, advance_run); });
  }
  if (keeper) keeper->end_round();
  if (roster.onlooker) roster.onlooker->ticked(batch);
}

void Host::Parts::follow_policy(Hosted& hosted, Failure& failure) {
  if (hosted.settings.on_failure == OnFailure::restart && hosted.restarts < hosted.settings.max_restarts) {
    try {
      go_to_template(hosted);
      ++hosted.restarts;
      failure.outcome = Failure::Outcome::restarted;
      return;
    } catch (const std::exception& error) {
      failure.message += std::string{"; and it could not restart: "} + error.what();
    }
  }
  roster.set_state(hosted, WorldState::failed);
  hosted.failure = std::make_unique<Failure>(failure);
}

bool Host::Parts::run_errand(Hosted& sender, const Message& message) {
  return slow_work_.take(sender, message) || world_requests_.take(sender, message);
}

void Host::Parts::settle() {
  std::vector<Hosted*> worlds = std::exchange(unsettled_, {});
  // Sleep comes first, so that whatever is then sent wakes the world again.
  for (Hosted* hosted : worlds) {
    if (std::exchange(hosted->drowsy, false) && hosted->state == WorldState::running)
      roster.set_state(*hosted, WorldState::sleeping);
    if (hosted->failures.empty() || hosted->failures.back().outcome != Failure::Outcome::stopped)
      bus.note(*hosted);
  }
  std::erase_if(worlds, [](const Hosted* hosted) { return hosted->failures.empty(); });
  std::ranges::sort(worlds, {}, &Hosted::place);
  for (Hosted* hosted : worlds) {
    bus.return_inputs(*hosted, std::exchange(hosted->rejected, {}), Undelivered::Reason::rejected);
    for (Failure& failure : std::exchange(hosted->failures, {})) {
      if (failure.outcome == Failure::Outcome::stopped) follow_policy(*hosted, failure);
      unreported_.push_back(std::move(failure));
    }
  }
  bus.collect();
  bus.dispatch();
  if (roster.keeper) roster.keeper->between_rounds();
}

bool Host::Parts::may_tick() { return !roster.keeper || roster.keeper->has_room(longest_wait); }

void Host::Parts::catch_up() {
  if (running_posts_ || bus.dispatching()) {
    throw Error{Code::misuse, "a handler or posted work cannot step its host. Step it afterwards"};
  }
  if (has_posts_) {
    std::vector<std::packaged_task<void(Host&)>> posts;
    {
      const std::scoped_lock lock{posts_mutex_};
      posts.swap(posts_);
      has_posts_ = false;
    }
    const Raised raised{running_posts_};
    for (auto& work : posts) work(host);
  }
  bus.collect();
  bus.dispatch();
  if (roster.keeper) roster.keeper->between_rounds();
  alarms.ring();
}

std::future<void> Host::Parts::post(std::function<void(Host&)> work) {
  const std::scoped_lock lock{posts_mutex_};
  std::future<void> done = posts_.emplace_back(std::move(work)).get_future();
  has_posts_ = true;
  posted_.notify_one();
  return done;
}

void Host::Parts::wait(Clock::duration time) {
  std::unique_lock lock{posts_mutex_};
  posted_.wait_for(lock, time, [&] { return has_posts(); });
}

std::vector<Failure> Host::step() {
  Parts& own = parts();
  own.catch_up();
  while (!own.roster.running().empty() && !own.may_tick()) own.catch_up();
  own.tick_each(own.roster.running(), tick_once);
  own.settle();
  return own.report();
}

std::vector<Failure> Host::step(Which which) {
  Parts& own = parts();
  own.catch_up();
  while (!own.may_tick()) own.catch_up();
  std::vector<Hosted*> batch = own.roster.select(which);
  std::erase_if(batch, [](const Hosted* hosted) { return hosted->state == WorldState::failed; });
  own.tick_each(batch, tick_once);
  own.settle();
  return own.report();
}

std::vector<Failure> Host::step_until(std::uint64_t tick) {
  Parts& own = parts();
  const auto is_behind = [tick](const Hosted* hosted) { return hosted->world.tick() < tick; };
  const bool is_unobserved = !own.roster.keeper && !own.roster.onlooker;
  // A world that nobody can write to takes all its steps at once, while it is in the cache.
  const auto advance = [&](Hosted& hosted) {
    bool unsettled = hosted.tick();
    while (!unsettled && !hosted.member && is_unobserved && is_behind(&hosted) && !own.has_posts())
      unsettled = hosted.tick();
    return unsettled;
  };
  for (std::vector<Hosted*> batch;; batch.clear()) {
    own.catch_up();
    std::ranges::copy_if(own.roster.running(), std::back_inserter(batch), is_behind);
    if (batch.empty()) return own.report();
    if (!own.may_tick()) continue;
    own.tick_each(batch, advance);
    own.settle();
  }
}

std::vector<Failure> Host::advance() {
  Parts& own = parts();
  own.catch_up();
  Timetable& timetable = own.roster.timetable();
  std::vector<Hosted*> batch;
  if (!own.roster.keeper || own.roster.keeper->has_room({}))
    timetable.choose(own.roster.now(), own.workers.threads(), batch);
  own.tick_each(batch, tick_once, is_light(batch, own.roster.now()));
  timetable.ticked(batch, own.roster.now());
  own.settle();
  return own.report();
}

Host::Clock::time_point Host::next_due() {
  Parts& own = parts();
  Clock::time_point due = own.roster.timetable().next_due();
  if (Keeper* keeper = own.roster.keeper)
    due = keeper->has_room({}) ? std::min(due, keeper->next_due()) : own.roster.now() + held_up_wait;
  if (const std::optional<WallTime> alarm = own.alarms.next())
    due = std::min(due, own.roster.now() + (*alarm - own.alarms.now()));
  return own.has_posts() || own.bus.has_work() ? std::min(due, own.roster.now()) : due;
}

void Host::run(FunctionRef<bool()> keep_going, FunctionRef<void(const Failure&)> on_failure) {
  Parts& own = parts();
  while (keep_going()) {
    const Clock::time_point due = next_due();
    const Clock::time_point now = own.roster.now();
    if (due > now) own.wait(std::min(due, now + longest_wait) - now);
    for (const Failure& failure : advance()) on_failure(failure);
  }
}

Seconds Host::lag() const {
  const Timetable* timetable = parts().roster.started_timetable();
  return timetable ? timetable->lag(parts().roster.now()) : Seconds{};
}

std::uint64_t Host::skipped_ticks() const {
  const Timetable* timetable = parts().roster.started_timetable();
  return timetable ? timetable->skipped_ticks() : 0;
}

}  // namespace orrery
