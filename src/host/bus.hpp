#pragma once

#include <deque>
#include <map>
#include <set>

#include "host/delivery.hpp"
#include "host/roster.hpp"

namespace orrery::detail {

/// Carries messages from outboxes to the inputs of other worlds, and to host code. It works between ticks,
/// and goes by names alone, so that neither threads nor the order of adding decide anything.
class Bus {
 public:
  /// Is offered each message from a world to host code, and returns true if it was for the host itself. It
  /// may add worlds and edit them.
  using Errand = std::function<bool(Hosted& sender, const Message&)>;

  Bus(Roster& roster, Errand errand) : roster_(roster), errand_(std::move(errand)) {}

  /// Takes in a world that is new or has just gone back to its template. What its outbox holds is sent, from
  /// after the number `routed`.
  void join(Hosted& hosted, std::uint64_t routed);
  /// Ends a world's subscriptions and its count of messages, and returns what waits for it to the senders.
  void leave(Hosted& hosted);
  /// Ends a world's subscriptions, and tells nobody.
  void park(Hosted& hosted);
  /// Tells the senders of those that are messages.
  void return_inputs(const Hosted& hosted, std::span<const Value> inputs, Undelivered::Reason reason);

  /// The next `collect` looks into this world's outbox.
  void note(Hosted& hosted);
  void collect();
  Receipt send_from_host(Message message);
  /// The host's own reply, which always fits in the sender's queue.
  void answer(const Message& message, ValueView payload);
  /// Answers with `Undelivered`, or returns an agent's letter.
  void bounce(const Message& message, const Undelivered& why);

  /// These two are for what has come through the store. The caller sees to the queue's bound.
  std::optional<Undelivered::Reason> take_mail(Hosted& hosted, const Message& message);
  void take_answer(const Message& reply);

  /// No topic stands for what is sent to host code or to all.
  Subscription subscribe(std::optional<std::string> topic, Host::Handler handler);
  void unsubscribe(Subscription subscription);
  /// Calls the handlers for what has come. Inside a handler, it does nothing.
  void dispatch();
  bool dispatching() const { return dispatching_; }
  bool has_work() const { return !noted_.empty() || !calls_.empty(); }

 private:
  struct ByName {
    bool operator()(const Hosted* left, const Hosted* right) const { return left->name < right->name; }
  };
  using Worlds = std::set<Hosted*, ByName>;
  using WorldsByText = std::map<std::string, Worlds, std::less<>>;
  struct Subscriber {
    std::optional<std::string> topic;
    std::shared_ptr<const Host::Handler> handler;
  };
  struct Call {
    Subscription subscription;
    Message message;
  };

  static void unlist(WorldsByText& lists, const std::string& key, Hosted& hosted);
  void set_topics(Hosted& hosted, std::vector<std::string> topics);
  void empty_outbox(Hosted& hosted);
  std::optional<Undelivered> route(const BusDelivery& delivery);
  std::optional<Undelivered> deliver_to_each(const Worlds& worlds, const BusDelivery& delivery);
  std::optional<Undelivered::Reason> deliver(Hosted& hosted, const BusDelivery& delivery);
  void deliver_to_host(const Message& message);
  bool is_far(const std::string& world) const;

  Roster& roster_;
  Errand errand_;
  Worlds members_;
  Worlds noted_;
  WorldsByText by_topic_;
  WorldsByText by_sender_;  ///< The worlds that hold a sender's number.
  std::uint64_t sent_ = 0;

  std::map<Subscription, Subscriber> subscribers_;
  std::set<std::pair<std::optional<std::string>, Subscription>> subscribers_by_topic_;
  std::uint64_t subscriptions_ = 0;
  std::deque<Call> calls_;
  bool dispatching_ = false;
};

}  // namespace orrery::detail
