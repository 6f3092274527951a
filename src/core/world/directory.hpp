#pragma once

#include <orrery/core/lookup.hpp>

#include "core/storage/state.hpp"

namespace orrery::detail {

/// The directory of a baseline, which it keeps alive.
std::shared_ptr<const Directory> make_directory(StateRef baseline, const Type& type, std::uint64_t lineage);

}  // namespace orrery::detail
