#pragma once

#include <orrery/core/notes.hpp>

namespace orrery::script {

/// What a type is for. One without notes is what the game's systems take it for.
Role role_of(const Game& game, const Type& type);

}  // namespace orrery::script
