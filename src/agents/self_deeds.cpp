/// What a handler sends, waits for, starts and stops.

#include <format>
#include <ranges>

#include "agents/outside.hpp"
#include "agents/planner.hpp"
#include "core/schema/names.hpp"
#include "core/world/internals.hpp"
#include "core/world/values.hpp"

namespace orrery {

using namespace agents;
using namespace detail;

namespace {

void post(Activation& agent, Entity to, ValueView signal, Purpose purpose, std::uint64_t number) {
  agent.out.send(to, {&agent.round.registry.resolve(*signal.type), agent.entity, number, purpose},
                 signal.data);
}

/// `request` is the sender's number, or 0.
void post(Activation& agent, const Recipient& to, ValueView signal, std::uint64_t request) {
  const Round& round = agent.round;
  if (!to.world.empty()) {
    round.cast.require_outgoing(to);
    OutgoingSignal outgoing{{to, pack(signal), {.entity = agent.entity, .request = request}}};
    if (request != 0) outgoing.signal.to.request = 0;
    return agent.out.emit(outgoing);
  }
  if (!to.topic.empty()) {
    return agent.out.publish(
        to.topic, {&round.registry.resolve(*signal.type), agent.entity, 0, Purpose::news}, signal.data);
  }
  const Entity entity = to.agent.empty() ? to.entity
                                         : find_system_agent(round.world, round.cast,
                                                             round.cast.system_agent_named(to.agent).name());
  if (request != 0) return post(agent, entity, signal, Purpose::request, request);
  post(agent, entity, signal, to.request != 0 ? Purpose::answer : Purpose::signal, to.request);
}

std::uint64_t next_number(const Activation& agent) {
  const std::uint64_t asked = agent.agenda() ? agent.agenda()->issued : 0;
  return std::max(agent.timers() ? agent.timers()->issued : 0,
                  asked != 0 ? asked : agent.round.world.resource<AgentDirectory>().retired_number) +
         1;
}

std::uint64_t await_answer(Activation& agent, const Type& type, double timeout_seconds) {
  const std::uint64_t due = agent.tick_after(timeout_seconds);
  AgentAgenda& agenda = agent.edit_agenda();
  require_room(agenda.awaited.size(), "open requests of one agent");
  agenda.issued = next_number(agent);
  agenda.awaited.push_back({agenda.issued, due, 0, {type.name, 0, {}, {}}});
  return agenda.issued;
}

std::uint64_t set_timer(Activation& agent, double seconds, ValueView signal, bool repeats) {
  const Type& type = agent.round.registry.resolve(*signal.type);
  if (!agent.behaviour.handler_for(&type)) {
    throw Error{Code::not_found, std::format("the agent {} has no handler for its timer's {}; give it one",
                                             quote(agent.behaviour.name()), type.name)};
  }
  const std::uint64_t due = agent.tick_after(seconds);
  AgentTimers& all = agent.edit_timers();
  require_room(all.timers.size(), "timers of one agent");
  all.issued = next_number(agent);
  all.timers.push_back(
      {all.issued, due, repeats ? due - agent.round.tick.number : 0, agent.keep({type, signal.data})});
  return all.issued;
}

Entity order_spawn(Activation& agent, Entity parent, std::vector<Value> components, Self::Maker make) {
  int states = 0;
  for (const Type* type : bundle_of(agent.round.registry, components).archetype->types) {
    agent.round.cast.require_no_usurper(*type);
    states += agent.round.cast.with_state(type) != nullptr;
  }
  if (states > 1) throw Error{Code::invalid_argument, "an entity is at most one agent; give it one state"};
  if (states == 0 && parent && !make)
    throw Error{Code::invalid_argument, "a child is an agent; give it the state of one"};
  const Entity id{agent.entity.index, provisional_generation + agent.spawned++};
  agent.out.orders.emplace_back(Spawning{id, parent, std::move(components), std::move(make)});
  return id;
}

bool is_child(const Activation& agent, Entity other) {
  if (other.generation >= provisional_generation) return other.index == agent.entity.index;
  const auto* record = static_cast<const AgentRecord*>(agent.stored(other, *agent.round.cast.types.record));
  return record && record->parent == agent.entity;
}

}  // namespace

void Self::send(Entity to, ValueView signal) { post(*activation_, to, signal, Purpose::signal, 0); }
void Self::send(const Recipient& to, ValueView signal) { post(*activation_, to, signal, 0); }

std::uint64_t Self::request(Entity to, ValueView signal, double timeout_seconds) {
  const std::uint64_t number = await_answer(*activation_, *signal.type, timeout_seconds);
  post(*activation_, to, signal, Purpose::request, number);
  return number;
}

std::uint64_t Self::request(const Recipient& to, ValueView signal, double timeout_seconds) {
  if (!to.topic.empty())
    throw Error{Code::invalid_argument, "a request has one answer; publish to a topic instead"};
  const std::uint64_t number = await_answer(*activation_, *signal.type, timeout_seconds);
  post(*activation_, to, signal, number);
  return number;
}

void Self::reply(ValueView signal) {
  const Letter* letter = activation_->letter;
  if (!letter || (!letter->from && !letter->world)) return;
  if (letter->world) return send(letter->sender(), signal);
  const bool is_awaited = letter->purpose == Purpose::request;
  post(*activation_, letter->from, signal, is_awaited ? Purpose::answer : Purpose::signal,
       is_awaited ? letter->number : 0);
}

Recipient Self::sender() const { return activation_->letter ? activation_->letter->sender() : Recipient{}; }

std::uint64_t Self::answers() const {
  const Letter* letter = activation_->letter;
  return letter && letter->purpose == Purpose::answer ? letter->number : 0;
}

void Self::publish(std::string topic, ValueView signal) {
  if (topic.empty()) throw Error{Code::invalid_argument, "a topic needs a name"};
  send(Recipient{.topic = std::move(topic)}, signal);
}

void Self::subscribe(std::string topic) {
  const AgentAgenda* agenda = activation_->agenda();
  if (agenda && std::ranges::count(agenda->topics, topic) > 0) return;
  require_room(agenda ? agenda->topics.size() : 0, "topics of one agent");
  activation_->out.links.push_back({topic_key(topic), entity()});
  activation_->edit_agenda().topics.push_back(std::move(topic));
}

void Self::unsubscribe(std::string_view topic) {
  if (activation_->agenda()) std::erase(activation_->edit_agenda().topics, topic);
}

void Self::emit(ValueView event) {
  activation_->out.emit({activation_->round.registry.resolve(*event.type), event.data});
}

std::uint64_t Self::after(double seconds, ValueView signal) {
  return set_timer(*activation_, seconds, signal, false);
}
std::uint64_t Self::every(double seconds, ValueView signal) {
  return set_timer(*activation_, seconds, signal, true);
}

void Self::cancel(std::uint64_t number) {
  Activation& agent = *activation_;
  const auto is_it = [&](const auto& pending) { return pending.number == number; };
  if (agent.timers() && std::ranges::any_of(agent.timers()->timers, is_it))
    std::erase_if(agent.edit_timers().timers, is_it);
  if (agent.agenda() && std::ranges::any_of(agent.agenda()->awaited, is_it))
    std::erase_if(agent.edit_agenda().awaited, is_it);
}

std::uint64_t Self::start_work(ValueView work, double timeout_seconds) {
  Activation& agent = *activation_;
  const Type& type = agent.round.registry.resolve(*work.type);
  if (!agent.round.cast.work.contains(&type))
    throw Error{Code::not_found, "the game has no slow work for " + type.name + "; declare it with add_work"};
  const std::uint64_t number = await_answer(agent, type, timeout_seconds);
  AgentAgenda::Awaited& awaited = agent.edit_agenda().awaited.back();
  awaited.work_key = world().random("work").keyed(entity().bits()).keyed(number).bits() | 1;
  awaited.content = agent.keep({type, work.data});
  agent.out.emit(WorkOrder{{.entity = entity(), .request = number}, awaited.work_key, awaited.content});
  return number;
}

Entity Self::spawn(std::vector<Value> components, Maker make) {
  return order_spawn(*activation_, {}, std::move(components), std::move(make));
}

Entity Self::start_child(std::vector<Value> components, Maker make) {
  return order_spawn(*activation_, entity(), std::move(components), std::move(make));
}

void Self::watch(Entity agent) {
  const AgentAgenda* agenda = activation_->agenda();
  if (agenda && std::ranges::count(agenda->watched, agent) > 0) return;
  require_room(agenda ? agenda->watched.size() : 0, "agents that one watches");
  activation_->edit_agenda().watched.push_back(agent);
  activation_->out.orders.emplace_back(Watching{entity(), agent});
}

void Self::unwatch(Entity agent) {
  if (activation_->agenda()) std::erase(activation_->edit_agenda().watched, agent);
}

void Self::stop(Entity agent) {
  Activation& own = *activation_;
  if (agent == own.entity) {
    own.standing = Activation::Standing::leaving;
  } else if (!is_child(own, agent)) {
    const Behaviour* behaviour = own.round.cast.of_entity(world(), agent);
    if (!behaviour) return;
    throw Error{Code::misuse,
                std::format("entity {} belongs to its agent {}, which is no child of {}; send it a signal",
                            to_string(agent), quote(behaviour->name()), quote(own.behaviour.name()))};
  }
  own.out.orders.emplace_back(Stopping{agent});
}

void Self::despawn() {
  activation_->standing = Activation::Standing::leaving;
  activation_->out.orders.emplace_back(Stopping{entity(), Stopping::Extent::entity});
}

void Self::perform(std::string workflow, const std::vector<Step>& steps) {
  Planner{*activation_}.perform(std::move(workflow), steps);
}

void Self::perform(std::string_view workflow) {
  const Behaviour& behaviour = activation_->behaviour;
  const auto found = behaviour.workflows.find(workflow);
  if (found != behaviour.workflows.end()) return perform(found->first, found->second);
  const auto names = std::views::keys(behaviour.workflows);
  throw Error{Code::not_found, std::format("the agent {} has no workflow {}; {}", quote(behaviour.name()),
                                           quote(workflow), suggest(workflow, {names.begin(), names.end()}))};
}

void Self::finish_step(bool succeeded) { Planner{*activation_}.finish_step(succeeded); }

const Value& Self::parameters() const {
  return *activation_->parameters.emplace_back(std::make_unique<Value>(Planner{*activation_}.parameters()));
}

}  // namespace orrery
