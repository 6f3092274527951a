#include <orrery/store/store.hpp>

#include <format>
#include <iostream>

#include "store/parts.hpp"

namespace orrery {

using namespace store;

namespace {

StoreOptions checked(StoreOptions options) {
  const auto is_span = [](Seconds time) { return time >= Seconds{} && time <= std::chrono::years{100}; };
  if (options.keep_every == 0 || options.snapshot_every == 0 || options.backlog == 0)
    throw Error{Code::invalid_argument, "a store's keep_every, snapshot_every and backlog must be 1 or more"};
  if (!is_span(options.commit_every) || !is_span(options.patience) ||
      !is_span(options.retention.value_or(Seconds{})) || !is_span(options.unload_after.value_or(Seconds{}))) {
    throw Error{Code::invalid_argument, "each of a store's spans of time must be from 0 to 100 years"};
  }
  return options;
}

}  // namespace

Parts::Parts(Store& owner, const std::string& location, Host& host, const Game& first_game,
             StoreOptions options)
    : Keeper(host),
      game(first_game),
      owner_(owner),
      location_(location),
      options_(checked(std::move(options))),
      catalog_(location, Access::write),
      reviver_(catalog_.name(), options_.loss),
      commit_due_(now()) {
  try {
    if (catalog_.is_blank()) catalog_.transact(Access::write, [&] { catalog_.create(); });
    catalog_.transact(Access::read, [&] { read_store(); });
    writer_->start();
    attach();
  } catch (...) {
    detach();
    writer_.reset();
    catalog_.connection().discard();
    throw;
  }
}

Parts::~Parts() {
  detach();
  const bool is_unused = !writer_->has_written();
  writer_.reset();
  if (is_unused) catalog_.connection().discard();
}

void Parts::read_store() {
  writer_.emplace(catalog_, options_);
  for (const std::string& table : writer_->tables_before_start().missing(game)) {
    if (!catalog_.connection().has_table(table)) continue;
    throw store_error(
        Code::invalid_argument, catalog_.name(),
        "has a table '" + table + "' that it did not make. Drop it, or give the sql_table another name");
  }
  settings = catalog_.settings();
  office = lone_office(*this, catalog_);
  directory.skip_to(catalog_.next_world());
  const std::vector<WorldRow> rows = catalog_.worlds();
  RuleBook book{catalog_};
  const std::map<std::uint64_t, Recovered> unfinished = recover_unfinished(catalog_, book, rows);
  for (const WorldRow& row : rows) {
    Track& track = directory.add(row);
    if (row.since == 0) track.durable_tick = row.tick;
    const auto found = unfinished.find(row.id);
    if (found == unfinished.end()) continue;
    for (const std::string& warning : found->second.warnings) report(warning);
    const Head& head = found->second.head;
    track.recovered = true;
    track.durable_tick = head.state.tick();
    track.written.step = head.step;
    track.written.epoch = head.epoch;
    replace(track, Epoch::Cause::recovery, head.state, head.waiting);
  }
}

void Parts::report(const std::string& trouble) {
  if (options_.on_notice) return options_.on_notice(trouble);
  std::cerr << std::format("orrery: {}\n", trouble);
}

void Parts::abandon() noexcept {
  try {
    close();
  } catch (const std::exception& error) {
    report(error.what());
  }
  owner_.parts_.reset();
}

detail::Track& Parts::require(const std::string& world) const {
  if (Track* track = directory.find(world)) return *track;
  throw store_error(Code::not_found, catalog_.name(), "has no world named '" + world + "'. Check its name");
}

const World* Parts::loaded(const std::string& world) const { return host().find(world); }

void Parts::set_setting(const std::string& key, const std::string& value) {
  settings[key] = batch_.settings[key] = value;
}

Store::Store(const std::string& location, Host& host, const Game& game, StoreOptions options)
    : parts_(std::make_unique<Parts>(*this, location, host, game, std::move(options))) {}

Store::~Store() {
  if (parts_) parts_->abandon();
}

Parts& Store::parts() const {
  if (!parts_) throw Error{Code::misuse, "the store is closed. Open it again"};
  return *parts_;
}

std::vector<StoredWorld> Store::worlds() const {
  std::vector<StoredWorld> all;
  for (const auto& [name, track] : parts().directory.all())
    all.push_back({track->name, track->made_by_rules, track->recovered});
  return all;
}

void Store::set_game(const Game& game) { parts().game = game; }

std::optional<std::uint64_t> Store::durable_tick(const std::string& world) const {
  const Track* track = parts().directory.find(world);
  const std::uint64_t tick = track ? track->durable_tick.load(std::memory_order_acquire) : Track::never;
  return tick == Track::never ? std::nullopt : std::optional{tick};
}

bool Store::wait_until_durable(const std::string& world, std::uint64_t tick, Seconds timeout) {
  parts().require(world);
  if (const World* live = parts().loaded(world); live && live->tick() < tick)
    throw Error{Code::invalid_argument,
                std::format("world '{}' has not reached tick {}. Step it first", world, tick)};
  const auto wait =
      std::chrono::duration_cast<Host::Clock::duration>(std::min<Seconds>(timeout, std::chrono::years{1}));
  return parts().flush(Host::Clock::now() + wait) && durable_tick(world) >= tick;
}

Seconds Store::lag() const { return parts().lag(); }
Commons& store::commons_of(Store& store) { return *store.parts().office; }

void Store::flush() { parts().flush(); }
void Store::poll() { parts().between_rounds(); }

std::optional<std::string> Store::setting(const std::string& key) const {
  const auto found = parts().settings.find(key);
  return found == parts().settings.end() ? std::nullopt : std::optional{found->second};
}

void Store::set_setting(const std::string& key, const std::string& value) { parts().set_setting(key, value); }
void Store::erase(const std::string& world) { parts().erase(world); }

void Store::rewind(const std::string& world, const When& when, const std::optional<std::string>& as) {
  parts().rewind(world, when, as);
}

MigrationReport Store::migrate() { return parts().migrate(); }

void Store::close() {
  if (parts_) parts_->close();
  parts_.reset();
}

}  // namespace orrery
