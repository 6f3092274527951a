#pragma once

#include "agents/results.hpp"
#include "core/rules/registry.hpp"

namespace orrery::agents {

/// What all agents share in one round. The world does not change during it.
struct Round {
  const World& world;
  const detail::State& state;
  detail::Registry& registry;
  const Cast& cast;
  Tick tick;
  double tick_rate;
  std::uint32_t number;
};

/// Runs the agents that these sorted deliveries are for. Any thread may, with `out` to itself.
void run_agents(const Round& round, std::span<const Delivery> deliveries, Results& out);

/// One agent in one round. Its types are the game's own, and it checks no ownership.
class Activation {
 public:
  enum class Standing : std::uint8_t { active, backing_off, leaving };

  Activation(const Round& shared, Results& results, const Behaviour& kind, Entity agent,
             const detail::Table& table, std::uint32_t row)
      : round(shared), out(results), behaviour(kind), entity(agent), table_(table), row_(row) {}

  void run(std::span<const Delivery> deliveries);

  /// As the round found it.
  const void* stored(Entity other, const Type& type) const {
    if (other == entity) return detail::component_at(table_, type, row_);
    const detail::Location* location = round.state.locate(other);
    return location ? detail::component_at(*round.state.table(location->archetype), type, location->row)
                    : nullptr;
  }
  const void* find(Entity other, const Type& type) const {
    const Write* write = out.ledger.find(other, &type);
    if (!write) return stored(other, type);
    return write->present ? write->value : nullptr;
  }
  /// Null if there is none.
  void* edit(Entity other, const Type& type) {
    if (Write* write = out.ledger.find(other, &type))
      return write->present ? out.ledger.reopen(*write).value : nullptr;
    const void* current = stored(other, type);
    return current ? out.ledger.add(other, type, current).value : nullptr;
  }
  /// Null removes.
  void set(Entity other, const Type& type, const void* value);

  // The engine's components. Editing one makes it if need be.
  AgentParts parts() const;
  const AgentTimers* timers() const {
    return static_cast<const AgentTimers*>(find(entity, *round.cast.types.timers));
  }
  const AgentAgenda* agenda() const {
    return static_cast<const AgentAgenda*>(find(entity, *round.cast.types.agenda));
  }
  const AgentPlan* plan() const {
    return static_cast<const AgentPlan*>(find(entity, *round.cast.types.plan));
  }
  AgentTimers& edit_timers() { return edit_own<AgentTimers>(*round.cast.types.timers); }
  AgentAgenda& edit_agenda() { return edit_own<AgentAgenda>(*round.cast.types.agenda); }
  AgentPlan& edit_plan() { return edit_own<AgentPlan>(*round.cast.types.plan); }

  /// For the state to keep.
  Packed keep(ValueView value);
  /// The tick at which that long has passed. It is never this one.
  std::uint64_t tick_after(double seconds) const;
  bool is_active() const { return standing == Standing::active; }

  /// Calls game code as a transaction. If that throws, it is undone, and this returns the message.
  template <class Call>
  std::optional<std::string> attempt(const Call& code) {
    const Mark mark{out.sent.size(), out.orders.size(), standing};
    out.ledger.begin_handler();
    try {
      Self self{*this};
      code(self);
    } catch (...) {
      return undo(mark);
    }
    out.ledger.keep_handler();
    return std::nullopt;
  }
  /// The same, with the policy after a failure. True if there was none.
  template <class Call>
  bool supervise(const std::string& during, const Call& code) {
    const std::optional<std::string> error = attempt(code);
    if (error) fail(during, *error);
    return !error;
  }
  /// Of a failure that the policy does not see.
  void report(const std::string& during, const std::string& error);

  const Round& round;
  Results& out;
  const Behaviour& behaviour;
  const Entity entity;

  // For `Self`
  Standing standing = Standing::active;
  const Letter* letter = nullptr;  ///< The one at hand.
  std::uint32_t spawned = 0;
  std::optional<Random> random;
  std::vector<std::unique_ptr<Value>> parameters;  ///< Those that have been handed out.

 private:
  struct Mark {
    std::size_t sent;
    std::size_t orders;
    Standing standing;
  };

  template <class T>
  T& edit_own(const Type& type) {
    revised_ = true;
    if (!find(entity, type)) set(entity, type, Value{type}.data());
    return *static_cast<T*>(edit(entity, type));
  }

  /// Of the exception that is being handled.
  std::string undo(const Mark& mark);
  void start();
  void receive(const Delivery& delivery);
  /// False if the letter concerns the agent no further.
  bool take_in(const Letter& received);
  void hold(const Delivery& delivery);
  /// True if anything was due.
  bool fire_due();
  void fire_timer(std::uint64_t number);
  void time_out(std::uint64_t number);
  void fail(const std::string& during, const std::string& error);
  void restart(AgentFaults faults);
  void set_alarm(bool has_none);

  const detail::Table& table_;
  std::uint32_t row_;
  bool revised_ = false;
};

}  // namespace orrery::agents
