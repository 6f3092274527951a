#include <orrery/agents/timers.hpp>

#include <algorithm>

#include <orrery/core/emit.hpp>

#include "agents/behaviour.hpp"
#include "agents/packing.hpp"

namespace orrery {

using namespace agents;

namespace agents {

/// A service that marks a game.
struct HasTimers {};

/// A resource.
struct WorldTimers {
  std::uint64_t issued = 0;
  std::vector<Timer> timers;  ///< The last is the first to be due.
};

}  // namespace agents

namespace {

void insert(WorldTimers& all, Timer timer) {
  const auto order = [](const Timer& one) { return std::pair{one.due, one.number}; };
  const auto place = std::ranges::upper_bound(all.timers, order(timer), std::greater{}, order);
  all.timers.insert(place, std::move(timer));
}

void fire_timers(World& world) {
  const auto is_due = [&](const WorldTimers& all) {
    return !all.timers.empty() && all.timers.back().due <= world.tick();
  };
  const auto* known = world.try_resource<WorldTimers>();
  if (!known || !is_due(*known)) return;
  std::vector<Packed> events;
  world.patch_resource([&](WorldTimers& all) {
    while (is_due(all)) {
      Timer timer = std::move(all.timers.back());
      all.timers.pop_back();
      events.push_back(timer.signal);
      timer.due = timer.next(world.tick() + 1);
      if (timer.period != 0) insert(all, std::move(timer));
    }
  });
  for (const Packed& event : events) {
    if (const Type* type = find_type(world, event.type)) emit(world, unpack(world, event, *type));
  }
}

std::uint64_t set_timer(World& world, double seconds, ValueView event, bool repeats) {
  const Game game = world.game();
  if (!game.service<HasTimers>())
    throw Error{Code::misuse, "this game has no timers; call add_timers when you set it up"};
  require_amount(seconds, "a time in seconds");
  const std::uint64_t ticks = std::max<std::uint64_t>(ticks_in(seconds, world.tick_rate()), 1);
  store_type(world, game.declare(*event.type));
  if (!world.try_resource<WorldTimers>()) world.set_resource(WorldTimers{});
  require_room(world.resource<WorldTimers>().timers.size(), "timers of the world itself");
  world.patch_resource([&](WorldTimers& all) {
    insert(all, {++all.issued, world.tick() + ticks, repeats ? ticks : 0, pack(event)});
  });
  return world.resource<WorldTimers>().issued;
}

}  // namespace

void add_timers(Game& game) {
  if (game.service<HasTimers>()) return;
  game.system("timers", &fire_timers).in("inputs");
  annotate<WorldTimers>(game, {Role::internal});
  annotate<AgentDirectory>(game, {Role::internal});
  game.provide(std::make_shared<HasTimers>());
}

std::uint64_t emit_after(World& world, double seconds, ValueView event) {
  return set_timer(world, seconds, event, false);
}
std::uint64_t emit_every(World& world, double seconds, ValueView event) {
  return set_timer(world, seconds, event, true);
}

void cancel_timer(World& world, std::uint64_t timer) {
  if (!world.try_resource<WorldTimers>()) return;
  world.patch_resource([&](WorldTimers& all) {
    std::erase_if(all.timers, [&](const auto& one) { return one.number == timer; });
  });
}

}  // namespace orrery
