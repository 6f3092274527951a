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

HostOptions host_options(const Arguments& arguments) {
  HostOptions options{.threads = static_cast<unsigned>(arguments.threads)};
  if (arguments.usage) options.time_every = 1;
  return options;
}

/// The mean cost of each system over worlds of one game.
class SystemMeans {
 public:
  void add(const std::vector<SystemUsage>& systems) {
    sums_.resize(systems.size());
    for (std::size_t at = 0; at < systems.size(); ++at) {
      sums_[at].name = systems[at].name;
      sums_[at].entities += systems[at].entities;
      sums_[at].memory.own += systems[at].memory.own;
      sums_[at].memory.shared += systems[at].memory.shared;
      sums_[at].tick_time += systems[at].tick_time;
    }
    ++worlds_;
  }

  std::vector<SystemUsage> means() const {
    std::vector<SystemUsage> systems = sums_;
    for (SystemUsage& system : systems) {
      for (std::size_t* sum : {&system.entities, &system.memory.own, &system.memory.shared}) {
        *sum = (*sum + worlds_ / 2) / worlds_;
      }
      system.tick_time /= static_cast<double>(worlds_);
    }
    return systems;
  }

 private:
  std::vector<SystemUsage> sums_;
  std::size_t worlds_ = 0;
};

}  // namespace

Session::Session(const LoadedGame& game, const Arguments& arguments)
    : game_(game),
      arguments_(arguments),
      parameters_(parameters_json(game.game, arguments.parameters)),
      host_(host_options(arguments)) {}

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
    add_world(world_name(number), stored->snapshot.fork());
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
    add_world(name, World{game_.game, {arguments_.seed + number, name, arguments_.parameters}});
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const UsageError&) {
    throw;
  } catch (const std::exception& cause) {
    const auto* error = dynamic_cast<const Error*>(&cause);
    if (error && error->code() == Code::invalid_argument && !arguments_.parameters.empty()) {
      throw UsageError{std::string{"--set: "} + cause.what()};
    }
    failed_starts_[name] = "world '" + name + "' failed to start: " + cause.what();
  }
}

void Session::add_world(const std::string& name, World world) {
  WorldSettings settings = arguments_.settings;
  settings.keeps_template = false;  // A restart runs the start hooks, also in a world that was resumed.
  as_usage("--budget: ", [&] { host_.add(name, std::move(world), std::move(settings)); });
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

void Session::report_worlds(Report& report) const {
  SystemMeans systems;
  report.worlds.reserve(arguments_.worlds);
  for (std::uint64_t number = 0; number < arguments_.worlds; ++number) {
    const std::string name = world_name(number);
    const World* world = host_.find(name);
    if (!world) {
      report.worlds.push_back({.name = name, .error = failed_starts_.at(name)});
      continue;
    }
    const Failure* failure = host_.failure(name);
    report.worlds.push_back({name, world->tick(), world->size(), world->hash(),
                             failure ? std::optional{to_string(*failure)} : std::nullopt});
    // Costs vary from run to run, so JSON has them only on request.
    if (arguments_.json && !arguments_.usage) continue;
    Usage usage = host_.usage(name);
    systems.add(usage.systems);
    if (arguments_.usage || number < shown_worlds) report.worlds.back().usage = std::move(usage);
  }
  report.mean_systems = systems.means();
  report.shows_all_usage = arguments_.usage;
}

std::string Session::store_summary() const {
  return "Kept in " + *arguments_.store +
         (resumed_ > 0 ? ", from which " + count_of(resumed_, "world") + " resumed" : "");
}

}  // namespace orrery::cli
