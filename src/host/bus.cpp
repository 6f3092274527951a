#include "host/bus.hpp"

#include <algorithm>

#include "host/agent_letters.hpp"
#include "host/keeper.hpp"
#include "host/missive.hpp"
#include "host/raised.hpp"

namespace orrery::detail {
namespace {

using Reason = Undelivered::Reason;

/// A notice is outside the queue's bound, and wakes nobody.
void notify(Hosted& hosted, BusDelivery::Kind kind, const std::string& sender, std::uint64_t number = 0) {
  BusDelivery notice{kind, {}};
  notice.message.from = sender;
  notice.message.number = number;
  hosted.inputs.push_back(Value::of(notice));
}

/// A number that the sender has not reached is from an earlier world of its name, and would hide its
/// messages.
void forget_earlier_life(Hosted& receiver, const Hosted& sender) {
  const auto* known = receiver.world.try_resource<BusSenders>();
  const auto* outbox = sender.member ? sender.world.try_resource<Outbox>() : nullptr;
  if (!known || !outbox) return;
  const auto last = std::ranges::lower_bound(known->senders, sender.name, {}, &BusSenders::Sender::name);
  if (last != known->senders.end() && last->name == sender.name && last->number > outbox->sent)
    notify(receiver, BusDelivery::Kind::forget, sender.name);
}

}  // namespace

void Bus::join(Hosted& hosted, std::uint64_t routed) {
  if (!hosted.member) return;
  members_.insert(&hosted);
  const auto* outbox = hosted.world.try_resource<Outbox>();
  hosted.member->came_with = outbox ? outbox->sent : 0;
  hosted.member->routed = std::min(routed, hosted.member->came_with);
  if (const auto* known = hosted.world.try_resource<BusSenders>()) {
    for (const BusSenders::Sender& sender : known->senders) {
      hosted.member->heard.insert(sender.name);
      by_sender_[sender.name].insert(&hosted);
      if (const Hosted* present = roster_.find(sender.name)) forget_earlier_life(hosted, *present);
    }
  }
  if (const auto receivers = by_sender_.find(hosted.name); receivers != by_sender_.end()) {
    for (Hosted* receiver : receivers->second) forget_earlier_life(*receiver, hosted);
  }
  if (outbox) set_topics(hosted, outbox->topics);
  // Not at once: those that it sends to may be about to be added.
  note(hosted);
}

void Bus::park(Hosted& hosted) {
  if (!hosted.member) return;
  members_.erase(&hosted);
  noted_.erase(&hosted);
  set_topics(hosted, {});
  for (const std::string& sender : std::exchange(hosted.member->heard, {}))
    unlist(by_sender_, sender, hosted);
}

void Bus::leave(Hosted& hosted) {
  const std::vector<Value> inputs = std::exchange(hosted.inputs, {});
  hosted.waiting = 0;
  if (!hosted.member) return;
  park(hosted);
  if (const auto receivers = by_sender_.extract(hosted.name)) {
    for (Hosted* receiver : receivers.mapped()) {
      receiver->member->heard.erase(hosted.name);
      notify(*receiver, BusDelivery::Kind::forget, hosted.name);
    }
  }
  return_inputs(hosted, inputs, Reason::gone);
}

void Bus::return_inputs(const Hosted& hosted, std::span<const Value> inputs, Reason reason) {
  for (const Value& input : inputs) {
    const BusDelivery* delivery = as_delivery(input);
    if (!delivery || delivery->is_notice() || delivery->message.number == 0) continue;
    // A muted world overhears topics and broadcasts, and their senders never learn of it.
    if (!hosted.settings.muted || delivery->message.audience == Audience::world)
      bounce(delivery->message, {reason, hosted.name});
  }
}

void Bus::unlist(WorldsByText& lists, const std::string& key, Hosted& hosted) {
  const auto list = lists.find(key);
  if (list == lists.end()) return;
  list->second.erase(&hosted);
  if (list->second.empty()) lists.erase(list);
}

void Bus::set_topics(Hosted& hosted, std::vector<std::string> topics) {
  for (const std::string& topic : hosted.member->topics) unlist(by_topic_, topic, hosted);
  for (const std::string& topic : topics) by_topic_[topic].insert(&hosted);
  hosted.member->topics = std::move(topics);
}

void Bus::note(Hosted& hosted) {
  if (hosted.member) noted_.insert(&hosted);
}

void Bus::collect() {
  std::vector<Hosted*> senders;
  for (Hosted* hosted : std::exchange(noted_, {})) {
    const auto* outbox = hosted->world.try_resource<Outbox>();
    if (!outbox) continue;
    if (outbox->topics != hosted->member->topics) set_topics(*hosted, outbox->topics);
    if (!outbox->messages.empty()) senders.push_back(hosted);
  }
  for (Hosted* hosted : senders) empty_outbox(*hosted);
}

void Bus::empty_outbox(Hosted& hosted) {
  // It is looked up anew each time, since an errand may write to the world.
  const auto outbox = [&]() -> const Outbox& { return hosted.world.resource<Outbox>(); };
  notify(hosted, BusDelivery::Kind::taken, {}, outbox().sent);
  const std::size_t count = outbox().messages.size();
  for (std::size_t at = 0; at < count; ++at) {
    const Message& message = outbox().messages[at];
    if (message.number <= hosted.member->routed) continue;  // The world was rewound or forked.
    hosted.member->routed = message.number;
    if (hosted.settings.muted) continue;
    const bool resent = message.number <= hosted.member->came_with;
    BusDelivery delivery{resent ? BusDelivery::Kind::resent : BusDelivery::Kind::message, message};
    delivery.message.from = hosted.name;
    if (message.audience == Audience::world && message.to.empty() && errand_(hosted, delivery.message))
      continue;
    if (const auto why = route(delivery)) bounce(delivery.message, *why);
  }
}

Receipt Bus::send_from_host(Message message) {
  message.number = ++sent_;
  Receipt receipt{sent_, route({BusDelivery::Kind::message, std::move(message)})};
  dispatch();
  return receipt;
}

std::optional<Undelivered> Bus::route(const BusDelivery& delivery) {
  const Message& message = delivery.message;
  if (message.audience == Audience::world && !message.to.empty()) {
    if (is_far(message.to)) {
      roster_.keeper->post(message.to, {Missive::Kind::message, message});
      return std::nullopt;
    }
    Hosted* hosted = roster_.try_load(message.to);
    const std::optional<Reason> refusal = hosted ? deliver(*hosted, delivery) : Reason::unknown;
    return refusal ? std::optional{Undelivered{*refusal, message.to}} : std::nullopt;
  }
  deliver_to_host(message);
  if (roster_.keeper && message.audience != Audience::world) roster_.keeper->spread(message);
  if (message.audience == Audience::all) return deliver_to_each(members_, delivery);
  if (message.audience == Audience::topic && roster_.keeper) roster_.keeper->load_subscribers(message.to);
  const auto topic = message.audience == Audience::topic ? by_topic_.find(message.to) : by_topic_.end();
  return topic == by_topic_.end() ? std::nullopt : deliver_to_each(topic->second, delivery);
}

std::optional<Undelivered> Bus::deliver_to_each(const Worlds& worlds, const BusDelivery& delivery) {
  const Message& message = delivery.message;
  std::optional<Undelivered> missed;
  for (Hosted* hosted : worlds) {
    if (message.audience == Audience::all && hosted->name == message.from) continue;
    if (is_far(hosted->name)) {
      roster_.keeper->post(hosted->name, {Missive::Kind::message, message});
      continue;
    }
    if (deliver(*hosted, delivery) != Reason::full || hosted->settings.muted) continue;
    if (missed) {
      ++missed->worlds;
    } else {
      missed = {Reason::full, hosted->name};
    }
  }
  return missed;
}

std::optional<Reason> Bus::deliver(Hosted& hosted, const BusDelivery& delivery) {
  if (!hosted.member) return Reason::deaf;
  if (delivery.message.shape == type_of<AgentLetter>().shape &&
      delivery.message.type == type_of<AgentLetter>().name && !links_agents(hosted.world.game())) {
    return Reason::deaf;
  }
  if (hosted.state == WorldState::failed) return Reason::failed;
  const bool is_mail = delivery.kind == BusDelivery::Kind::mailed;
  if (!is_mail && hosted.waiting >= hosted.settings.max_waiting) return Reason::full;
  hosted.inputs.push_back(Value::of(delivery));
  ++hosted.waiting;
  const std::string& sender = delivery.message.from;
  if (!is_mail && !sender.empty() && hosted.member->heard.insert(sender).second)
    by_sender_[sender].insert(&hosted);
  roster_.wake(hosted);
  return std::nullopt;
}

std::optional<Reason> Bus::take_mail(Hosted& hosted, const Message& message) {
  return deliver(hosted, {BusDelivery::Kind::mailed, message});
}

bool Bus::is_far(const std::string& world) const { return roster_.keeper && !roster_.keeper->is_near(world); }

void Bus::deliver_to_host(const Message& message) {
  const auto topic = message.audience == Audience::topic ? std::optional{message.to} : std::nullopt;
  for (auto entry = subscribers_by_topic_.lower_bound({topic, {}});
       entry != subscribers_by_topic_.end() && entry->first == topic; ++entry) {
    calls_.push_back({entry->second, message});
  }
}

void Bus::bounce(const Message& message, const Undelivered& why) {
  const std::optional<AgentLetter> letter = read_if<AgentLetter>(message);
  letter ? answer(message, AgentLetterReturned{letter->signal}) : answer(message, why);
}

void Bus::answer(const Message& message, ValueView payload) {
  // It has no number, and so never comes back itself. There is at most one for each message and receiver,
  // which bounds them without the queue's limit.
  const Message reply = make_message(Audience::world, message.from, payload, message.number);
  if (reply.to.empty() || !is_far(reply.to)) return take_answer(reply);
  roster_.keeper->post(reply.to, {Missive::Kind::answer, reply});
}

void Bus::take_answer(const Message& reply) {
  if (reply.to.empty()) return deliver_to_host(reply);
  Hosted* sender = roster_.try_load(reply.to);
  if (!sender || !members_.contains(sender) || reply.reply_to > sender->member->routed) return;
  sender->inputs.push_back(Value::of(BusDelivery{BusDelivery::Kind::message, reply}));
  roster_.wake(*sender);
}

Subscription Bus::subscribe(std::optional<std::string> topic, Host::Handler handler) {
  if (!handler) throw Error{Code::invalid_argument, "the handler is empty. Give a function"};
  const Subscription subscription{++subscriptions_};
  subscribers_[subscription] = {topic, std::make_shared<const Host::Handler>(std::move(handler))};
  subscribers_by_topic_.emplace(std::move(topic), subscription);
  return subscription;
}

void Bus::unsubscribe(Subscription subscription) {
  if (const auto entry = subscribers_.extract(subscription))
    subscribers_by_topic_.erase({entry.mapped().topic, subscription});
}

void Bus::dispatch() {
  if (dispatching_) return;
  const Raised raised{dispatching_};
  while (!calls_.empty()) {
    const Call call = std::move(calls_.front());
    calls_.pop_front();
    const auto subscriber = subscribers_.find(call.subscription);
    if (subscriber == subscribers_.end()) continue;
    const auto handler = subscriber->second.handler;  // It may unsubscribe itself.
    (*handler)(call.message);
  }
}

}  // namespace orrery::detail
