#include "cli/keeping.hpp"

#include <algorithm>

#include <orrery/host/fingerprint.hpp>

#include "core/schema/json_document.hpp"
#include "store/location.hpp"

namespace orrery::cli {
namespace {

/// A run keeps every tick of every world up to this many, and fewer beyond, so that the store does not slow
/// it.
constexpr std::uint64_t most_states_a_run = 100'000;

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

std::uint32_t ticks_between_states(const Arguments& arguments) {
  if (arguments.keep_every) return *arguments.keep_every;
  if (arguments.command != Command::run || arguments.watch) return 1;
  const std::uint64_t needed =
      (arguments.worlds * arguments.ticks + most_states_a_run - 1) / most_states_a_run;
  return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(needed, 1, ~std::uint32_t{0}));
}

StoreOptions store_options(const Arguments& arguments, const Console& console,
                           std::function<bool(const World&)> is_idle) {
  return {.keep_every = ticks_between_states(arguments),
          .keep_for = arguments.keep_for,
          .unload_after = arguments.unload_after,
          .is_idle = std::move(is_idle),
          .settings_of = [&arguments](const std::string&) { return arguments.settings; },
          .loss = allowed_loss(arguments),
          .on_notice = [&console](const std::string& notice) { console.warn(notice); },
          .node = arguments.command == Command::serve ? std::optional{NodeOptions{arguments.takeover}}
                                                      : std::nullopt};
}

}  // namespace

DataLoss allowed_loss(const Arguments& arguments) {
  return arguments.drop_data ? DataLoss::allow : DataLoss::refuse;
}

std::string moved_by(const MigrationReport& done) {
  std::string moved = done.worlds.empty() ? "" : count_of(done.worlds.size(), "world");
  if (done.profiles > 0) moved += (moved.empty() ? "" : " and ") + count_of(done.profiles, "profile");
  return moved;
}

Keeping::Keeping(Host& host, const LoadedGame& game, const Arguments& arguments, const Console& console,
                 std::function<bool(const World&)> is_idle)
    : host_(host),
      game_(game),
      arguments_(arguments),
      parameters_(parameters_json(game.game, arguments.parameters, !rules_of(game.game).empty())),
      store_(*arguments.store, host, game.game, store_options(arguments, console, std::move(is_idle))),
      is_new_(store_.worlds().empty()) {
  if (is_new_) return;
  require_same_start();
  if (const auto recovered = std::ranges::count(store_.worlds(), true, &StoredWorld::recovered)) {
    console.warn("the last run on '" + shown_location(*arguments.store) +
                 "' did not stop cleanly. Recovered " + count_of(recovered, "world") +
                 " from the log; physics may now differ from an unbroken run");
  }
  if (store_.setting("rules") != hex(fingerprint_of(game.game))) migrate(console);
}

void Keeping::require_same_start() const {
  const auto refuse = [&](const std::string& how, const std::string& remedy) {
    return Error{Code::invalid_argument, "the store '" + shown_location(*arguments_.store) + "' was " + how +
                                             ". " + remedy + ", or name another --store"};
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

void Keeping::migrate(const Console& console) {
  const MigrationReport done = store_.migrate();
  note_reload();
  const std::string moved = moved_by(done);
  if (moved.empty()) return;
  console.warn("the game has changed since the last run on '" + shown_location(*arguments_.store) +
               "'. Moved " + moved + " to it");
  for (const MigrationChange& change : done.changes) console.warn(to_string(change));
}

void Keeping::start(const std::string& name, World&& world) {
  try {
    host_.add(name, std::move(world), arguments_.settings);
  } catch (const Error& error) {
    if (error.code() == Code::invalid_argument && arguments_.command == Command::serve) return;
    throw;
  }
  if (!std::exchange(is_new_, false)) return;
  store_.set_setting("game", game_.identity);
  store_.set_setting("game description", game_.description);
  store_.set_setting("seed", std::to_string(arguments_.seed));
  store_.set_setting("parameters", parameters_);
  note_reload();
}

void Keeping::note_reload() {
  store_.set_game(game_.game);
  if (!is_new_) store_.set_setting("rules", hex(fingerprint_of(game_.game)));
}

}  // namespace orrery::cli
