#pragma once

#include <atomic>
#include <deque>
#include <mutex>

#include "agents/behaviour.hpp"
#include "core/storage/table.hpp"

namespace orrery::agents {

/// The name of the system, and of its stage.
inline constexpr const char* system_name = "agents";

/// All that a game has declared about agents. It is a service of that game, and does not hold it.
class Cast {
 public:
  /// The game's own types for the engine's components.
  struct Types {
    const Type* record;
    const Type* faults;
    const Type* timers;
    const Type* agenda;
    const Type* plan;
  };
  using Work = std::function<Value(const void*, const WorkContext&)>;

  explicit Cast(Game& game);

  /// Ends the declaring. Every way into a world calls it. Throws if a system writes a claimed type.
  void seal(const WorldView& world) {
    if (!sealed_.load(std::memory_order_acquire)) seal_now(world.game());
  }

  // These give null if there is none.
  const Behaviour* with_state(const Type* state) const;
  const Behaviour* claimant_of(const Type* type) const;
  /// Throws if the table has the states of two.
  const Behaviour* in_table(const detail::Table& table) const;
  const Behaviour* of_entity(const WorldView& world, Entity entity) const;
  /// A type that some agent handles, or that the engine sends.
  const Type* signal_named(std::string_view name) const;

  /// Throws `Code::not_found`.
  const Behaviour& system_agent_named(std::string_view name) const;
  /// Throws if this is the state of a system agent, which no agent may replace.
  void require_no_usurper(const Type& state) const;
  /// Throws unless something carries signals to other worlds.
  void require_outgoing(const Recipient& to) const;

  const Types types;
  const std::uint64_t serial;
  std::deque<Behaviour> behaviours;
  std::map<std::string_view, const Type*> signals;
  std::map<const Type*, Work> work;
  std::uint32_t rounds = default_agent_rounds;
  bool has_outgoing = false;

  // From sealing on
  std::vector<Query> newcomers;  ///< For each behaviour: its state with no marker.
  std::vector<Query> leavers;    ///< Its marker with no state.
  std::optional<Query> records;
  std::optional<Query> orphans;  ///< A record with no state.
  std::size_t system_agents = 0;

  /// What a signal last cost, which decides whether threads are worth their while. No result depends on it.
  mutable std::atomic<float> nanoseconds_a_signal{1000};

 private:
  void seal_now(const Game& game);
  void require_sole_writers(const Game& game) const;

  std::atomic<bool> sealed_{false};
  std::mutex sealing_;
};

/// Adds agents to the game if it has none. Throws once the game has had a world.
Cast& open_cast(Game& game);

/// Gives a world the engine's resources and its system agents, where it lacks them.
void furnish(World& world, const Cast& cast);
/// Null if the world has no such system agent, or it has stopped.
Entity find_system_agent(const WorldView& world, const Cast& cast, std::string_view name);

}  // namespace orrery::agents
