#include <orrery/host/host.hpp>

#include <algorithm>
#include <exception>
#include <mutex>
#include <utility>

#include <orrery/core/error.hpp>

namespace orrery {
namespace {

/// Enough for threads to even out unequal worlds, and few enough that handing them out costs nothing.
constexpr std::size_t runs_per_thread = 16;

/// Fills in the system and the message from the exception that is being handled.
void explain(Failure& failure) {
  try {
    throw;
  } catch (const TickError& error) {
    failure.system = error.system();
    failure.message = error.what();
    try {
      std::rethrow_if_nested(error);
    } catch (const std::exception& cause) {
      failure.message = cause.what();
    } catch (...) {
      failure.message = "it threw something that is not a std::exception";
    }
  } catch (const std::exception& error) {
    failure.message = error.what();
  }
}

template <class T>
T take_unordered(std::vector<T>& list, std::size_t place) {
  std::swap(list[place], list.back());
  T taken = std::move(list.back());
  list.pop_back();
  return taken;
}

}  // namespace

std::string to_string(const Failure& failure) {
  return "world '" + failure.world + "' failed at tick " + std::to_string(failure.tick) +
         (failure.system.empty() ? "" : " in system '" + failure.system + "'") + ": " + failure.message;
}

World& Host::add(std::string name, World world) {
  if (name.empty()) throw Error{Code::invalid_argument, "a hosted world needs a name. Give it one"};
  if (places_.contains(name)) {
    throw Error{Code::invalid_argument,
                "the host already has a world named '" + name + "'. Remove it, or choose another name"};
  }
  if (worlds_.size() == worlds_.capacity()) {
    // All the room is made first, so that running out of memory cannot leave the lists unequal.
    const std::size_t room = std::max<std::size_t>(8, 2 * worlds_.size());
    failures_.reserve(room);
    entries_.reserve(room);
    worlds_.reserve(room);
  }
  world.rename(name);
  entries_.push_back(places_.emplace(std::move(name), worlds_.size()).first);
  failures_.emplace_back();
  return worlds_.emplace_back(std::move(world));
}

World Host::remove(std::string_view name) {
  const std::size_t place = require(name)->second;
  entries_.back()->second = place;
  places_.erase(take_unordered(entries_, place));
  take_unordered(failures_, place);
  return take_unordered(worlds_, place);
}

World* Host::find(std::string_view name) { return const_cast<World*>(std::as_const(*this).find(name)); }

const World* Host::find(std::string_view name) const {
  const auto found = places_.find(name);
  return found == places_.end() ? nullptr : &worlds_[found->second];
}

const Failure* Host::failure(std::string_view name) const { return failures_[require(name)->second].get(); }

Host::Places::const_iterator Host::require(std::string_view name) const {
  const auto found = places_.find(name);
  if (found == places_.end()) {
    throw Error{Code::not_found,
                "the host has no world named '" + std::string{name} + "'. Host::worlds lists those it has"};
  }
  return found;
}

template <class Advance>
std::vector<Failure> Host::advance_all(const Advance& advance) {
  const std::size_t count = worlds_.size();
  const std::size_t runs = std::min(count, workers_.threads() * runs_per_thread);
  std::mutex mutex;
  std::vector<std::size_t> failed;

  const auto advance_run = [&](std::size_t run) {
    World* const worlds = worlds_.data();
    std::unique_ptr<Failure>* const failures = failures_.data();
    const std::size_t end = (run + 1) * count / runs;
    for (std::size_t place = run * count / runs; place < end; ++place) {
      if (failures[place]) continue;
      try {
        advance(worlds[place]);
      } catch (const std::exception&) {
        failures[place] = std::make_unique<Failure>();
        failures[place]->world = entries_[place]->first;
        failures[place]->tick = worlds[place].tick() + 1;
        explain(*failures[place]);
        const std::scoped_lock lock{mutex};
        failed.push_back(place);
      }
    }
  };
  workers_.run([&] { parallel_for(runs, advance_run); });

  std::ranges::sort(failed);
  std::vector<Failure> report;
  report.reserve(failed.size());
  for (const std::size_t place : failed) report.push_back(*failures_[place]);
  return report;
}

std::vector<Failure> Host::step() {
  return advance_all([](World& world) { world.step(); });
}

std::vector<Failure> Host::step_until(std::uint64_t tick) {
  // A world takes all its steps at once, while it is in the cache.
  return advance_all([tick](World& world) {
    while (world.tick() < tick) world.step();
  });
}

}  // namespace orrery
