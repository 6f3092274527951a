#pragma once

#include <orrery/core/notes.hpp>
#include <orrery/scene/scene.hpp>

namespace orrery::detail {

/// Keeps these types out of a game's reference and its scene files.
template <class... Types>
void declare_bookkeeping(Game& game) {
  (annotate<Types>(game, {.role = Role::internal}), ...);
  (leave_out_of_scenes(game, type_of<Types>()), ...);
}

}  // namespace orrery::detail
