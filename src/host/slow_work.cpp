#include "host/slow_work.hpp"

#include <algorithm>

#include <orrery/agents/work.hpp>

#include "agents/outside.hpp"
#include "agents/work_key.hpp"
#include "host/agent_letters.hpp"
#include "host/delivery.hpp"

namespace orrery::detail {
namespace {

/// Work that has timed out still waits for its turn, so agents alone do not bound it.
constexpr std::size_t max_open_a_world = 65'536;

auto ticket_of(const Recipient& agent) { return std::pair{agent.entity, agent.request}; }

}  // namespace

SlowWork::~SlowWork() {
  for (auto& [hosted, account] : accounts_) account.stop.request_stop();
}

bool SlowWork::take(Hosted& sender, const Message& message) {
  const std::optional<WorkOrder> order = read_if<WorkOrder>(message);
  if (order && accounts_[&sender].issued_ahead.erase(ticket_of(order->agent)) == 0) issue(sender, *order);
  return order.has_value();
}

void SlowWork::issue_pending(Hosted& hosted) {
  if (!hosted.member || hosted.settings.muted || !links_agents(hosted.world.game())) return;
  const std::vector<WorkOrder> orders = pending_work(hosted.world);
  if (orders.empty()) return;
  std::set<Ticket> answered;
  for (const Value& input : hosted.inputs) {
    if (&input.type() == &type_of<Signal>()) answered.insert(ticket_of(input.as<Signal>().to));
  }
  std::set<Ticket>& issued_ahead = accounts_[&hosted].issued_ahead;
  issued_ahead.clear();
  for (const WorkOrder& order : orders) {
    issued_ahead.insert(ticket_of(order.agent));
    if (!answered.contains(ticket_of(order.agent))) issue(hosted, order);
  }
}

void SlowWork::cancel(const Hosted& hosted) {
  if (const auto account = accounts_.extract(&hosted)) account.mapped().stop.request_stop();
}

bool SlowWork::is_open(const Hosted& hosted) const {
  const auto account = accounts_.find(&hosted);
  return account != accounts_.end() && !account->second.open.empty();
}

void SlowWork::issue(Hosted& hosted, WorkOrder order) {
  order.key = agents::key_in_world(order.key, hosted.name);
  Account& account = accounts_[&hosted];
  if (!account.open.insert(ticket_of(order.agent)).second) return;
  if (account.open.size() > max_open_a_world)
    return deliver(hosted, {order.agent, pack(WorkFailed{"too much of this world's slow work is waiting"})});
  threads_.run([this, &hosted, order, game = hosted.world.game(), stop = account.stop.get_token()] {
    if (stop.stop_requested()) return;
    post_([this, &hosted, stop, answer = do_work(game, order, stop)](Host&) {
      // Unless it was cancelled, the world is still there and in the same life.
      if (!stop.stop_requested()) deliver(hosted, answer);
    });
  });
}

void SlowWork::deliver(Hosted& hosted, const Signal& answer) {
  accounts_[&hosted].open.erase(ticket_of(answer.to));
  // Among answers that come for one tick, which thread was first decides nothing.
  const auto comes_later = [&](const Value& input) {
    const Recipient* to = &input.type() == &type_of<Signal>() ? &input.as<Signal>().to : nullptr;
    return to && to->request != 0 && ticket_of(*to) > ticket_of(answer.to);
  };
  const auto place = std::find_if_not(hosted.inputs.rbegin(), hosted.inputs.rend(), comes_later).base();
  hosted.inputs.insert(place, Value::of(answer));
  roster_.wake(hosted);
}

}  // namespace orrery::detail
