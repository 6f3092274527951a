#pragma once

/// What a rule can do with `world`, an entity and `self`.

#include <span>

#include <orrery/agents/signals.hpp>

#include "script/api/context.hpp"
#include "script/values/values.hpp"

namespace orrery::script {

class Catalog;

/// Before a component's name in a query, for the entities that lack it.
inline constexpr std::string_view negation = "not ";

/// Makes the objects that rules are given.
void open_objects(Machine& machine);

// The methods of `world`, by subject.
std::span<const Native> entity_making_methods();
std::span<const Native> query_methods();
std::span<const Native> message_methods();
std::span<const Native> space_methods();
/// All of those.
const std::vector<Native>& world_methods();
std::span<const Native> entity_methods();
std::span<const Native> self_methods();

/// For a method of `world`. Throws if it was called with a dot.
Context& world_call(Machine& machine);

/// What `spawn` was given: perhaps a prefab's name, and then components.
struct Order {
  std::string prefab;
  std::vector<Value> components;  ///< Those that the prefab has too start as its own.
};
Order order_at(Machine& machine, int index);
/// The message for a name that is not among `prefabs`.
std::string no_prefab(const Catalog& catalog, std::string_view name, const std::vector<std::string>& prefabs);
/// In an agent.
Entity spawn_later(Self& self, Order order, bool as_child);

inline std::string parameters_type_name(const std::string& action) { return action + "Parameters"; }

/// An entity, a system agent's name, or a table of the fields of a `Recipient`.
Recipient recipient_at(Machine& machine, int index);
/// The arguments of `tell`, as the event that a server acts on.
Value telling_at(Machine& machine);
/// Throws if only the server may see the event.
void require_seen_by_players(const Game& game, const Type& event);
/// Checks the keys of a table of options, which may be nil, and returns the index of its contents.
int push_options(Machine& machine, int index, std::string_view owner,
                 const std::vector<std::string_view>& names);
int give_number(Machine& machine, std::uint64_t number);

}  // namespace orrery::script
