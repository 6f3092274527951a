#pragma once

/// The binary form of the difference between two states. A whole state is its difference from an empty one.
/// docs/formats.md lays it out.

#include "core/rules/registry.hpp"
#include "core/schema/binary.hpp"

namespace orrery::detail {

/// What precedes a table.
enum class TableMark : std::uint8_t { end, by_key, by_types };

void encode_state(ByteWriter& out, Registry& registry, const State& before, const State& after);

/// Whatever the bytes, the result is safe to use. Only its hash can tell whether it is the right one.
StateRef decode_state(ByteReader& in, Registry& registry, const State& before);

[[noreturn]] void throw_damaged_state(const std::string& why);

}  // namespace orrery::detail
