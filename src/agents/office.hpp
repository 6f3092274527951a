#pragma once

#include "agents/results.hpp"

namespace orrery::agents {

/// The part of the agents' turn that has the world alone: it starts and stops agents, wakes them, and takes
/// in signals from outside. What it sends goes to the `Results` that it was last given.
class Office {
 public:
  Office(World& world, const Cast& cast, Results& out);

  /// Whether a turn with no signals and no changed records would do anything. It visits no agent.
  static bool has_work(const World& world, const Cast& cast);

  void write_to(Results& out) { out_ = &out; }
  /// An agent that was copied, transferred or loaded from a scene.
  void arrived(Entity agent);
  /// One whose entity was despawned.
  void departed(Entity agent, const AgentRecord& record);
  /// Starts the entities that have gained a behaviour's state, and stops those that have lost it.
  void take_stock();
  void accept(const Signal& signal);
  void wake_those_due();

  Entity make(const Spawning& order);
  void adopt_child(Entity child, Entity parent);
  void watch(Entity watcher, Entity watched);
  void stop(const Stopping& order);
  /// Takes what an activation has left for the index.
  void note(Results& results);
  void set_alarm(IndexEntry alarm) { alarms_.push_back(alarm); }
  std::vector<Entity> subscribers(const std::string& topic);

  /// Stores the index.
  void close();

 private:
  std::optional<AgentParts> parts_of(Entity agent) const { return AgentParts::of(world_, cast_, agent); }
  /// Both list agents as due from that tick on.
  void index(const AgentParts& parts, std::uint64_t from);
  void index_all(std::uint64_t from);
  /// Those for which `is_linked` holds, of the agents under that key.
  std::vector<Entity> linked(std::uint64_t key, FunctionRef<bool(Entity)> is_linked);
  std::vector<Entity> children_of(Entity parent);
  void flush_links();
  void adopt(Entity entity, const Behaviour& behaviour);
  void seat_system_agent(Entity agent, const Behaviour& behaviour);
  void announce(const Stopping& order, Entity parent);
  void notify(Entity to, Purpose purpose, const AgentStopped& stopped);

  World& world_;
  const Cast& cast_;
  Results* out_;
  AgentIndex index_;
  std::vector<IndexEntry> alarms_;  ///< These two are not yet in the index.
  std::vector<IndexEntry> links_;
  bool revised_ = false;
};

}  // namespace orrery::agents
