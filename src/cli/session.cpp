#include "cli/session.hpp"

#include <orrery/core/error.hpp>

namespace orrery::cli {
namespace {

/// About what a crash can lose.
constexpr std::chrono::milliseconds commit_period{250};

std::string world_name(std::uint64_t number) { return "w" + std::to_string(number); }

std::string parameters_json(const Game& game, const std::vector<Parameter>& parameters) {
  try {
    const std::optional<Value> values = parameter_values(game, parameters);
    return values ? to_json(values->type(), values->data()) : "{}";
  } catch (const Error& error) {
    throw UsageError{std::string{"--set: "} + error.what()};
  }
}

}  // namespace

Session::Session(const LoadedGame& game, const Arguments& arguments)
    : game_(game),
      arguments_(arguments),
      parameters_(parameters_json(game.game, arguments.parameters)),
      host_(static_cast<unsigned>(arguments.threads)) {}

void Session::open(const Console& console) {
  if (arguments_.store) store_.emplace(*arguments_.store);
  const bool resuming = store_ && !store_->names().empty();
  if (resuming) require_same_start();

  std::uint64_t inexact = 0;
  for (std::uint64_t number = 0; number < arguments_.worlds; ++number) {
    const auto stored = resuming ? store_->load(world_name(number), game_.game) : std::nullopt;
    if (!stored) {
      start_world(number);
      continue;
    }
    host_.add(world_name(number), stored->snapshot.fork());
    for (const std::string& warning : stored->warnings) console.warn(warning);
    ++resumed_;
    if (!stored->exact) ++inexact;
  }
  if (inexact > 0) {
    console.warn("the last run on '" + *arguments_.store + "' did not stop cleanly. Recovered " +
                 count_of(inexact, "world") + " from the log; physics may now differ from an unbroken run");
  }

  if (store_ && !resuming && !host_.worlds().empty()) {
    store_->set_setting("game", game_.identity);
    store_->set_setting("game description", game_.description);
    store_->set_setting("seed", std::to_string(arguments_.seed));
    store_->set_setting("parameters", parameters_);
  }
  last_commit_ = Clock::now();
}

void Session::require_same_start() {
  const auto refuse = [&](const std::string& how, const std::string& remedy) {
    return Error{Code::invalid_argument, "the store '" + *arguments_.store + "' was " + how + ". " + remedy +
                                             ", or name another --store"};
  };
  const auto setting = [&](const std::string& key) {
    std::optional<std::string> value = store_->setting(key);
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

void Session::start_world(std::uint64_t number) {
  const std::string name = world_name(number);
  try {
    host_.add(name, World{game_.game, {arguments_.seed + number, name, arguments_.parameters}});
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& cause) {
    const auto* error = dynamic_cast<const Error*>(&cause);
    if (error && error->code() == Code::invalid_argument && !arguments_.parameters.empty()) {
      throw UsageError{std::string{"--set: "} + cause.what()};
    }
    failed_starts_[name] = "world '" + name + "' failed to start: " + cause.what();
  }
}

std::vector<const World*> Session::world_list() const {
  std::vector<const World*> list;
  list.reserve(host_.worlds().size());
  for (const World& world : host_.worlds()) list.push_back(&world);
  return list;
}

void Session::commit_if_due() {
  if (!store_ || Clock::now() - last_commit_ < commit_period) return;
  host_.workers().run([&] { store_->commit(world_list()); });
  last_commit_ = Clock::now();
}

void Session::close() {
  if (!store_) return;
  host_.workers().run([&] { store_->checkpoint(world_list()); });
  store_->close();
}

std::vector<Snapshot> Session::snapshots() const {
  std::vector<Snapshot> snapshots(arguments_.worlds);
  for (std::uint64_t number = 0; number < arguments_.worlds; ++number) {
    if (const World* world = host_.find(world_name(number))) snapshots[number] = world->light_snapshot();
  }
  return snapshots;
}

std::vector<WorldReport> Session::reports() const {
  std::vector<WorldReport> reports;
  reports.reserve(arguments_.worlds);
  for (std::uint64_t number = 0; number < arguments_.worlds; ++number) {
    const std::string name = world_name(number);
    if (const World* world = host_.find(name)) {
      const Failure* failure = host_.failure(name);
      reports.push_back({name, world->tick(), world->size(), world->hash(),
                         failure ? std::optional{to_string(*failure)} : std::nullopt});
    } else {
      reports.push_back({.name = name, .error = failed_starts_.at(name)});
    }
  }
  return reports;
}

std::string Session::store_summary() const {
  return "Kept in " + *arguments_.store +
         (resumed_ > 0 ? ", from which " + count_of(resumed_, "world") + " resumed" : "");
}

}  // namespace orrery::cli
