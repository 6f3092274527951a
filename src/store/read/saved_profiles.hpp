#pragma once

#include <orrery/core/migrate.hpp>

#include "store/format/ledger.hpp"

namespace orrery::store {

/// Gives `moved` the change that takes each profile that no room holds to this game, unless it is there
/// already. Throws for one that does not fit. A damaged one is left for its player's next join to report.
void migrate_saved_profiles(Catalog& catalog, const Game& game, DataLoss loss,
                            FunctionRef<void(const PlayerChange&)> moved);

}  // namespace orrery::store
