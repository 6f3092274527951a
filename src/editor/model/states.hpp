#pragma once

/// Making a document's `State` from a scene, and from its state in an earlier version of the game.

#include <orrery/core/migrate.hpp>

#include "editor/model/history.hpp"

namespace orrery::editor {

State blank_state(const Game& game);
State state_of(const Game& game, const Scene& scene);

/// The entities of `fresh`, which was spawned from a scene, that have the ids of those that `old` selects.
std::vector<Entity> same_selection(const State& old, const Snapshot& fresh);

/// The state as `scene`, which was captured from it, would load under `game` now.
State read_again(const State& old, const Scene& scene, const Game& game);

struct MovedState {
  State state;
  /// A name changed or a prefab went, so a file that was saved from the old state no longer means this one.
  bool outdates_file = false;
};

/// What the state's scene file would hold under `game`, with what that renames carried over. `loss` is about
/// fields that are gone and did not have their default.
MovedState move_state(const State& old, const Game& game, DataLoss loss);

}  // namespace orrery::editor
