#include "core/world/locals.hpp"

#include <utility>

#include <orrery/core/error.hpp>

#include "core/schema/names.hpp"

namespace orrery::detail {

SideState& SideStates::use(std::string_view name, FunctionRef<std::unique_ptr<SideState>(const Bytes*)> make,
                           bool in_tick) {
  auto found = sides_.find(name);
  if (found == sides_.end()) found = sides_.emplace(name, Side{}).first;
  Side& side = found->second;
  if (!side.live) side.live = make(side.saved.get());
  if (!side.live)
    throw Error{Code::invalid_argument, "the maker of the side state " + quote(name) + " gave null"};
  side.used_in_tick = in_tick;
  if (!in_tick) side.saved.reset();
  return *side.live;
}

std::shared_ptr<const SavedSideStates> SideStates::save() {
  if (sides_.empty()) return nullptr;
  auto all = std::make_shared<SavedSideStates>();
  for (auto& [name, side] : sides_) {
    if (!side.saved && side.live) side.saved = std::make_shared<const Bytes>(side.live->save());
    if (side.saved) all->by_name.emplace(name, side.saved);
  }
  return all;
}

void SideStates::load(const SavedSideStates* saved) {
  static const SavedSideStates none;
  const auto& by_name = (saved ? *saved : none).by_name;
  // Entries are kept for reuse, and whatever can throw comes first.
  for (const auto& [name, bytes] : by_name) sides_.try_emplace(name);
  for (auto& [name, side] : sides_) side = {};
  for (const auto& [name, bytes] : by_name) sides_.find(name)->second.saved = bytes;
}

void SideStates::end_tick(bool succeeded) noexcept {
  for (auto& [name, side] : sides_) {
    if (!std::exchange(side.used_in_tick, false)) continue;
    if (succeeded) {
      side.saved.reset();
      side.live->keep_tick();
      continue;
    }
    try {
      if (!side.live->undo_tick()) side.live.reset();
    } catch (...) {
      side.live.reset();
    }
  }
}

void Locals::load(const SavedSideStates* saved) {
  side_states.load(saved);
  side_caches = {};
}

void Locals::end_tick(bool succeeded) {
  side_states.end_tick(succeeded);
  if (dropped_in_tick.empty()) return;
  if (succeeded) {
    for (const auto& [system, count] : dropped_in_tick) dropped[system] += count;
  }
  dropped_in_tick.clear();
}

}  // namespace orrery::detail
