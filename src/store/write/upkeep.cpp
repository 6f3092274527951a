#include "store/write/upkeep.hpp"

#include <algorithm>

#include "store/format/steps.hpp"

namespace orrery::store {
namespace {

/// Returns the first commit that the world still needs, or `none`.
std::uint64_t prune_snapshots(Catalog& catalog, const WorldRow& world, std::uint64_t horizon,
                              std::uint64_t none) {
  const std::vector<SnapshotRow> snapshots = catalog.snapshots_of(world.id);
  std::size_t needed = 0;  // The first whose steps are.
  for (std::size_t at = snapshots.size(); at > 0 && needed == 0; --at) {
    const SnapshotRow& listed = snapshots[at - 1];
    if (listed.time > horizon || (listed.since != 0 && !catalog.snapshot(listed).intact)) continue;
    needed = at;
    if (listed.since == 0) break;
    catalog.connection().run("DELETE FROM orrery_snapshots WHERE world = $1 AND step < $2", world.id,
                             listed.step);
    catalog.connection().run("UPDATE orrery_snapshots SET since = 0 WHERE world = $1 AND step = $2", world.id,
                             listed.step);
  }
  if (needed < snapshots.size()) return snapshots[needed].since;
  return world.since != 0 ? world.since : none;
}

}  // namespace

void prune(Catalog& catalog, std::uint64_t shelf, std::uint64_t horizon) {
  const std::uint64_t past_the_end = catalog.shelf_head(shelf) + 1;
  std::uint64_t first_needed = past_the_end;
  for (const WorldRow& world : catalog.worlds(shelf))
    first_needed =
        std::min(first_needed, world.intact ? prune_snapshots(catalog, world, horizon, past_the_end) : 0);
  catalog.connection().run("DELETE FROM orrery_log WHERE shelf = $1 AND number < $2", shelf, first_needed);
}

void erase_world(Catalog& catalog, std::uint64_t world) {
  Connection& connection = catalog.connection();
  connection.run("DELETE FROM orrery_worlds WHERE id = $1", world);
  connection.run("DELETE FROM orrery_snapshots WHERE world = $1", world);
}

void scrub(Catalog& catalog, std::uint64_t shelf) {
  Connection& connection = catalog.connection();
  const std::vector<WorldRow> worlds = catalog.worlds(shelf);
  catalog.each_log_row(shelf, 0, catalog.shelf_head(shelf), [&](LogRow& row) {
    if (!row.intact) return;
    const Bytes plain = decompress(row.data);
    Bytes rest;
    ByteWriter out{rest};
    for (const Run& run : runs_in(plain)) {
      if (std::ranges::count(worlds, run.world, &WorldRow::id) > 0) write_run(out, run);
    }
    if (rest.size() == plain.size()) return;
    row.data = compress(rest);
    connection.run("UPDATE orrery_log SET checksum = $1, data = $2 WHERE shelf = $3 AND number = $4",
                   checksum_of(row), row.data, shelf, row.commit);
  });
}

}  // namespace orrery::store
