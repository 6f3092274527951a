/// Keeping the index, and taking in what is due or comes from outside.

#include "agents/office.hpp"

#include <orrery/core/emit.hpp>

#include "agents/outside.hpp"

namespace orrery::agents {
namespace {

AgentIndex::Basis basis_of(const World& world, const Cast& cast) {
  const auto* revision = world.try_resource<AgentRevision>();
  return {cast.serial, revision ? revision->number : 0, world.tick_rate()};
}

const AgentIndex* current_index(const World& world, const Cast& cast) {
  const auto* index = world.try_resource<AgentIndex>();
  return index && index->basis == basis_of(world, cast) ? index : nullptr;
}

Purpose purpose_of(const Signal& signal) {
  if (signal.to.request != 0) return Purpose::answer;
  if (signal.content.type == type_of<SignalBounced>().name) return Purpose::bounce;
  if (!signal.to.topic.empty()) return Purpose::news;
  return signal.from.request != 0 ? Purpose::request : Purpose::signal;
}

}  // namespace

Office::Office(World& world, const Cast& cast, Results& out) : world_(world), cast_(cast), out_(&out) {
  if (const AgentIndex* known = current_index(world, cast)) {
    index_ = *known;
    return;
  }
  index_all(world.tick());
}

void Office::index_all(std::uint64_t from) {
  for (const Entity agent : world_.entities(*cast_.records)) {
    if (const auto parts = parts_of(agent)) index(*parts, from);
  }
}

bool Office::has_work(const World& world, const Cast& cast) {
  const AgentIndex* index = current_index(world, cast);
  const auto has_any = [&](const Query& query) { return world.count(query) > 0; };
  return !index || index->alarms.lowest() <= world.tick() || world.try_resource<AgentMail>() ||
         std::ranges::any_of(cast.newcomers, has_any) || std::ranges::any_of(cast.leavers, has_any) ||
         has_any(*cast.orphans);
}

void Office::index(const AgentParts& parts, std::uint64_t from) {
  if (const std::uint64_t due = parts.next_due(from, world_.tick_rate()); due != never)
    set_alarm({due, parts.entity});
  for (const std::uint64_t key : parts.link_keys()) links_.push_back({key, parts.entity});
}

void Office::note(Results& results) {
  revised_ |= results.revised;
  alarms_.insert(alarms_.end(), results.alarms.begin(), results.alarms.end());
  links_.insert(links_.end(), results.links.begin(), results.links.end());
}

void Office::flush_links() {
  index_.links.add(std::exchange(links_, {}), [&](const IndexEntry& link) {
    const auto* agenda = world_.try_get<AgentAgenda>(link.agent);
    const auto* record = world_.try_get<AgentRecord>(link.agent);
    return (record && child_key(record->parent) == link.key) ||
           (agenda && (std::ranges::count(agenda->topics, link.key, topic_key) > 0 ||
                       std::ranges::count(agenda->watched, link.key, watcher_key) > 0));
  });
}

std::vector<Entity> Office::linked(std::uint64_t key, FunctionRef<bool(Entity)> is_linked) {
  flush_links();
  std::vector<Entity> agents = index_.links.find(key);
  std::erase_if(agents, [&](Entity agent) { return !is_linked(agent) || !parts_of(agent); });
  return agents;
}

std::vector<Entity> Office::subscribers(const std::string& topic) {
  return linked(topic_key(topic), [&](Entity agent) {
    const auto* agenda = world_.try_get<AgentAgenda>(agent);
    return agenda && std::ranges::count(agenda->topics, topic) > 0;
  });
}

void Office::wake_those_due() {
  const std::uint64_t now = world_.tick();
  const double tick_rate = world_.tick_rate();
  index_.alarms.add(std::exchange(alarms_, {}),
                    [&](const IndexEntry& alarm) { return world_.alive(alarm.agent); });
  for (const Entity agent : index_.alarms.take_up_to(now)) {
    const auto parts = parts_of(agent);
    const std::uint64_t due = parts ? parts->next_due(now, tick_rate) : never;
    if (due == now) {
      out_->sent.push_back({agent, &alarm_letter});
    } else if (due != never) {
      set_alarm({due, agent});
    }
  }
}

void Office::accept(const Signal& signal) {
  const Recipient& to = signal.to;
  if (!to.world.empty()) {
    cast_.require_outgoing(to);
    return emit(world_, OutgoingSignal{signal});
  }
  const Type* type = cast_.signal_named(signal.content.type);
  const std::optional<Value> value = type ? signal.content.read(*type) : std::nullopt;
  const Letter head{value ? type : cast_.signal_named(declared_name<Packed>), signal.from.entity,
                    to.request != 0 ? to.request : signal.from.request, purpose_of(signal),
                    signal.from.world.empty() ? nullptr : &signal.from.world};
  const Letter* letter = write_letter(out_->arena, head, value ? value->data() : &signal.content);
  if (to.topic.empty())
    return out_->sent.push_back(
        {to.agent.empty() ? to.entity : find_system_agent(world_, cast_, to.agent), letter});
  for (const Entity subscriber : subscribers(to.topic)) out_->sent.push_back({subscriber, letter});
}

void Office::close() {
  flush_links();
  index_.alarms.add(std::exchange(alarms_, {}),
                    [&](const IndexEntry& alarm) { return world_.alive(alarm.agent); });
  index_.basis = basis_of(world_, cast_);
  if (revised_) world_.set_resource(AgentRevision{++index_.basis.revision});
  world_.set_resource(index_);
}

}  // namespace orrery::agents
