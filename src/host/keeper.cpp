#include "host/keeper.hpp"

#include <algorithm>

#include "host/parts.hpp"

namespace orrery::detail {

void Keeper::attach() {
  Roster& roster = host_.parts().roster;
  if (roster.keeper) throw Error{Code::misuse, "the host already has a store. Close that one first"};
  for (const Hosted* hosted : all()) {
    require_free(hosted->name);
    if (hosted->settings.kept) require_storable(hosted->name);
  }
  roster.keeper = this;
  for (Hosted* hosted : all()) {
    if (hosted->settings.kept) admit(*hosted);
  }
}

void Keeper::detach() noexcept {
  Roster& roster = host_.parts_->roster;
  if (roster.keeper != this) return;
  roster.keeper = nullptr;
  for (Hosted* hosted : roster.all()) hosted->track = nullptr;
}

Hosted& Keeper::restore(std::string name, World&& world, WorldSettings settings, Waiting waiting) {
  Host::Parts& parts = host_.parts();
  Hosted& hosted = parts.enrol(std::move(name), std::move(world), std::move(settings));
  hosted.inputs = std::move(waiting.inputs);
  hosted.waiting = hosted.inputs.size() - std::ranges::count_if(hosted.inputs, is_notice);
  for (Alarm& alarm : waiting.alarms) parts.alarms.add(hosted, std::move(alarm));
  // What is no longer in the outbox has left, and may yet be answered.
  const Outbox* outbox = hosted.member ? hosted.world.try_resource<Outbox>() : nullptr;
  std::uint64_t routed = 0;
  if (outbox) routed = outbox->messages.empty() ? outbox->sent : outbox->messages.front().number - 1;
  for (const Value& input : hosted.inputs) {
    const BusDelivery* delivery = as_delivery(input);
    if (delivery && delivery->kind == BusDelivery::Kind::taken) routed = delivery->message.number;
  }
  parts.bus.join(hosted, routed);
  parts.slow_work().issue_pending(hosted);
  return hosted;
}

void Keeper::unload(Hosted& hosted) {
  Host::Parts& parts = host_.parts();
  parts.bus.park(hosted);
  parts.alarms.clear(hosted);
  parts.slow_work().cancel(hosted);
  parts.roster.remove(hosted);
}

std::span<Hosted* const> Keeper::all() const { return host_.parts().roster.all(); }
Hosted* Keeper::find(std::string_view name) const { return host_.parts().roster.find(name); }
bool Keeper::has_slow_work(const Hosted& hosted) const { return host_.parts().slow_work().is_open(hosted); }
Roster& Keeper::roster() const { return host_.parts().roster; }
Bus& Keeper::bus() const { return host_.parts().bus; }
Host::Clock::time_point Keeper::now() const { return host_.parts_->roster.now(); }
WallTime Keeper::wall_time() const { return host_.parts_->alarms.now(); }

}  // namespace orrery::detail
