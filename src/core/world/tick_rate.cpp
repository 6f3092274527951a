#include "core/world/tick_rate.hpp"

#include "core/storage/cells.hpp"

namespace orrery {

using namespace detail;

double WorldView::tick_rate() const {
  // By layout, so that a game does not meet the type until one of its worlds has a rate.
  const std::uint64_t layout = type_of<OwnTickRate>().layout;
  for (const Cell& cell : cells_of(*state_)) {
    if (cell.kind != CellKind::resource) break;
    if (cell.type->layout == layout && cell.type->name == type_of<OwnTickRate>().name)
      return static_cast<const OwnTickRate*>(cell.values->list.at(0))->ticks_a_second;
  }
  return rules_ ? rules_->tick_rate : default_tick_rate;
}

void World::set_tick_rate(double rate) {
  Internals::require_idle(*this, "set_tick_rate");
  require_tick_rate(rate);
  if (rate == tick_rate()) return;
  rate == rules_->tick_rate ? remove_resource<OwnTickRate>() : set_resource(OwnTickRate{rate});
}

}  // namespace orrery
