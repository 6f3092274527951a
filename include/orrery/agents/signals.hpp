#pragma once

/// A signal is any plain struct. This is how code that is not an agent sends one, and what the engine sends.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <orrery/core/value_view.hpp>
#include <orrery/core/world.hpp>

namespace orrery {

/// Where a signal goes or came from. One of the first three says who. It can be kept in a component.
struct Recipient {
  Entity entity = {};
  std::string agent = {};     ///< A system agent, by the name of its state.
  std::string topic = {};     ///< All that subscribe to it.
  std::string world = {};     ///< Empty for this one. For another, see `link_agents`.
  std::uint64_t request = 0;  ///< Of a sender that waits: a signal to it is the answer.
};

/// A value of any type, in a form that components, events and messages can hold.
struct Packed {
  /// Nothing if it holds another type.
  template <class T>
  std::optional<T> read() const {
    const std::optional<Value> value = read(type_of<T>());
    return value ? std::optional{value->as<T>()} : std::nullopt;
  }
  /// Nothing unless it has this type's name and fields.
  std::optional<Value> read(const Type& wanted) const;

  std::string type;
  std::uint64_t shape = 0;
  std::vector<std::uint8_t> body;
  std::vector<Entity> references;  ///< Kept apart from the body, so that copies and transfers remap them.
};

Packed pack(ValueView value);

/// An event or an input that the agents receive at their next turn: `emit({{shop}, pack(Buy{})})`.
struct Signal {
  Recipient to;
  Packed content;
  Recipient from = {};
};

/// Sends from a system that takes `World&`, or between ticks.
void send(World& world, const Recipient& to, ValueView signal);

/// The entity of a system agent. Null if it has stopped. Throws `Code::not_found` for an unknown name.
Entity system_agent_in(const WorldView& world, std::string_view name);

// Signals from the engine. The first three also end the request or the slow work that they are about.

/// To the sender of a signal that no handler finished.
struct SignalBounced {
  enum class Reason : std::uint8_t {
    dead,         ///< The recipient has died or stopped, or never was an agent.
    full,         ///< Its mailbox is full.
    unhandled,    ///< It has no handler for the type.
    failed,       ///< The handler failed. Only a request is told.
    unreachable,  ///< The bus could not carry it to the other world.
  };
  Reason reason = Reason::dead;
  Entity to = {};
  std::string signal = {};  ///< The name of its type.
};

struct RequestTimedOut {};

struct WorkFailed {
  std::string error;
};

/// To an agent's parent, and to those that watch it. Leaving the world counts.
struct AgentStopped {
  Entity agent;
  std::string error;  ///< Empty unless it failed.
};

/// To the agent itself, when its plan or workflow is over.
struct PlanEnded {
  std::string goal;  ///< Or the workflow.
  bool succeeded = false;
  std::string failed_step = {};
};

// These leave the plain names to games.
template <>
inline constexpr std::string_view declared_name<Signal> = "AgentSignal";
template <>
inline constexpr std::string_view declared_name<Recipient> = "AgentRecipient";
template <>
inline constexpr std::string_view declared_name<Packed> = "PackedValue";

}  // namespace orrery
