#include "cli/session.hpp"

#include <algorithm>
#include <random>
#include <ranges>

#include <orrery/core/error.hpp>
#include <orrery/core/notes.hpp>
#include <orrery/host/rooms.hpp>

#include "core/world/internals.hpp"
#include "host/player_command.hpp"
#include "store/location.hpp"

namespace orrery::cli {
namespace {

/// Players who know a room's seed can work out each of its shuffles, and those of the rooms that it makes.
std::uint64_t seed_of_world(const Arguments& arguments, const Game& game, std::uint64_t number) {
  if (!arguments.keeps_seeds_secret || !detail::takes_players(game)) return arguments.seed + number;
  std::random_device entropy;
  return std::uniform_int_distribution<std::uint64_t>{}(entropy);
}

HostOptions host_options(const Arguments& arguments) {
  HostOptions options{.threads = static_cast<unsigned>(arguments.threads)};
  if (arguments.usage) options.time_every = 1;
  return options;
}

void require_stored(const std::string& store, const std::vector<std::string>& names) {
  const std::vector<std::string> stored = Archive{store}.names();
  for (const std::string& name : names) {
    if (std::ranges::count(stored, name) > 0) continue;
    throw Error{Code::not_found, "the store '" + shown_location(store) + "' has no world '" + name +
                                     "'. Name one that it has, or branch one with rewind --as"};
  }
}

/// The mean cost of each system over worlds of one game.
class SystemMeans {
 public:
  void add(const std::vector<WorldUsage::System>& systems) {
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

  std::vector<WorldUsage::System> means() const {
    std::vector<WorldUsage::System> systems = sums_;
    for (WorldUsage::System& system : systems) {
      for (std::size_t* sum : {&system.entities, &system.memory.own, &system.memory.shared}) {
        *sum = (*sum + worlds_ / 2) / worlds_;
      }
      system.tick_time /= static_cast<double>(worlds_);
    }
    return systems;
  }

 private:
  std::vector<WorldUsage::System> sums_;
  std::size_t worlds_ = 0;
};

}  // namespace

Session::Session(LoadedGame game, const Arguments& arguments)
    : game_(std::move(game)), arguments_(arguments), host_(host_options(arguments)) {
  as_usage("--set: ", [&] {
    if (const auto values = parameter_values(game_.game, arguments.parameters))
      require_in_range(game_.game, *values);
  });
}

void Session::open(const Console& console, std::function<bool(const World&)> is_idle) {
  for (const auto& [system, budget] : arguments_.settings.system_budgets)
    as_usage("--budget: ", [&] { detail::Internals::rules(game_.game)->system_named(system); });
  if (!arguments_.named_worlds.empty()) require_stored(*arguments_.store, arguments_.named_worlds);
  if (arguments_.store) keeping_.emplace(host_, game_, arguments_, console, std::move(is_idle));
  const auto resume = [&](const std::string& name) {
    const bool found = keeping_ && host_.load(name) != nullptr;
    resumed_ += found;
    return found;
  };
  for (std::uint64_t number = 0; number < arguments_.worlds; ++number) {
    if (!resume(world_name(number)) && arguments_.named_worlds.empty()) start_world(number);
  }
  if (arguments_.watch) show_failed_starts(console);
  // A server knows which of its rooms were running.
  if (!keeping_ || arguments_.command == Command::serve || !arguments_.named_worlds.empty()) return;
  for (const StoredWorld& stored : keeping_->store().worlds()) {
    if (stored.made_by_rules && !host_.find(stored.name)) resume(stored.name);
  }
}

void Session::reload(const Game& game, const Console& console) {
  for (const MigrationChange& change : host_.reload(all_worlds, game, allowed_loss(arguments_)))
    console.warn(to_string(change));
  game_.game = game;
  if (keeping_) keeping_->note_reload();
  for (std::uint64_t number = 0; !failed_starts_.empty() && number < arguments_.worlds; ++number) {
    const std::string name = world_name(number);
    if (failed_starts_.erase(name) == 0 || host_.find(name)) continue;
    try {
      start_world(number);
    } catch (const UsageError& error) {
      failed_starts_[name] = "world '" + name + "' failed to start: " + error.what();
    }
  }
  show_failed_starts(console);
}

void Session::show_failed_starts(const Console& console) const {
  for (const auto& [name, error] : failed_starts_ | std::views::take(shown_worlds)) console.warn(error);
}

void Session::start_world(std::uint64_t number) {
  const std::string name = world_name(number);
  try {
    const WorldOptions options{seed_of_world(arguments_, game_.game, number), name, arguments_.parameters};
    const bool is_room = arguments_.command == Command::serve && declares_room_kinds(game_.game);
    World world = is_room ? make_room(game_.game, {}, options) : World{game_.game, options};
    if (!keeping_)
      host_.add(name, std::move(world), arguments_.settings);
    else
      keeping_->start(name, std::move(world));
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

void Session::poll_store() {
  if (keeping_) keeping_->store().poll();
}

void Session::close() {
  if (keeping_) keeping_->store().close();
}

std::string Session::world_name(std::uint64_t number) const {
  return arguments_.named_worlds.empty() ? "w" + std::to_string(number) : arguments_.named_worlds[number];
}

bool Session::goes_along(const std::string& name) const {
  return arguments_.named_worlds.empty() ? host_.settings(name).made_by_rules
                                         : std::ranges::count(arguments_.named_worlds, name) == 0;
}

std::vector<std::string> Session::names() const {
  std::vector<std::string> names;
  names.reserve(arguments_.worlds);
  for (std::uint64_t number = 0; number < arguments_.worlds; ++number) names.push_back(world_name(number));
  std::vector<std::string> made;
  for (const World& world : host_.worlds()) {
    if (goes_along(world.name()) && std::ranges::count(names, world.name()) == 0)
      made.push_back(world.name());
  }
  std::ranges::sort(made);
  names.insert(names.end(), made.begin(), made.end());
  return names;
}

std::vector<Snapshot> Session::snapshots() const {
  std::vector<Snapshot> snapshots;
  for (const std::string& name : names()) {
    const World* world = host_.find(name);
    snapshots.push_back(world ? world->light_snapshot() : Snapshot{});
  }
  return snapshots;
}

void Session::report_worlds(Report& report) const {
  SystemMeans systems;
  report.worlds.reserve(arguments_.worlds);
  for (const std::string& name : names()) {
    const World* world = host_.find(name);
    if (!world) {
      // Or else it has been unloaded.
      if (failed_starts_.contains(name))
        report.worlds.push_back({.name = name, .error = failed_starts_.at(name)});
      continue;
    }
    const Failure* failure = host_.failure(name);
    report.worlds.push_back({name, world->tick(), world->size(), world->hash(),
                             failure ? std::optional{to_string(*failure)} : std::nullopt});
    // Costs vary from run to run, so JSON has them only on request.
    if (arguments_.json && !arguments_.usage) continue;
    WorldUsage usage = host_.usage(name);
    systems.add(usage.systems);
    if (arguments_.usage || report.worlds.size() <= shown_worlds)
      report.worlds.back().usage = std::move(usage);
  }
  report.mean_systems = systems.means();
  report.shows_all_usage = arguments_.usage;
}

std::string Session::store_summary() const {
  return "Kept in " + shown_location(*arguments_.store) +
         (resumed_ > 0 ? ", from which " + count_of(resumed_, "world") + " resumed" : "");
}

}  // namespace orrery::cli
