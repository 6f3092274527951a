#include "agents/index.hpp"

#include <algorithm>

#include "core/schema/binary.hpp"

namespace orrery::agents {
namespace {

std::vector<Entity> distinct(std::vector<Entity> agents) {
  std::ranges::sort(agents);
  agents.erase(std::unique(agents.begin(), agents.end()), agents.end());
  return agents;
}

std::uint64_t next_of_plan(const AgentPlan& plan, std::uint64_t from) {
  using enum AgentPlan::Stage;
  if (plan.phase == PlanView::Phase::idle) return plan.wake == 0 ? never : std::max(from, plan.wake);
  if (plan.phase != PlanView::Phase::acting) return from;
  if (plan.stage == waiting) return never;
  return plan.stage == ready || plan.stage == timing ? std::max(from, plan.wake) : from;
}

}  // namespace

void SortedRuns::add(std::vector<IndexEntry> entries, FunctionRef<bool(const IndexEntry&)> is_current) {
  if (entries.empty()) return;
  std::ranges::sort(entries);
  while (!runs_.empty() && runs_.back().entries.size() <= 2 * entries.size()) {
    const auto newer = static_cast<std::ptrdiff_t>(entries.size());
    std::ranges::copy_if(runs_.back().entries, std::back_inserter(entries), is_current);
    std::ranges::inplace_merge(entries, entries.begin() + newer);
    runs_.pop_back();
  }
  entries.erase(std::unique(entries.begin(), entries.end()), entries.end());
  const auto owner = std::make_shared<const std::vector<IndexEntry>>(std::move(entries));
  runs_.push_back({owner, *owner});
}

std::uint64_t SortedRuns::lowest() const {
  std::uint64_t key = never;
  for (const Run& run : runs_) key = std::min(key, run.entries.front().key);
  return key;
}

std::vector<Entity> SortedRuns::find(std::uint64_t key) const {
  std::vector<Entity> agents;
  for (const Run& run : runs_) {
    for (const IndexEntry& entry : std::ranges::equal_range(run.entries, key, {}, &IndexEntry::key))
      agents.push_back(entry.agent);
  }
  return distinct(std::move(agents));
}

std::vector<Entity> SortedRuns::take_up_to(std::uint64_t key) {
  std::vector<Entity> agents;
  for (Run& run : runs_) {
    for (; !run.entries.empty() && run.entries.front().key <= key; run.entries = run.entries.subspan(1))
      agents.push_back(run.entries.front().agent);
  }
  std::erase_if(runs_, [](const Run& run) { return run.entries.empty(); });
  return distinct(std::move(agents));
}

std::uint64_t topic_key(std::string_view topic) { return hash_text(topic); }
std::uint64_t watcher_key(Entity watched) { return watched.bits(); }
std::uint64_t child_key(Entity parent) { return ~parent.bits(); }

std::optional<AgentParts> AgentParts::of(const WorldView& world, const Cast& cast, Entity agent) {
  const Behaviour* behaviour = cast.of_entity(world, agent);
  if (!behaviour) return std::nullopt;
  const AgentParts parts{cast, agent, *behaviour,
                         [&](const Type& type) { return world.try_get(agent, type); }};
  return parts.record ? std::optional{parts} : std::nullopt;
}

std::uint64_t AgentParts::next_due(std::uint64_t from, double tick_rate) const {
  if (!record->started) return std::max(from, faults ? faults->resume_at : 0);
  std::uint64_t due = next_thought(*behaviour, entity, from, tick_rate);
  if (plan) due = std::min(due, next_of_plan(*plan, from));
  if (timers) {
    for (const Timer& timer : timers->timers) due = std::min(due, timer.next(from));
  }
  if (!agenda) return due;
  for (const AgentAgenda::Awaited& awaited : agenda->awaited)
    due = std::min(due, std::max(from, awaited.due));
  return due;
}

std::vector<std::uint64_t> AgentParts::link_keys() const {
  std::vector<std::uint64_t> keys;
  if (record->parent) keys.push_back(child_key(record->parent));
  if (!agenda) return keys;
  std::ranges::transform(agenda->topics, std::back_inserter(keys), topic_key);
  std::ranges::transform(agenda->watched, std::back_inserter(keys), watcher_key);
  return keys;
}

std::uint64_t next_thought(const Behaviour& behaviour, Entity agent, std::uint64_t from, double tick_rate) {
  if (behaviour.goals.empty() || behaviour.think_seconds == 0) return never;
  const std::uint64_t period = std::max<std::uint64_t>(ticks_in(behaviour.think_seconds, tick_rate), 1);
  return from + (period - (from + agent.index) % period) % period;
}

}  // namespace orrery::agents
