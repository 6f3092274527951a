#include "core/rules/schedule.hpp"

#include <map>

#include <orrery/core/error.hpp>

#include "core/schema/names.hpp"

namespace orrery::detail {
namespace {

using Systems = std::vector<const System*>;

/// Puts systems in the order of stage and declaration, but each after those that it must follow.
class Sorter {
 public:
  Sorter(const std::deque<System>& systems, const std::vector<std::string>& stages)
      : systems_(systems), stages_(stages) {
    for (const System& system : systems) {
      for (const std::string& name : system.after) require(named(name, system), system);
      for (const std::string& name : system.before) require(system, named(name, system));
    }
  }

  Systems sort() {
    Systems by_stage;
    for (const System& system : systems_) {
      stage_of(system);
      by_stage.push_back(&system);
    }
    std::ranges::stable_sort(by_stage, {}, [&](const System* system) { return stage_of(*system); });
    for (const System* system : by_stage) place(system);
    return order_;
  }

  const Systems& earlier(const System* system) { return earlier_[system]; }

 private:
  const System& named(const std::string& name, const System& asker) const {
    const auto found = std::ranges::find(systems_, name, &System::name);
    if (found != systems_.end()) return *found;
    throw Error{Code::not_found, "system " + quote(asker.name) + " is ordered against " + quote(name) +
                                     ", which the game lacks; " + suggest(name, names_of(systems_))};
  }

  std::ptrdiff_t stage_of(const System& system) const {
    const auto found = std::ranges::find(stages_, system.stage);
    if (found != stages_.end()) return found - stages_.begin();
    throw Error{Code::not_found, "system " + quote(system.name) + " is in the unknown stage " +
                                     quote(system.stage) + "; " +
                                     suggest(system.stage, {stages_.begin(), stages_.end()})};
  }

  void require(const System& first, const System& second) {
    if (stage_of(first) > stage_of(second)) {
      throw Error{Code::invalid_argument, "system " + quote(first.name) + " cannot run before " +
                                              quote(second.name) +
                                              ", since its stage is later; move one of them"};
    }
    earlier_[&second].push_back(&first);
  }

  void place(const System* system) {
    if (std::ranges::count(order_, system) > 0) return;
    if (const auto start = std::ranges::find(path_, system); start != path_.end()) {
      std::string circle;
      for (auto step = start; step != path_.end(); ++step) circle += quote((*step)->name) + " after ";
      throw Error{Code::invalid_argument, "systems wait for each other: " + circle + quote(system->name) +
                                              ". Drop one of these orders"};
    }
    path_.push_back(system);
    for (const System* first : earlier_[system]) place(first);
    path_.pop_back();
    order_.push_back(system);
  }

  const std::deque<System>& systems_;
  const std::vector<std::string>& stages_;
  std::map<const System*, Systems> earlier_;
  Systems path_;
  Systems order_;
};

}  // namespace

Schedule::Schedule(const std::deque<System>& systems, const std::vector<std::string>& stages) {
  Sorter sorter{systems, stages};
  order = sorter.sort();
  Systems commanding;  // Those whose commands are still waiting.
  const System* previous = nullptr;
  for (const System* system : order) {
    const auto precedes = [&](const System* other) {
      return std::ranges::count(sorter.earlier(system), other) > 0;
    };
    const auto must_wait_for = [&](const System* other) {
      return precedes(other) || conflict(*other, *system);
    };
    const bool applies = !previous || previous->stage != system->stage || system->exclusive() ||
                         std::ranges::any_of(commanding, precedes);
    if (applies || system->condition || std::ranges::any_of(groups.back().systems, must_wait_for)) {
      groups.emplace_back().applies_commands_first = applies;
    }
    groups.back().systems.push_back(system);
    if (applies) commanding.clear();
    if (system->takes(Use::commands)) commanding.push_back(system);
    previous = system;

    plain &= system->plain();
    can_fail |= system->function.can_throw || system->condition || !system->plain() ||
                system->takes(Use::read_resource);
    if (!system->plan) continue;
    for (const Plan::Access& access : system->plan->accesses) {
      written_columns += access.writes;
      written_bytes += access.writes ? access.size : 0;
    }
  }
}

}  // namespace orrery::detail
