#include "store/read/recovery.hpp"

#include <algorithm>
#include <format>

namespace orrery::store {
namespace {

std::optional<Head> newest_snapshot(Catalog& catalog, RuleBook& book, const WorldRow& world) {
  if (world.step == 0) return Head{};
  const SnapshotRow row = catalog.snapshot({.world = world.id, .step = world.step});
  return row.intact ? std::optional{Head::of(row, book)} : std::nullopt;
}

/// For worlds of one shelf and one writer, with no damage. Otherwise it gives nothing.
std::map<std::uint64_t, Recovered> recover_together(Catalog& catalog, RuleBook& book,
                                                    const std::vector<const WorldRow*>& worlds) try {
  std::map<std::uint64_t, Recovered> found;
  for (const WorldRow* world : worlds) {
    std::optional<Head> head = newest_snapshot(catalog, book, *world);
    if (!head) return {};
    found[world->id].head = *std::move(head);
  }
  const std::uint64_t shelf = shelf_of(worlds[0]->id);
  const std::uint64_t first = std::ranges::min(worlds, {}, &WorldRow::since)->since;
  each_run(catalog, shelf, first, catalog.end_of_tail(*worlds[0]), [&](const Run& run, std::uint64_t time) {
    const auto world = found.find(run.world);
    if (world == found.end()) return;
    Head& head = world->second.head;
    each_step(run, time, [&](const Step& step) {
      if (step.number > head.step) head.take(step, book);
    });
  });
  for (const WorldRow* world : worlds) {
    if (found[world->id].head.step == world->step) return {};
    found[world->id].head.require_logged_hash();
  }
  return found;
} catch (const Error& error) {
  if (error.code() != Code::bad_data) throw;
  return {};
}

}  // namespace

Recovered recover(Catalog& catalog, RuleBook& book, const WorldRow& world) try {
  if (world.intact && world.step > 0 && world.since == 0) {
    if (std::optional<Head> head = newest_snapshot(catalog, book, world)) return {*std::move(head)};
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
  std::map<std::uint64_t, Recovered> all;
  for (const auto& [shelf, neighbours] : shelves) {
    all.merge(recover_together(catalog, book, neighbours));
    for (const WorldRow* world : neighbours) {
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
