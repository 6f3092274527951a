#include "store/read/recovery.hpp"

#include <algorithm>
#include <atomic>
#include <format>

#include <orrery/core/workers.hpp>

namespace orrery::store {
namespace {

/// Worlds of one shelf and one writer.
struct Neighbours {
  std::vector<const WorldRow*> worlds;
  std::map<std::uint64_t, Recovered> recovered = {};
};

/// If there is any damage, it gives nothing.
std::map<std::uint64_t, Recovered> recover_together(Catalog& catalog, std::mutex& guard, RuleBook& book,
                                                    const std::vector<const WorldRow*>& worlds) try {
  std::vector<SnapshotRow> snapshots;
  std::vector<LogRow> rows;
  {
    const std::scoped_lock lock{guard};
    for (const WorldRow* world : worlds) {
      if (world->step > 0) snapshots.push_back(catalog.snapshot({.world = world->id, .step = world->step}));
    }
    each_sound_row(catalog, shelf_of(worlds[0]->id), std::ranges::min(worlds, {}, &WorldRow::since)->since,
                   catalog.end_of_tail(*worlds[0]), [&](LogRow& row) { rows.push_back(std::move(row)); });
  }
  std::map<std::uint64_t, Recovered> found;
  for (auto snapshot = snapshots.begin(); const WorldRow* world : worlds)
    found[world->id].head = world->step > 0 ? Head::of(*snapshot++, book) : Head{};
  for (const LogRow& row : rows) {
    const Bytes plain = decompress(row.data);
    for (const Run& run : runs_in(plain)) {
      const auto world = found.find(run.world);
      if (world == found.end()) continue;
      Head& head = world->second.head;
      each_step(run, row.time, [&](const Step& step) {
        if (step.number > head.step) head.take(step, book);
      });
    }
  }
  for (const WorldRow* world : worlds) {
    if (found[world->id].head.step == world->step) return {};
    found[world->id].head.require_logged_hash();
  }
  return found;
} catch (const Error& error) {
  if (error.code() != Code::bad_data) throw;
  return {};
}

/// Threads take turns to read, and decode side by side. Each has games of its own, since counting the
/// references to a shared one would cost more than a step does.
void recover_on_threads(Catalog& catalog, std::span<Neighbours> groups) {
  std::mutex guard;
  std::atomic<std::size_t> next = 0;
  parallel_for(std::min<std::size_t>(groups.size(), available_threads()), [&](std::size_t) {
    RuleBook book{catalog, &guard};
    for (std::size_t at = next++; at < groups.size(); at = next++)
      groups[at].recovered = recover_together(catalog, guard, book, groups[at].worlds);
  });
}

}  // namespace

Recovered recover(Catalog& catalog, RuleBook& book, const WorldRow& world) try {
  if (world.intact && world.step > 0 && world.since == 0) {
    const SnapshotRow row = catalog.snapshot({.world = world.id, .step = world.step});
    if (row.intact) return {Head::of(row, book)};
  }
  History history{catalog, book, world};
  Recovered recovered{history.end()};
  for (const std::string& damage : history.damage()) {
    recovered.warnings.push_back(
        std::format("the store '{}' is damaged in world '{}': {}. The log made up for it, "
                    "and nothing is lost",
                    catalog.name(), world.name, damage));
  }
  return recovered;
} catch (const Error& error) {
  throw damage_in(catalog, world.name, error);
}

std::map<std::uint64_t, Recovered> recover_unfinished(Catalog& catalog, RuleBook& book,
                                                      std::span<const WorldRow> worlds) {
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::vector<const WorldRow*>> shelves;
  for (const WorldRow& world : worlds) {
    if (world.intact && world.since != 0)
      shelves[{shelf_of(world.id), writer_of(world.since)}].push_back(&world);
  }
  std::vector<Neighbours> groups;
  groups.reserve(shelves.size());
  for (auto& [shelf, neighbours] : shelves) groups.push_back({std::move(neighbours)});
  recover_on_threads(catalog, groups);
  std::map<std::uint64_t, Recovered> all;
  for (Neighbours& group : groups) {
    all.merge(group.recovered);
    for (const WorldRow* world : group.worlds) {
      try {
        if (!all.contains(world->id)) all.emplace(world->id, recover(catalog, book, *world));
      } catch (const Error& error) {
        if (error.code() != Code::bad_data) throw;
      }
    }
  }
  return all;
}

}  // namespace orrery::store
