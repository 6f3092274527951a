#include "cli/keeping.hpp"

#include <algorithm>
#include <cmath>

#include <orrery/core/json.hpp>
#include <orrery/host/rates.hpp>

namespace orrery::cli {
namespace {

std::string rules_key(const std::string& world) { return "rules of " + world; }
std::string origin_key(const std::string& world) { return "origin of " + world; }

/// An edit may add a parameter to a script, or change a default. So there, only what `--set` gives counts.
std::string parameters_json(const Game& game, const std::vector<Parameter>& given, bool is_scripted) {
  const std::optional<Value> values = parameter_values(game, given);
  if (!values) return "{}";
  if (!is_scripted) return to_json(values->type(), values->data());
  std::map<std::string, std::string> fields;
  for (const Parameter& parameter : given) {
    const Field& field = values->type().field(parameter.name);
    fields[field.name] = to_json(*field.type, static_cast<const std::byte*>(values->data()) + field.offset);
  }
  std::string json;
  for (const auto& [name, value] : fields) {
    if (!json.empty()) json += ',';
    write_json(json, name);
    json += ":" + value;
  }
  return "{" + json + "}";
}

std::uint64_t ticks_between_snapshots(const Game& game) {
  const std::optional<double> rate = rates_of(game).snapshot;
  return rate ? static_cast<std::uint64_t>(std::clamp(std::round(game.tick_rate() / *rate), 1.0, 1e18))
              : StoreOptions{}.snapshot_every;
}

}  // namespace

void offering_to_drop_data(const Arguments& arguments, FunctionRef<void(DataLoss)> migrate) try {
  migrate(arguments.drop_data ? DataLoss::allow : DataLoss::refuse);
} catch (const Error& error) {
  const std::string message = error.what();
  if (arguments.drop_data || message.find("would be lost") == std::string::npos) throw;
  throw Error{error.code(), message + ". To let it go, pass --drop-data"};
}

Keeping::Keeping(const LoadedGame& game, const Arguments& arguments, const Console& console)
    : game_(game),
      arguments_(arguments),
      console_(console),
      parameters_(parameters_json(game.game, arguments.parameters, !rules_of(game.game).empty())),
      rules_(rules_of(game.game)),
      store_(*arguments.store, {.snapshot_every = ticks_between_snapshots(game.game)}),
      first_names_(store_.names()),
      is_new_(first_names_.empty()) {
  if (!is_new_) require_same_start();
}

void Keeping::require_same_start() {
  const auto refuse = [&](const std::string& how, const std::string& remedy) {
    return Error{Code::invalid_argument, "the store '" + *arguments_.store + "' was " + how + ". " + remedy +
                                             ", or name another --store"};
  };
  const auto setting = [&](const std::string& key) {
    std::optional<std::string> value = store_.setting(key);
    if (!value) throw refuse("not made by run or serve", "Open it with the program that made it");
    return *std::move(value);
  };

  if (setting("game") != game_.identity) {
    const std::string first = setting("game description");
    throw refuse(
        "started with " + first +
            (first == game_.description ? ", which has changed since" : ", not " + game_.description),
        "Resume it with that one");
  }
  if (const std::string seed = setting("seed"); seed != std::to_string(arguments_.seed)) {
    throw refuse("started with seed " + seed + ", not " + std::to_string(arguments_.seed),
                 "Pass --seed " + seed);
  }
  if (const std::string parameters = setting("parameters"); parameters != parameters_) {
    throw refuse("started with the parameters " + parameters + ", not " + parameters_,
                 "Pass those with --set");
  }
}

std::optional<World> Keeping::load(const std::string& name) {
  if (is_new_) return std::nullopt;
  const bool has_same_rules = store_.setting(rules_key(name)).value_or("") == rules_;
  // A game that knows no types takes those that the store describes.
  std::optional<StoredWorld> stored = store_.load(name, has_same_rules ? game_.game : Game{});
  if (!stored) return std::nullopt;
  for (const std::string& warning : stored->warnings) console_.warn(warning);
  if (!stored->exact) ++inexact_;
  if (has_same_rules) return stored->snapshot.fork();

  try {
    offering_to_drop_data(arguments_, [&](DataLoss loss) {
      if (!migration_) migration_.emplace(game_.game, loss);
      stored->snapshot = migration_->convert(stored->snapshot);
    });
  } catch (const Error& error) {
    throw Error{error.code(), "the store '" + *arguments_.store + "' cannot resume world '" + name +
                                  "' under the changed script: " + error.what()};
  }
  store_.change_game(name);
  ++migrated_;
  return stored->snapshot.fork();
}

bool Keeping::was_made_by_rules(const std::string& name) {
  return store_.setting(origin_key(name)) == "rules";
}

void Keeping::finish_loading() {
  if (inexact_ > 0) {
    console_.warn("the last run on '" + *arguments_.store + "' did not stop cleanly. Recovered " +
                  count_of(inexact_, "world") + " from the log; physics may now differ from an unbroken run");
  }
  if (!migration_) return;
  console_.warn("the script has changed since the last run on '" + *arguments_.store + "'. Moved " +
                count_of(migrated_, "world") + " to it");
  for (const MigrationChange& change : migration_->changes()) console_.warn(to_string(change));
  migration_.reset();
}

void Keeping::note_reload(const Host& host) {
  for (const World& world : host.worlds()) store_.change_game(world.name());
  store_.set_snapshot_every(ticks_between_snapshots(game_.game));
  rules_ = rules_of(game_.game);
  noted_ = 0;
}

std::vector<const World*> Keeping::prepare(const Host& host) {
  std::vector<const World*> worlds;
  worlds.reserve(host.worlds().size());
  for (const World& world : host.worlds()) worlds.push_back(&world);
  if (!worlds.empty() && std::exchange(is_new_, false)) {
    store_.set_setting("game", game_.identity);
    store_.set_setting("game description", game_.description);
    store_.set_setting("seed", std::to_string(arguments_.seed));
    store_.set_setting("parameters", parameters_);
  }
  for (; noted_ < worlds.size(); ++noted_) {
    const std::string& name = worlds[noted_]->name();
    if (store_.setting(rules_key(name)).value_or("") != rules_) store_.set_setting(rules_key(name), rules_);
    if (host.settings(name).made_by_rules) store_.set_setting(origin_key(name), "rules");
  }
  return worlds;
}

void Keeping::commit(Host& host) {
  host.workers().run([&] { store_.commit(prepare(host)); });
}

void Keeping::close(Host& host) {
  host.workers().run([&] { store_.checkpoint(prepare(host)); });
  store_.close();
}

}  // namespace orrery::cli
