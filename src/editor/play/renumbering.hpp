#pragma once

/// A document's entities may get other ids when it is made again from its scene, as by a reload or a revert.

#include "editor/play/carry_edit.hpp"

namespace orrery::editor {

/// Whether an entity of one of the two scenes may be in the other under another id.
bool may_renumber(const Delta& edit);

/// Matches two scenes' entities by the ids that their files would give them. It visits every entity.
struct Renumbering {
  /// `before` may be of an earlier version of the game.
  Renumbering(const Snapshot& before, const Snapshot& after);

  /// Counterparts by the earlier ids, as ones by the later.
  Counterparts applied_to(const Counterparts& counterparts) const;

  Counterparts earlier_ids;  ///< Of each entity of `after`.
  Delta edit;                ///< From `before` to `after`, in the earlier ids. It removes no resource.
};

}  // namespace orrery::editor
