/// The half of the link between agents and their host that is inside a world.

#include <orrery/host/agent_links.hpp>

#include <orrery/agents/agents.hpp>

#include "agents/index.hpp"
#include "agents/outside.hpp"
#include "agents/state.hpp"
#include "host/agent_letters.hpp"
#include "host/bookkeeping.hpp"
#include "host/delivery.hpp"

namespace orrery {

using namespace detail;

namespace {

/// A service that marks a game.
struct LinksAgents {};

void bounce(const Signal& sent, Emit<Signal> to_agents, Emit<SignalBounced> to_systems) {
  const SignalBounced bounced{SignalBounced::Reason::unreachable, {}, sent.content.type};
  if (sent.content.type == type_of<SignalBounced>().name) return;
  sent.from.entity ? to_agents({sent.from, pack(bounced)}) : to_systems(bounced);
}

Signal as_received(Signal signal, const Message& message) {
  signal.from.world = message.from;
  signal.to.world.clear();
  if (message.from != message.to) std::ranges::fill(signal.content.references, Entity{});
  return signal;
}

void receive(Events<Message> messages, Emit<Signal> to_agents, Emit<SignalBounced> to_systems) {
  for (const Message& message : messages) {
    if (auto letter = read_if<AgentLetter>(message))
      to_agents(as_received(std::move(letter->signal), message));
    if (const auto returned = read_if<AgentLetterReturned>(message))
      bounce(returned->signal, to_agents, to_systems);
  }
}

void dispatch(Events<OutgoingSignal> signals, Events<WorkOrder> orders, Resource<Outbox> outbox,
              Emit<Signal> to_agents, Emit<SignalBounced> to_systems) {
  for (const WorkOrder& order : orders) {
    if (outbox->full()) {
      to_agents({order.agent, pack(WorkFailed{"the outbox is full. Give add_messages a larger capacity"})});
    } else {
      outbox->send({}, order);
    }
  }
  for (const OutgoingSignal& outgoing : signals) {
    if (outbox->full()) {
      bounce(outgoing.signal, to_agents, to_systems);
    } else {
      outbox->send(outgoing.signal.to.world, AgentLetter{outgoing.signal});
    }
  }
}

}  // namespace

bool detail::links_agents(const Game& game) { return game.service<LinksAgents>() != nullptr; }

void link_agents(Game& game) {
  if (links_agents(game)) return;
  add_messages(game);
  add_agents(game);
  allow_outgoing_signals(game);
  game.system("signals in", &receive).in("messages").after("messages");
  game.system("signals out", &dispatch).in("agents").after("agents");
  declare_bookkeeping<agents::AgentMail, agents::AgentDirectory, agents::AgentRevision, agents::AgentIndex>(
      game);
  game.provide(std::make_shared<LinksAgents>());
}

}  // namespace orrery
