#include <orrery/store/archive.hpp>

#include <algorithm>
#include <array>

#include "store/read/inquiry.hpp"
#include "store/read/recovery.hpp"
#include "store/read/revival.hpp"
#include "store/read/saved_profiles.hpp"
#include "store/write/table_edits.hpp"

namespace orrery {

using namespace store;

std::string to_string(Epoch::Cause cause) {
  constexpr std::array names{"start", "recovery", "migration", "reload", "rewind", "restore", "failure"};
  return names.at(static_cast<std::size_t>(cause));
}

std::string to_string(LogEntry::Kind kind) {
  constexpr std::array names{"epoch", "input", "event", "spawn", "despawn", "change"};
  return names.at(static_cast<std::size_t>(kind));
}

class Archive::Parts {
 public:
  explicit Parts(const std::string& location) : catalog(location, Access::read) {}

  template <class F>
  auto read(F&& work) {
    return catalog.transact(Access::read, work);
  }

  template <class F>
  auto inquire(const WorldRow& world, F&& ask) try {
    History history{catalog, book, world};
    return ask(history);
  } catch (const Error& error) {
    throw damage_in(catalog, world.name, error);
  }

  template <class F>
  auto inquire(const std::string& world, F&& ask) {
    return read([&] { return inquire(catalog.world(world), ask); });
  }

  std::vector<WorldRow> worlds_by_name() {
    std::vector<WorldRow> worlds = catalog.worlds();
    std::ranges::sort(worlds, {}, &WorldRow::name);
    return worlds;
  }

  Catalog catalog;
  RuleBook book{catalog};
};

Archive::Archive(const std::string& location) : parts_(std::make_unique<Parts>(location)) {}
Archive::Archive(Archive&& other) noexcept = default;
Archive& Archive::operator=(Archive&& other) noexcept = default;
Archive::~Archive() = default;

std::vector<std::string> Archive::names() {
  std::vector<std::string> names;
  for (WorldRow& world : parts_->read([&] { return parts_->worlds_by_name(); }))
    names.push_back(std::move(world.name));
  return names;
}

std::optional<std::string> Archive::setting(const std::string& key) {
  const auto settings = parts_->read([&] { return parts_->catalog.settings(); });
  const auto found = settings.find(key);
  return found == settings.end() ? std::nullopt : std::optional{found->second};
}

std::vector<Epoch> Archive::epochs(const std::string& world) { return parts_->inquire(world, epochs_of); }

Snapshot Archive::read(const std::string& world, const When& when) {
  return parts_->inquire(world, [&](History& history) { return seek(history, when, nullptr).state; });
}

Snapshot Archive::read(const std::string& world, const When& when, const Game& game) {
  const Snapshot stored =
      parts_->inquire(world, [&](History& history) { return seek(history, when, &game).state; });
  return Reviver{parts_->catalog.name(), DataLoss::refuse}.revive(world, stored, {}, game).world.snapshot();
}

void Archive::log(const LogFilter& filter, FunctionRef<void(const LogEntry&)> visit) {
  parts_->read([&] {
    for (const WorldRow& world :
         filter.world ? std::vector{parts_->catalog.world(*filter.world)} : parts_->worlds_by_name())
      parts_->inquire(world, [&](History& history) { read_log(history, filter, visit); });
  });
}

std::vector<Replay> Archive::replay(const std::string& world, const Game& game,
                                    std::optional<std::uint64_t> epoch) {
  return parts_->inquire(world, [&](History& history) { return store::replay(history, game, epoch); });
}

Verification Archive::verify() {
  return parts_->read([&] { return store::verify(parts_->catalog, parts_->book); });
}

MigrationReport Archive::plan_migration(const Game& game, DataLoss loss) {
  Reviver reviver{parts_->catalog.name(), loss};
  MigrationReport report;
  parts_->read([&] {
    for (const WorldRow& world : parts_->worlds_by_name()) {
      const Head head = recover(parts_->catalog, parts_->book, world).head;
      if (!Reviver::needs_migration(head.state.game(), game)) continue;
      reviver.revive(world.name, head.state, head.waiting, game);
      report.worlds.push_back(world.name);
    }
    migrate_saved_profiles(parts_->catalog, game, loss, [&](const PlayerChange&) { ++report.profiles; });
  });
  report.changes = reviver.new_changes();
  return report;
}

void Archive::copy_to(const std::string& location) {
  Catalog target{location, Access::write};
  if (!target.is_blank())
    throw store_error(Code::invalid_argument, target.name(),
                      "exists already. Copy to a new file, or an empty database");
  try {
    parts_->read([&] {
      target.transact(Access::write, [&] {
        parts_->catalog.copy_to(target);
        for (const SqlTable& table : parts_->catalog.sql_tables())
          copy_table(table, parts_->catalog.connection(), target.connection());
      });
    });
  } catch (...) {
    target.connection().discard();
    throw;
  }
}

}  // namespace orrery
