#include "host/roster.hpp"

#include <algorithm>

#include "host/keeper.hpp"
#include "host/onlooker.hpp"

namespace orrery::detail {
namespace {

template <class T>
void erase_unordered(std::vector<T>& list, std::size_t place) {
  list[place] = list.back();
  list.pop_back();
}

}  // namespace

void Roster::require_free(const std::string& name) const {
  if (name.empty()) throw Error{Code::invalid_argument, "a hosted world needs a name. Give it one"};
  if (by_name_.contains(name)) {
    throw Error{Code::invalid_argument,
                "the host already has a world named '" + name + "'. Remove it, or choose another name"};
  }
  if (keeper) keeper->require_free(name);
}

Hosted& Roster::add(std::string name, World&& world) {
  if (all_.size() == all_.capacity()) {
    // All the room is made first, so that running out of memory cannot leave the lists unequal.
    const std::size_t room = std::max<std::size_t>(8, 2 * all_.size());
    running_.reserve(room);
    worlds_.reserve(room);
    all_.reserve(room);
  }
  world.rename(name);
  auto made = std::make_unique<Hosted>(std::move(name), std::move(world));
  Hosted& hosted = *made;
  by_name_.emplace(hosted.name, std::move(made));
  hosted.serial = added_++;
  hosted.place = all_.size();
  all_.push_back(&hosted);
  worlds_.push_back(&hosted.world);
  if (onlooker) onlooker->world_came(hosted.name);
  return hosted;
}

World Roster::remove(Hosted& hosted) {
  if (onlooker) onlooker->world_went(hosted.name);
  set_state(hosted, WorldState::paused);
  made_by_rules_ -= hosted.settings.made_by_rules;
  all_.back()->place = hosted.place;
  erase_unordered(all_, hosted.place);
  erase_unordered(worlds_, hosted.place);
  const auto entry = by_name_.extract(hosted.name);
  return std::move(entry.mapped()->world);
}

Hosted* Roster::find(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : found->second.get();
}

Hosted* Roster::load(std::string_view name) const {
  Hosted* hosted = find(name);
  return hosted || !keeper ? hosted : keeper->load(name);
}

Hosted* Roster::try_load(std::string_view name) const try { return load(name); } catch (const Error& error) {
  keeper->report(error.what());
  return nullptr;
}

Hosted& Roster::require(std::string_view name) const {
  if (Hosted* hosted = find(name)) return *hosted;
  throw Error{Code::not_found,
              "the host has no world named '" + std::string{name} + "'. Host::names lists those it has"};
}

std::vector<Hosted*> Roster::select(Which which) const {
  if (which.by == Which::By::name) return {&require(which.text)};
  std::vector<Hosted*> chosen;
  for (Hosted* hosted : all_) {
    if (which.by == Which::By::all || std::ranges::count(hosted->settings.labels, which.text) > 0)
      chosen.push_back(hosted);
  }
  return chosen;
}

void Roster::configure(Hosted& hosted, WorldSettings settings) {
  made_by_rules_ -= hosted.settings.made_by_rules;
  made_by_rules_ += settings.made_by_rules;
  hosted.configure(std::move(settings));
}

void Roster::set_state(Hosted& hosted, WorldState state) {
  const bool ran = hosted.state == WorldState::running;
  if (!ran && state == WorldState::running) {
    if (timetable_) timetable_->enter(hosted, now());
    hosted.running_place = running_.size();
    running_.push_back(&hosted);
  } else if (ran && state != WorldState::running) {
    if (timetable_) timetable_->leave(hosted);
    running_.back()->running_place = hosted.running_place;
    erase_unordered(running_, hosted.running_place);
  }
  hosted.state = state;
  if (state != WorldState::failed) hosted.failure.reset();
}

void Roster::wake(Hosted& hosted) {
  if (hosted.state == WorldState::sleeping) set_state(hosted, WorldState::running);
}

void Roster::repace(Hosted& hosted, FunctionRef<void()> change) {
  if (!timetable_ || hosted.state != WorldState::running) return change();
  timetable_->leave(hosted);
  change();
  timetable_->enter(hosted, now());
}

Timetable& Roster::timetable() {
  if (timetable_) return *timetable_;
  const Timetable::Time start = now();
  Timetable& started = timetable_.emplace(start);
  for (Hosted* hosted : running_) started.enter(*hosted, start);
  return started;
}

}  // namespace orrery::detail
