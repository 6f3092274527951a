#include <orrery/store/store.hpp>

#include <algorithm>
#include <format>
#include <unordered_map>
#include <utility>

#include "store/recovery.hpp"
#include "store/writer.hpp"

namespace orrery {
namespace {

std::unique_ptr<store::Backend> open_backend(const std::string& location) {
  // A URL may hold a password, so no message shows more than its scheme.
  const std::size_t colon = location.find_first_of(":/");
  if (colon != std::string::npos && location.compare(colon, 3, "://") == 0 &&
      !location.starts_with("file:")) {
    throw store::store_error(
        Code::unsupported, location.substr(0, colon) + "://...",
        "is a URL, and this build keeps worlds only in SQLite. Name a file, such as game.db");
  }
  return store::open_sqlite(location);
}

}  // namespace

class Store::Session {
 public:
  Session(const std::string& location, const StoreOptions& options)
      : snapshot_every_(options.snapshot_every),
        backend_(open_backend(location)),
        settings_(backend_->settings()) {
    std::uint64_t last_entry = 0;
    for (const store::Head& head : backend_->heads()) {
      last_entry = std::max(last_entry, head.entry);
      last_world_ = std::max(last_world_, head.world);
      Kept& kept = worlds_[head.name];
      kept.stored = true;
      kept.tail.head = head;
    }
    writer_.emplace(*backend_, last_entry, options.backlog);
  }

  std::vector<std::string> names() {
    writer_->throw_if_failed();
    std::vector<std::string> names;
    for (const auto& [name, kept] : worlds_) {
      if (kept.stored) names.push_back(name);
    }
    std::ranges::sort(names);
    return names;
  }

  std::optional<StoredWorld> load(const std::string& name, const Game& game) {
    writer_->wait_until_idle();
    const auto found = worlds_.find(name);
    if (found == worlds_.end() || !found->second.stored) return std::nullopt;
    Kept& kept = found->second;
    StoredWorld world = store::recover(*backend_, kept.tail.head, game);
    kept.tail.state = world.snapshot;
    kept.tail.has_snapshot = world.exact;
    kept.tail.starts_epoch = !world.exact;
    kept.game = game;
    kept.changed_game = false;
    kept.snapshot_tick = world.snapshot.tick();
    kept.commits_since_snapshot = 0;
    return world;
  }

  std::optional<std::string> setting(const std::string& key) {
    writer_->throw_if_failed();
    const auto found = settings_.find(key);
    return found == settings_.end() ? std::nullopt : std::optional{found->second};
  }

  void set_setting(const std::string& key, const std::string& value) {
    if (setting(key) != value) settings_[key] = unwritten_settings_[key] = value;
  }

  void commit(std::span<const World* const> worlds, bool all_exact) {
    // First everything that can be refused, so that a refusal leaves no trace.
    ++round_;
    store::Commit commit;
    commit.worlds.reserve(worlds.size());
    std::vector<Kept*> admitted;
    admitted.reserve(worlds.size());
    for (const World* world : worlds) {
      Kept& kept = *admitted.emplace_back(&admit(world));
      const bool exact = all_exact || !kept.stored || kept.changed_game ||
                         world->tick() - kept.snapshot_tick >= snapshot_every_ ||
                         kept.commits_since_snapshot >= snapshot_every_;
      commit.worlds.push_back(
          {&kept.tail, exact ? world->snapshot() : world->light_snapshot(), exact, kept.changed_game});
    }
    for (std::size_t i = 0; i < worlds.size(); ++i) note(*admitted[i], *worlds[i], commit.worlds[i].exact);
    commit.settings = std::exchange(unwritten_settings_, {});
    writer_->submit(std::move(commit));
  }

  void change_game(const std::string& name) {
    const auto found = worlds_.find(name);
    if (found != worlds_.end() && found->second.stored) found->second.changed_game = true;
  }

  void set_snapshot_every(std::uint64_t ticks) { snapshot_every_ = ticks; }

