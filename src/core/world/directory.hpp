#pragma once

#include <orrery/core/lookup.hpp>

#include "core/storage/state.hpp"

namespace orrery::detail {

/// The directory of a baseline, which it keeps alive with the game that its tables point into.
std::shared_ptr<const Directory> make_directory(StateRef baseline, const Type& type, std::uint64_t lineage,
                                                std::shared_ptr<const void> game);

}  // namespace orrery::detail
