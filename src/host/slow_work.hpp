#pragma once

#include <map>
#include <set>
#include <stop_token>

#include "agents/outside.hpp"
#include "host/roster.hpp"
#include "host/side_threads.hpp"

namespace orrery {

struct Signal;
struct WorkOrder;

namespace detail {

/// Does agents' slow work off the tick, and gives each answer to its world as an input.
class SlowWork {
 public:
  /// From any thread, has something run on the host's.
  using Post = std::function<void(std::function<void(Host&)>)>;

  SlowWork(Roster& roster, unsigned threads, Post post)
      : roster_(roster), post_(std::move(post)), threads_(threads) {}
  ~SlowWork();
  SlowWork(const SlowWork&) = delete;
  SlowWork& operator=(const SlowWork&) = delete;

  /// Starts the work that a message orders. False for any other message.
  bool take(Hosted& sender, const Message& message);
  /// Starts what the world's agents wait for, unless it runs, its answer waits or the world is muted.
  void issue_pending(Hosted& hosted);
  /// Tells the world's work to stop, and drops its answers.
  void cancel(const Hosted& hosted);
  /// Whether the world waits for an answer.
  bool is_open(const Hosted& hosted) const;
  std::size_t in_progress() const { return threads_.unfinished(); }

 private:
  /// An agent, and the number of its request.
  using Ticket = std::pair<Entity, std::uint64_t>;
  struct Account {
    std::stop_source stop;
    std::set<Ticket> open;
    std::set<Ticket> issued_ahead;  ///< By `issue_pending`. Their orders may still come through the outbox.
  };

  void issue(Hosted& hosted, WorkOrder order);
  void deliver(Hosted& hosted, const Signal& answer);

  Roster& roster_;
  Post post_;
  std::map<const Hosted*, Account> accounts_;
  SideThreads threads_;  ///< Last, so that they end before what they use.
};

}  // namespace detail
}  // namespace orrery
