/// How entities become agents, and cease to be.

#include <orrery/core/emit.hpp>

#include "agents/office.hpp"
#include "agents/outside.hpp"

namespace orrery::agents {

void Office::arrived(Entity agent) {
  const auto parts = parts_of(agent);
  if (!parts) return;
  revised_ = true;
  index(*parts, world_.tick());
  const Behaviour& behaviour = *parts->behaviour;
  if (parts->agenda) {
    if (std::ranges::count(parts->agenda->watched, Entity{}) > 0)  // Those stayed in the other world.
      world_.patch(agent, [](AgentAgenda& agenda) { std::erase(agenda.watched, Entity{}); });
    const AgentAgenda agenda = world_.get<AgentAgenda>(agent);
    for (const Entity watched : agenda.watched) watch(agent, watched);
    for (const AgentAgenda::Awaited& awaited : agenda.awaited) {
      if (awaited.work_key != 0)
        emit(world_,
             WorkOrder{{.entity = agent, .request = awaited.number}, awaited.work_key, awaited.content});
    }
  }
  seat_system_agent(agent, behaviour);
}

void Office::departed(Entity agent, const AgentRecord& record) {
  announce({agent}, record.parent);
  stop({agent, Stopping::Extent::children});
}

void Office::take_stock() {
  for (std::size_t at = 0; at < cast_.behaviours.size(); ++at) {
    for (const Entity leaver : world_.entities(cast_.leavers[at])) {
      if (!world_.alive(leaver)) continue;
      world_.remove(leaver, *cast_.behaviours[at].marker);
      stop({leaver, Stopping::Extent::children});
    }
  }
  for (const Entity orphan : world_.entities(*cast_.orphans)) stop({orphan});
  for (std::size_t at = 0; at < cast_.behaviours.size(); ++at) {
    for (const Entity newcomer : world_.entities(cast_.newcomers[at])) {
      if (cast_.of_entity(world_, newcomer)) adopt(newcomer, cast_.behaviours[at]);
    }
  }
}

void Office::adopt(Entity entity, const Behaviour& behaviour) {
  revised_ = true;
  const auto* record = world_.try_get<AgentRecord>(entity);
  if (record) {  // It has had another behaviour, or is a new child.
    world_.patch(entity, [](AgentRecord& known) { known.started = false; });
    world_.remove<AgentPlan>(entity);
    world_.remove<AgentFaults>(entity);
    world_.remove<AgentTimers>(entity);
    if (world_.has<AgentAgenda>(entity))
      world_.patch(entity, [](AgentAgenda& agenda) { agenda = {agenda.issued, {}, {}, {}}; });
  } else {
    world_.set(entity, AgentRecord{});
  }
  world_.set(entity, Value{*behaviour.marker});
  out_->sent.push_back({entity, &start_letter});
  seat_system_agent(entity, behaviour);
}

void Office::seat_system_agent(Entity agent, const Behaviour& behaviour) {
  if (!behaviour.is_system) return;
  const Entity last = find_system_agent(world_, cast_, behaviour.name());
  if (last == agent) return;
  world_.patch_resource([&](AgentDirectory& directory) {
    std::ranges::find(directory.system_agents, behaviour.name(), &AgentDirectory::SystemAgent::name)->entity =
        agent;
  });
  stop({last});
}

Entity Office::make(const Spawning& order) {
  if (!order.make) return world_.spawn_values(order.components);
  const std::size_t before = world_.count(*cast_.records);
  const Entity made = order.make(world_, order.components);
  if (world_.count(*cast_.records) != before) {  // It has copied agents that have already started.
    revised_ = true;
    index_all(world_.tick() + 1);
  }
  return made;
}

void Office::adopt_child(Entity child, Entity parent) {
  if (!cast_.of_entity(world_, child))
    throw Error{Code::invalid_argument,
                "agent " + to_string(parent) + " started a child that has no agent's state"};
  world_.set(child, AgentRecord{parent});
  links_.push_back({child_key(parent), child});
}

void Office::watch(Entity watcher, Entity watched) {
  const auto* agenda = world_.try_get<AgentAgenda>(watcher);
  if (!agenda || std::ranges::count(agenda->watched, watched) == 0) return;
  links_.push_back({watcher_key(watched), watcher});
  if (!cast_.of_entity(world_, watched)) notify(watcher, Purpose::notice, {watched, {}});
}

std::vector<Entity> Office::children_of(Entity parent) {
  return linked(child_key(parent), [&](Entity agent) {
    const auto* record = world_.try_get<AgentRecord>(agent);
    return record && record->parent == parent;
  });
}

void Office::notify(Entity to, Purpose purpose, const AgentStopped& stopped) {
  out_->send(to, {.type = cast_.signal_named(type_of<AgentStopped>().name), .purpose = purpose}, &stopped);
}

void Office::announce(const Stopping& order, Entity parent) {
  const AgentStopped stopped{order.agent, order.error};
  if (parent) notify(parent, order.escalates ? Purpose::escalation : Purpose::notice, stopped);
  const auto is_watching = [&](Entity agent) {
    const auto* agenda = world_.try_get<AgentAgenda>(agent);
    return agent != parent && agenda && std::ranges::count(agenda->watched, order.agent) > 0;
  };
  for (const Entity watcher : linked(watcher_key(order.agent), is_watching))
    notify(watcher, Purpose::notice, stopped);
}

void Office::stop(const Stopping& order) {
  std::vector<Entity> doomed;  // Descendants, whose parents are not told.
  if (order.extent == Stopping::Extent::children) {
    doomed = children_of(order.agent);
  } else if (world_.alive(order.agent)) {
    const auto* record = world_.try_get<AgentRecord>(order.agent);
    const Behaviour* behaviour = cast_.of_entity(world_, order.agent);
    const Entity parent = record ? record->parent : Entity{};
    if (record || behaviour) {
      announce(order, parent);
      doomed = children_of(order.agent);
    }
    if (const auto* agenda = world_.try_get<AgentAgenda>(order.agent);
        agenda && agenda->issued > world_.resource<AgentDirectory>().retired_number) {
      world_.patch_resource(
          [issued = agenda->issued](AgentDirectory& directory) { directory.retired_number = issued; });
    }
    if (behaviour) {
      world_.remove(order.agent, *behaviour->state);
      world_.remove(order.agent, *behaviour->marker);
    }
    for (const Type* type :
         {cast_.types.record, cast_.types.faults, cast_.types.timers, cast_.types.agenda, cast_.types.plan})
      world_.remove(order.agent, *type);
    if (parent || order.extent == Stopping::Extent::entity || world_.types_of(order.agent).empty())
      world_.despawn(order.agent);
  }
  for (std::size_t at = 0; at < doomed.size(); ++at) {
    const Entity child = doomed[at];
    if (!world_.alive(child)) continue;
    world_.despawn(child);
    announce({child}, {});
    std::ranges::copy(children_of(child), std::back_inserter(doomed));
  }
}

}  // namespace orrery::agents
