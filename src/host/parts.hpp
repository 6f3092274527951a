#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>

#include <orrery/host/host.hpp>

#include "host/alarms.hpp"
#include "host/bus.hpp"
#include "host/keeper.hpp"
#include "host/roster.hpp"
#include "host/slow_work.hpp"
#include "host/world_requests.hpp"

namespace orrery {

class Host::Parts {
 public:
  Parts(Host& owner, const HostOptions& options)
      : host(owner),
        workers(options.threads),
        time_every(options.time_every),
        roster(options.clock),
        alarms(roster, options.wall_clock),
        world_requests_(owner, roster, bus, alarms, options),
        slow_work_(roster, options.work_threads,
                   [this](std::function<void(Host&)> work) { post(std::move(work)); }) {}

  detail::Hosted& admit(std::string name, World&& world, WorldSettings settings, bool is_fork);
  /// The world runs, but is not yet on the bus.
  detail::Hosted& enrol(std::string name, World&& world, WorldSettings settings);
  void go_to_template(detail::Hosted& hosted);

  /// Does what has been posted or sent since the last round. Throws `Code::misuse` inside such work.
  void catch_up();
  /// Whether the store lets worlds tick. It waits a little for that.
  bool may_tick();
  /// Calls `advance` on each world that no store keeps, and ticks the others once, on all threads unless
  /// `alone`. It returns whether the world needs to be settled.
  template <class Advance>
  void tick_each(std::span<detail::Hosted* const> batch, const Advance& advance, bool alone = false);
  /// Follows the policies of the worlds that have just ticked, and carries their messages.
  void settle();
  std::vector<Failure> report() { return std::exchange(unreported_, {}); }

  std::future<void> post(std::function<void(Host&)> work);
  bool has_posts() const { return has_posts_; }
  /// Ends early if something is posted.
  void wait(Clock::duration time);

  detail::SlowWork& slow_work() { return slow_work_; }

  Host& host;
  Workers workers;
  std::uint32_t time_every;
  detail::Roster roster;
  detail::Bus bus{
      roster, [this](detail::Hosted& sender, const Message& message) { return run_errand(sender, message); }};
  detail::Alarms alarms;
  bool ticking = false;

 private:
  void follow_policy(detail::Hosted& hosted, Failure& failure);
  bool run_errand(detail::Hosted& sender, const Message& message);

  detail::WorldRequests world_requests_;

  std::mutex unsettled_mutex_;
  std::vector<detail::Hosted*> unsettled_;
  std::vector<Failure> unreported_;

  std::mutex posts_mutex_;
  std::condition_variable posted_;
  std::vector<std::packaged_task<void(Host&)>> posts_;
  std::atomic<bool> has_posts_ = false;
  bool running_posts_ = false;

  detail::SlowWork slow_work_;  ///< Last, since its threads post.
};

}  // namespace orrery
