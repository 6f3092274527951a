#include "store/write/upkeep.hpp"

#include <algorithm>

#include "core/schema/binary.hpp"
#include "store/format/steps.hpp"

namespace orrery::store {
namespace {

/// So that no commit waits long.
constexpr std::uint64_t rows_a_sweep = 512;

std::vector<std::uint64_t> numbers_in(const std::vector<Row>& rows) {
  std::vector<std::uint64_t> numbers(rows.size());
  std::ranges::transform(rows, numbers.begin(), [](const Row& row) { return row.number(0); });
  return numbers;
}

void prune_snapshots(Catalog& catalog, const WorldRow& world, std::uint64_t horizon) {
  const std::vector<SnapshotRow> snapshots = catalog.snapshots_of(world.id);
  const auto first_kept = std::find_if(snapshots.rbegin(), snapshots.rend(), [&](const SnapshotRow& listed) {
    return listed.time <= horizon && (listed.since == 0 || catalog.snapshot(listed).intact);
  });
  if (first_kept == snapshots.rend() || first_kept->since == 0) return;
  catalog.connection().run("DELETE FROM orrery_snapshots WHERE world = $1 AND step < $2", world.id,
                           first_kept->step);
  catalog.connection().run("UPDATE orrery_snapshots SET since = 0 WHERE world = $1 AND step = $2", world.id,
                           first_kept->step);
}

}  // namespace

std::vector<std::uint64_t> all_shelves(Catalog& catalog) {
  return numbers_in(catalog.connection().query("SELECT DISTINCT shelf FROM orrery_shelves"));
}

std::vector<std::uint64_t> empty_shelves(Catalog& catalog) {
  return numbers_in(catalog.connection().query(
      "SELECT shelf FROM orrery_shelves EXCEPT SELECT id / $1 FROM orrery_worlds", worlds_a_shelf));
}

void prune(Catalog& catalog, std::uint64_t shelf, std::uint64_t horizon) {
  for (const WorldRow& world : catalog.worlds(shelf)) {
    if (world.intact) prune_snapshots(catalog, world, horizon);
  }
}

bool sweep(Catalog& catalog, std::uint64_t shelf) {
  Connection& connection = catalog.connection();
  // In this order. A row that is committed meanwhile lies past its head, and a world's `since` passes to its
  // next snapshot.
  const std::map<std::uint64_t, std::uint64_t> heads = catalog.heads_of_shelf(shelf);
  const std::vector<WorldRow> worlds = catalog.worlds(shelf);
  if (!std::ranges::all_of(worlds, &WorldRow::intact)) return true;
  std::vector<std::uint64_t> needed = numbers_in(connection.query(
      "SELECT min(since) FROM orrery_snapshots WHERE world >= $1 AND world < $2 AND since <> 0 "
      "GROUP BY since / $3",
      shelf * worlds_a_shelf, (shelf + 1) * worlds_a_shelf, commits_start(1)));
  for (const WorldRow& world : worlds) needed.push_back(world.since);

  for (const auto& [writer, head] : heads) {
    std::uint64_t end = head + 1;
    for (const std::uint64_t commit : needed) {
      if (commit != 0 && writer_of(commit) == writer) end = std::min(end, commit);
    }
    const std::vector<Row> last = connection.query(
        "SELECT number FROM orrery_log WHERE shelf = $1 AND number > $2 AND number < $3 ORDER BY number "
        "LIMIT 1 OFFSET $4",
        shelf, commits_start(writer), end, rows_a_sweep);
    connection.run("DELETE FROM orrery_log WHERE shelf = $1 AND number > $2 AND number < $3", shelf,
                   commits_start(writer), last.empty() ? end : last[0].number(0));
    if (!last.empty()) return false;
    if (end > head) connection.run("DELETE FROM orrery_shelves WHERE shelf = $1 AND head = $2", shelf, head);
  }
  return true;
}

void erase_world(Catalog& catalog, std::uint64_t world) {
  Connection& connection = catalog.connection();
  connection.run("DELETE FROM orrery_worlds WHERE id = $1", world);
  connection.run("DELETE FROM orrery_snapshots WHERE world = $1", world);
}

void scrub(Catalog& catalog, std::uint64_t shelf) {
  Connection& connection = catalog.connection();
  const std::map<std::uint64_t, std::uint64_t> heads = catalog.heads_of_shelf(shelf);
  const std::vector<WorldRow> worlds = catalog.worlds(shelf);
  const auto rewrite = [&](LogRow& row) {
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
  };
  for (const auto& [writer, head] : heads) catalog.each_log_row(shelf, commits_start(writer), head, rewrite);
}

}  // namespace orrery::store
