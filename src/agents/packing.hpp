#pragma once

/// Values that a world's state holds as bytes.

#include <orrery/agents/signals.hpp>

#include "agents/state.hpp"

namespace orrery::agents {

/// Describes a type in the world's `AgentDirectory`, unless that has it, and returns its place there.
std::uint32_t store_type(World& world, const Type& type);
const Type& described_type(const AgentDirectory::StoredType& stored);
/// Brings a value to the type that the game now has for it. Throws if it does not fit.
Value migrated(const WorldView& world, const Value& old, const Type& wanted);
/// Also if the type has changed since the value was packed. Throws if that cannot be done.
Value unpack(const WorldView& world, const Packed& packed, const Type& wanted);
/// As JSON, for people. Empty if nothing describes its type.
std::string content_text(const WorldView& world, const Packed& packed);

/// Null if the game has met no type of that name.
const Type* find_type(const WorldView& world, std::string_view name);

}  // namespace orrery::agents
