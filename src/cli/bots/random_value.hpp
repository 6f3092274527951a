#pragma once

#include <orrery/core/entity.hpp>
#include <orrery/core/random.hpp>
#include <orrery/core/value.hpp>

namespace orrery::cli {

/// A value that a game is likely to take, though its ranges are not known: numbers are from -1 to 1, and
/// texts and lists are short. A reference is `own` or null.
Value random_value(const Type& type, Random& random, Entity own);

}  // namespace orrery::cli
