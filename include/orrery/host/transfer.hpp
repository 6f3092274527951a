#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <orrery/core/world.hpp>
#include <orrery/host/settings.hpp>

namespace orrery {

enum class Transfer : std::uint8_t { move, copy };

/// Takes entities, with all that is under them, to another world of any game, and returns the newcomer for
/// each of `roots`. If it throws, neither world has changed. Not inside a loop or a tick.
///
/// References among the entities follow them. A reference to something left behind becomes null, and a root
/// whose parent stays keeps its world pose. After a move, a reference from something left behind is dead.
///
/// Throws `Code::limit` if `to` would have more entities or bytes than `budget` allows.
std::vector<Handle> transfer(std::span<const Handle> roots, World& from, World& to,
                             Transfer how = Transfer::move, const Budget& budget = {});

}  // namespace orrery
