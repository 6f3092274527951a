#pragma once

#include <span>

#include "script/machine/machine.hpp"

namespace orrery::script {

std::span<const Native> vector_methods();

}  // namespace orrery::script
