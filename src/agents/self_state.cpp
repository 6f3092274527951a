/// What a handler reads and writes, and who owns it.

#include <format>

#include "agents/activation.hpp"
#include "core/schema/names.hpp"
#include "core/world/internals.hpp"

namespace orrery {

using namespace agents;
using namespace detail;

namespace {

[[noreturn]] void refuse_write(const Activation& agent, Entity other, const Type& type) {
  const Cast& cast = agent.round.cast;
  const std::string what = other ? type.name + " of entity " + to_string(other) : "the resource " + type.name;
  std::string owner = "the game's systems";
  std::string remedy = "emit an event for one of those, or claim the type in a system agent";
  const Behaviour* claimant = cast.claimant_of(&type);
  if (const Behaviour* keeper = claimant ? claimant : cast.of_entity(agent.round.world, other)) {
    owner = (claimant ? "the system agent " : "its agent ") + quote(keeper->name());
    remedy = "send that a signal";
  }
  throw Error{Code::misuse, std::format("{} belongs to {}, so the agent {} cannot write it; {}", what, owner,
                                        quote(agent.behaviour.name()), remedy)};
}

/// A null entity stands for the resource.
void require_owner(const Activation& agent, Entity other, const Type& type) {
  const Behaviour* claimant = agent.round.cast.claimant_of(&type);
  if (claimant ? claimant != &agent.behaviour : other != agent.entity) refuse_write(agent, other, type);
}

/// The game's own type, once it is certain that the agent may write it there.
const Type& writable(const Activation& agent, Entity other, const Type& type) {
  if (other == agent.entity && &type == agent.behaviour.state) return *agent.behaviour.state;
  const Type& own = agent.round.registry.resolve(type);
  if (other.generation >= provisional_generation)
    throw Error{Code::misuse,
                "that entity appears at the end of the round; give it " + own.name + " when you spawn it"};
  if (!agent.round.state.locate(other)) throw_dead(other);
  require_owner(agent, other, own);
  return own;
}

}  // namespace

Entity Self::entity() const { return activation_->entity; }
Tick Self::tick() const { return activation_->round.tick; }
const World& Self::world() const { return activation_->round.world; }

Random& Self::random() {
  Activation& agent = *activation_;
  if (!agent.random)
    agent.random = world().random(system_name).keyed(agent.round.number).keyed(agent.entity.bits());
  return *agent.random;
}

const void* Self::try_get(Entity other, const Type& type) const {
  return other ? activation_->find(other, activation_->round.registry.resolve(type)) : nullptr;
}

const void* Self::get(Entity other, const Type& type) const {
  if (const void* value = try_get(other, type)) return value;
  world().alive(other) ? throw_missing(other, type) : throw_dead(other);
}

void* Self::edit(Entity other, const Type& type) {
  void* value = activation_->edit(other, writable(*activation_, other, type));
  if (!value) throw_missing(other, type);
  return value;
}

void Self::set(Entity other, ValueView component) {
  Activation& agent = *activation_;
  const Type& own = writable(agent, other, *component.type);
  if (agent.round.cast.with_state(&own) && (&own != agent.behaviour.state || !agent.find(other, own))) {
    agent.round.cast.require_no_usurper(own);
    for (const Behaviour& behaviour : agent.round.cast.behaviours) {
      if (agent.find(other, *behaviour.state)) agent.set(other, *behaviour.state, nullptr);
    }
    agent.standing = Activation::Standing::leaving;
    agent.out.recast = true;
  }
  agent.set(other, own, component.data);
}

void Self::remove(Entity other, const Type& type) {
  Activation& agent = *activation_;
  const Type& own = writable(agent, other, type);
  if (!agent.find(other, own)) return;
  agent.round.cast.with_state(&own) ? stop() : agent.set(other, own, nullptr);
}

const void* Self::resource(const Type& type) const {
  const Write* write = activation_->out.ledger.find({}, &activation_->round.registry.resolve(type));
  return write ? write->value : world().resource(type);
}

void* Self::edit_resource(const Type& type) {
  const Type& own = activation_->round.registry.resolve(type);
  require_owner(*activation_, {}, own);
  Ledger& ledger = activation_->out.ledger;
  Write* write = ledger.find({}, &own);
  return (write ? ledger.reopen(*write) : ledger.add({}, own, world().resource(own))).value;
}

}  // namespace orrery
