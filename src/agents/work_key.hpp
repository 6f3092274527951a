#pragma once

#include <orrery/core/bytes.hpp>

#include "core/schema/binary.hpp"

namespace orrery::agents {

/// The key that slow work is given, from the one that its world holds. Worlds of one seed hold the same keys,
/// so the name is mixed in. A second call takes it out again, and a key stays odd.
inline std::uint64_t key_in_world(std::uint64_t key, std::string_view world) {
  return key ^ hash_text(world) << 1U;
}

}  // namespace orrery::agents
