#include <orrery/store/store.hpp>

#include <algorithm>
#include <format>
#include <iostream>

#include "store/node/node_office.hpp"
#include "store/parts.hpp"

namespace orrery {

using namespace store;

namespace {

/// Every world stands still while the host's thread reads.
constexpr Seconds longest_read_silence{5};

Seconds longest_silence(const StoreOptions& options) { return std::max(options.patience, Seconds{1}); }

StoreOptions checked(StoreOptions options) {
  const auto is_span = [](Seconds time) { return time >= Seconds{} && time <= std::chrono::years{100}; };
  if (options.keep_every == 0 || options.snapshot_every == 0 || options.backlog == 0)
    throw Error{Code::invalid_argument, "a store's keep_every, snapshot_every and backlog must be 1 or more"};
  if (!is_span(options.commit_every) || !is_span(options.patience) ||
      !is_span(options.keep_for.value_or(Seconds{})) || !is_span(options.unload_after.value_or(Seconds{}))) {
    throw Error{Code::invalid_argument, "each of a store's spans of time must be from 0 to 100 years"};
  }
  if (options.node &&
      !(options.node->takeover >= Seconds{0.1} && options.node->takeover <= std::chrono::hours{1}))
    throw Error{Code::invalid_argument, "a node's takeover must be from 0.1 seconds to an hour"};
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
      lease_(options_.node && is_postgres(location) ? std::make_unique<Lease>(location, *options_.node)
                                                    : nullptr),
      catalog_(location, lease_ ? Access::share : Access::write),
      reviver_(catalog_.name(), options_.loss),
      commit_due_(now()) {
  try {
    catalog_.connection().wait_at_most(longest_silence(options_));
    if (catalog_.is_blank()) catalog_.transact(Access::write, [&] { catalog_.create(); });
    lease_ ? lease_->adopt(catalog_.connection()) : dismiss_nodes(catalog_);
    catalog_.transact(Access::read, [&] { read_store(); });
    writer_->start();
    attach();
  } catch (...) {
    stop();
    catalog_.connection().discard();
    throw;
  }
}

Parts::~Parts() {
  const bool is_unused = !writer_->has_written();
  stop();
  if (is_unused) catalog_.connection().discard();
}

void Parts::stop() noexcept {
  detach();
  office.reset();
  writer_.reset();
}

Catalog& Parts::reader() {
  if (reader_) return *reader_;
  book_.emplace(reader_.emplace(location_, Access::read));
  reader_->connection().wait_at_most(std::min(longest_silence(options_), longest_read_silence));
  return *reader_;
}

void Parts::pause_reads(const Error& failure, Clock::time_point start) {
  const Clock::duration waited = Clock::now() - start;
  if (failure.code() != Code::unavailable || waited < std::chrono::seconds{1}) return;
  read_failure_ = failure;
  reads_resume_at_ = start + 2 * waited;
}

void Parts::read_store() {
  writer_.emplace(catalog_, options_, lease_.get());
  for (const std::string& table : writer_->tables_before_start().missing(game)) {
    if (!catalog_.connection().has_table(table)) continue;
    throw store_error(
        Code::invalid_argument, catalog_.name(),
        "has a table '" + table + "' that it did not make. Drop it, or give the sql_table another name");
  }
  if (lease_) {
    directory.give_ids_from(lease_->node() << world_bits);
    office = std::make_unique<NodeOffice>(*this, catalog_, *lease_, location_);
    return;
  }
  settings_ = catalog_.settings();
  directory.give_ids_from(catalog_.next_world());
  office = lone_office(*this, catalog_);
  recover_worlds();
}

void Parts::recover_worlds() {
  const std::vector<WorldRow> rows = catalog_.worlds();
  RuleBook book{catalog_};
  std::map<std::uint64_t, Recovered> unfinished;
  host().workers().run([&] { unfinished = recover_unfinished(catalog_, book, rows); });
  for (const WorldRow& row : rows) {
    Track& track = directory.add(row);
    if (row.since == 0) track.durable_tick = row.tick;
    if (writer_of(row.since) != 0) track.tail = std::make_unique<Tail>(catalog_.end_of_tail(row));
    const auto found = unfinished.find(row.id);
    if (found == unfinished.end()) continue;
    for (const std::string& warning : found->second.warnings) report(warning);
    const Head& head = found->second.head;
    track.recovered = true;
    track.durable_tick = head.state.tick();
    track.written.step = head.step;
    track.written.epoch = head.epoch;
    seal(track, head);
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

detail::Track& Parts::require(const std::string& world) {
  if (!directory.find(world) && !office->obtain(world, false))
    throw store_error(Code::unavailable, name(), "has world '" + world + "' on another node. Ask that one");
  if (Track* track = directory.find(world)) return *track;
  throw store_error(Code::not_found, catalog_.name(), "has no world named '" + world + "'. Check its name");
}

const World* Parts::loaded(const std::string& world) const { return host().find(world); }

void Parts::set_setting(const std::string& key, const std::string& value) {
  settings_[key] = batch_.settings[key] = value;
}

std::optional<std::string> Parts::setting(const std::string& key) {
  std::map<std::string, std::string> all = settings_;
  if (lease_) all.merge(read([](Catalog& catalog, RuleBook&) { return catalog.settings(); }));
  const auto found = all.find(key);
  return found == all.end() ? std::nullopt : std::optional{found->second};
}

std::vector<StoredWorld> Parts::worlds() {
  std::vector<StoredWorld> found;
  for (const auto& [world, track] : directory.all())
    found.push_back({track->name, track->made_by_rules, track->recovered});
  if (!lease_) return found;
  for (const WorldRow& row : read([](Catalog& catalog, RuleBook&) { return catalog.worlds(); })) {
    if (!directory.find(row.name) && !office->is_near(row.name))
      found.push_back({row.name, row.made_by_rules});
  }
  std::ranges::sort(found, {}, &StoredWorld::name);
  return found;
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

std::vector<StoredWorld> Store::worlds() const { return parts().worlds(); }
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

std::optional<std::string> Store::setting(const std::string& key) const { return parts().setting(key); }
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
