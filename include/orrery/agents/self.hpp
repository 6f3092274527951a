#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <orrery/agents/signals.hpp>

namespace orrery {

namespace agents {
class Activation;
}

/// One action of a workflow.
struct Step {
  std::string action;
  std::optional<Value> parameters = {};  ///< Without them, the action's `consider` or the defaults decide.
};

/// An agent, for the length of one handler. All that the handler does through it is undone if it throws.
///
/// It reads the world as the round found it, with its own writes on top. An entity agent writes its own
/// entity, and a system agent also the types that it claims. Any other write throws `Code::misuse`, and names
/// the owner. Seconds are the world's, and are rounded up to whole ticks.
class Self {
 public:
  explicit Self(agents::Activation& activation) : activation_(&activation) {}
  Self(const Self&) = delete;
  Self& operator=(const Self&) = delete;
  ~Self() = default;

  Entity entity() const;
  Tick tick() const;
  /// A stream keyed by the seed, the tick, the round and the agent.
  Random& random();
  /// Without the agent's writes in this round.
  const World& world() const;

  // State. A reference is good until the handler ends, or sets or removes that component.

  template <class T>
  const T& get() const {
    return get<T>(entity());
  }
  template <class T>
  const T& get(Entity other) const {
    return *static_cast<const T*>(get(other, detail::component_type<T>()));
  }
  /// Null if the entity is dead or lacks the component.
  template <class T>
  const T* try_get(Entity other) const {
    return static_cast<const T*>(try_get(other, detail::component_type<T>()));
  }
  template <class T>
  T& edit() {
    return edit<T>(entity());
  }
  template <class T>
  T& edit(Entity other) {
    return *static_cast<T*>(edit(other, detail::component_type<T>()));
  }
  /// Adds or overwrites. The state of another entity agent takes the place of this one's, which it removes.
  void set(ValueView component) { set(entity(), component); }
  void set(Entity other, ValueView component);
  template <class T>
  void remove() {
    remove(entity(), detail::component_type<T>());
  }
  template <class T>
  const T& resource() const {
    return *static_cast<const T*>(resource(detail::component_type<T>()));
  }
  template <class T>
  T& edit_resource() {
    return *static_cast<T*>(edit_resource(detail::component_type<T>()));
  }

  const void* get(Entity other, const Type& type) const;
  const void* try_get(Entity other, const Type& type) const;
  void* edit(Entity other, const Type& type);
  void remove(Entity other, const Type& type);
  const void* resource(const Type& type) const;
  void* edit_resource(const Type& type);

  // Signals. Those from one sender to one recipient stay in order.

  void send(Entity to, ValueView signal);
  void send(const Recipient& to, ValueView signal);
  /// Returns the request's number. It gets one answer: a reply, a `SignalBounced` or a `RequestTimedOut`.
  std::uint64_t request(Entity to, ValueView signal, double timeout_seconds);
  std::uint64_t request(const Recipient& to, ValueView signal, double timeout_seconds);
  /// Sends to `sender()`. It does nothing where there is none.
  void reply(ValueView signal);
  /// Of the signal at hand. Keep it to answer later. A request takes one answer, so send any more to its
  /// entity.
  Recipient sender() const;
  /// The number of the request or the work that the signal at hand answers, or 0.
  std::uint64_t answers() const;

  void publish(std::string topic, ValueView signal);
  /// These hold from the end of the round, for what is published in it too.
  void subscribe(std::string topic);
  void unsubscribe(std::string_view topic);
  /// For systems, and for `WorldView::events`.
  void emit(ValueView event);

  // Time

  /// Sends the signal to this agent once, or again and again. Returns the timer's number.
  std::uint64_t after(double seconds, ValueView signal);
  std::uint64_t every(double seconds, ValueView signal);
  /// Forgets a timer, a request or slow work.
  void cancel(std::uint64_t number);
  /// As `request`, for work that the game has declared with `add_work`.
  std::uint64_t start_work(ValueView work, double timeout_seconds);

  // Life

  /// Makes an entity from components at the end of the round, as for a prefab. If it throws, the tick fails.
  using Maker = std::function<Entity(World&, std::span<const Value>)>;

  /// The entity appears at the end of the round. Its id is provisional, and becomes the real one wherever the
  /// agent has stored or sent it.
  Entity spawn(std::vector<Value> components, Maker make = {});
  /// The same for an agent that stops with this one, and escalates to it.
  Entity start_child(std::vector<Value> components, Maker make = {});
  /// Gets an `AgentStopped` when that agent stops, or soon if it is none.
  void watch(Entity agent);
  void unwatch(Entity agent);
  /// Ends this agent or a child of it, and takes its state off its entity. An entity with nothing else goes.
  void stop() { stop(entity()); }
  void stop(Entity agent);
  /// Ends this agent and its entity.
  void despawn();

  // Actions

  /// Does these actions in order, in place of any plan. If one fails for good, those before it are undone,
  /// last first. A `PlanEnded` follows. Throws if a workflow is already under way.
  void perform(std::string workflow, const std::vector<Step>& steps);
  /// The same for a workflow that the behaviour declares.
  void perform(std::string_view workflow);
  /// Ends the step that is under way, such as one that is `Progress::waiting`. It does nothing in the handler
  /// of an answer to what was asked before that step, or before this try of it.
  void finish_step(bool succeeded);
  /// Those of the action at hand.
  template <class T>
  const T& parameters() const {
    return parameters().as<T>();
  }
  const Value& parameters() const;

 private:
  agents::Activation* activation_;
};

}  // namespace orrery
