#pragma once

/// Takes history out of a store. Each belongs inside a transaction, and is safe while other nodes write.

#include "store/format/catalog.hpp"

namespace orrery::store {

std::vector<std::uint64_t> all_shelves(Catalog& catalog);
/// Those that have log rows and no worlds.
std::vector<std::uint64_t> empty_shelves(Catalog& catalog);

/// Deletes the snapshots that a shelf's worlds need only for times before `horizon`. Each keeps one from no
/// later than that, which has just been read back whole, and all that follows it.
void prune(Catalog& catalog, std::uint64_t shelf, std::uint64_t horizon);
/// Deletes some of a shelf's oldest log rows that no world needs. False if there are more.
bool sweep(Catalog& catalog, std::uint64_t shelf);

/// Its steps stay in the log.
void erase_world(Catalog& catalog, std::uint64_t world);
/// Takes the steps of erased worlds out of a shelf's rows. It reads them all.
void scrub(Catalog& catalog, std::uint64_t shelf);

}  // namespace orrery::store
