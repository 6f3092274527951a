#pragma once

/// Takes history out of a store. Each belongs inside a transaction.

#include "store/format/catalog.hpp"

namespace orrery::store {

/// Deletes what a shelf's worlds need only for times before `horizon`. Each keeps a snapshot from no later
/// than that, which has just been read back whole, and all that follows it.
void prune(Catalog& catalog, std::uint64_t shelf, std::uint64_t horizon);

/// Also takes its steps out of the log rows that it shares.
void erase_world(Catalog& catalog, std::uint64_t world);

}  // namespace orrery::store
