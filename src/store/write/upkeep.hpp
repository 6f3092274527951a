#pragma once

/// Takes history out of a store. Each belongs inside a transaction.

#include "store/format/catalog.hpp"

namespace orrery::store {

/// Deletes what a shelf's worlds need only for times before `horizon`. Each keeps a snapshot from no later
/// than that, which has just been read back whole, and all that follows it.
void prune(Catalog& catalog, std::uint64_t shelf, std::uint64_t horizon);

/// Its steps stay in the log.
void erase_world(Catalog& catalog, std::uint64_t world);
/// Takes the steps of erased worlds out of a shelf's rows. It reads them all.
void scrub(Catalog& catalog, std::uint64_t shelf);

}  // namespace orrery::store