  void flush() {
    if (!unwritten_settings_.empty()) commit({}, false);
    writer_->wait_until_idle();
  }

 private:
  struct Kept {
    store::Tail tail;
    bool stored = false;        ///< In the store, or on its way there.
    bool changed_game = false;  ///< Since `game`.
    std::optional<Game> game;   ///< Of `tail.state`, once the world has been loaded or committed.
    std::uint64_t snapshot_tick = 0;
    std::uint64_t commits_since_snapshot = 0;  ///< Bounds the log of a world that is edited but not stepped.
    std::uint64_t round = 0;                   ///< The last call of `commit` that named it.
  };

  Kept& admit(const World* world) {
    if (!world || world->name().empty()) {
      throw store::store_error(
          Code::invalid_argument, backend_->name(),
          "keeps worlds by name, and was given one without. Set WorldOptions::name, or rename it");
    }
    const auto refuse = [&](Code code, const char* reason) {
      throw store::store_error(code, backend_->name(),
                               std::format("cannot keep world '{}': {}", world->name(), reason));
    };
    Kept& kept = worlds_[world->name()];
    if (std::exchange(kept.round, round_) == round_) {
      refuse(Code::invalid_argument, "two worlds of one commit have that name. Rename one");
    }
    if (kept.stored && !kept.game)
      refuse(Code::misuse, "it holds one of that name. Load it first, or use another name");
    if (kept.stored && !kept.changed_game && *kept.game != world->game()) {
      refuse(Code::foreign_handle, "it was loaded or committed with another game. Load it with this one");
    }
    return kept;
  }

  void note(Kept& kept, const World& world, bool exact) {
    if (!std::exchange(kept.stored, true)) {
      kept.tail.head.world = ++last_world_;
      kept.tail.head.name = world.name();
      kept.game = world.game();
    }
    if (std::exchange(kept.changed_game, false)) kept.game = world.game();
    if (exact) kept.snapshot_tick = world.tick();
    kept.commits_since_snapshot = exact ? 0 : kept.commits_since_snapshot + 1;
  }

  std::uint64_t snapshot_every_;
  std::unique_ptr<store::Backend> backend_;
  store::Settings settings_;
  store::Settings unwritten_settings_;
  std::unordered_map<std::string, Kept> worlds_;
  std::uint64_t last_world_ = 0;
  std::uint64_t round_ = 0;
  std::optional<store::Writer> writer_;  ///< Last, so that it stops before what it uses goes.
};

Store::Store(const std::string& location, const StoreOptions& options) {
  if (options.snapshot_every == 0 || options.backlog == 0) {
    throw Error{Code::invalid_argument, "a store's snapshot_every or backlog is 0. Use at least 1"};
  }
  session_ = std::make_unique<Session>(location, options);
}

Store::Store(Store&& other) noexcept = default;
Store& Store::operator=(Store&& other) noexcept = default;
Store::~Store() = default;

Store::Session& Store::session() {
  if (!session_) throw Error{Code::misuse, "this store is closed. Open it again"};
  return *session_;
}

std::vector<std::string> Store::names() { return session().names(); }
std::optional<StoredWorld> Store::load(const std::string& name, const Game& game) {
  return session().load(name, game);
}
std::optional<std::string> Store::setting(const std::string& key) { return session().setting(key); }
void Store::set_setting(const std::string& key, const std::string& value) {
  session().set_setting(key, value);
}
void Store::commit(std::span<const World* const> worlds) { session().commit(worlds, false); }
void Store::checkpoint(std::span<const World* const> worlds) { session().commit(worlds, true); }
void Store::change_game(const std::string& name) { session().change_game(name); }

void Store::set_snapshot_every(std::uint64_t ticks) {
  if (ticks == 0) throw Error{Code::invalid_argument, "a store's snapshot_every is 0. Use at least 1"};
  session().set_snapshot_every(ticks);
}

void Store::flush() { session().flush(); }

void Store::close() {
  if (const std::unique_ptr<Session> closing = std::move(session_)) closing->flush();
}

}  // namespace orrery
