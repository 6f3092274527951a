/// What is done to a host's worlds between ticks.

#include <orrery/host/host.hpp>

#include <algorithm>
#include <limits>
#include <utility>

#include <orrery/host/players.hpp>
#include <orrery/scene/hierarchy.hpp>

#include "host/budget.hpp"
#include "host/onlooker.hpp"
#include "host/parts.hpp"

namespace orrery {

using namespace detail;

Hosted& Host::Parts::enrol(std::string name, World&& world, WorldSettings settings) {
  require_valid(settings, world);
  std::optional<Snapshot> start = settings.keeps_template ? std::optional{world.snapshot()} : std::nullopt;
  std::unique_ptr<BusMember> member = takes_messages(world.game()) ? std::make_unique<BusMember>() : nullptr;

  Hosted& hosted = roster.add(std::move(name), std::move(world));
  hosted.start = std::move(start);
  hosted.member = std::move(member);
  hosted.time_every = time_every;
  roster.configure(hosted, std::move(settings));
  roster.set_state(hosted, WorldState::running);
  return hosted;
}

Hosted& Host::Parts::admit(std::string name, World&& world, WorldSettings settings, bool is_fork) {
  roster.require_free(name);
  Keeper* keeper = settings.kept ? roster.keeper : nullptr;
  if (keeper) keeper->require_storable(name);
  Hosted& hosted = enrol(std::move(name), std::move(world), std::move(settings));
  if (keeper) keeper->admit(hosted);
  bus.join(hosted, is_fork ? std::numeric_limits<std::uint64_t>::max() : 0);
  slow_work_.issue_pending(hosted);
  return hosted;
}

void Host::Parts::go_to_template(Hosted& hosted) {
  hosted.go_to_template();
  alarms.clear(hosted);
  bus.leave(hosted);
  // What start hooks send, they send in each life. What a template's last tick sent leaves once.
  bus.join(hosted, hosted.member && hosted.world.tick() > 0 ? hosted.member->routed : 0);
  slow_work_.cancel(hosted);
  slow_work_.issue_pending(hosted);
  if (hosted.state != WorldState::paused) roster.set_state(hosted, WorldState::running);
}

Host::Host(unsigned threads) : Host(HostOptions{.threads = threads}) {}

Host::Host(const HostOptions& options) : parts_(std::make_unique<Parts>(*this, options)) {
  if (options.time_every == 0 || options.work_threads == 0 || !options.clock || !options.wall_clock) {
    throw Error{Code::invalid_argument,
                "a host needs its clocks, and a time_every and work_threads of 1 or more"};
  }
}

Host::~Host() {
  if (parts_->roster.keeper) parts_->roster.keeper->abandon();
}

Host::Parts& Host::parts() const {
  if (parts_->ticking)
    throw Error{Code::misuse, "a system cannot use its host. Send a message, or use post()"};
  return *parts_;
}

World& Host::create(std::string name, const Game& game, WorldOptions options, WorldSettings settings) {
  parts().roster.require_free(name);
  options.name = name;
  settings.keeps_template = false;
  return add(std::move(name), World{game, options}, std::move(settings));
}

World& Host::add(std::string name, World&& world, WorldSettings settings) {
  return parts().admit(std::move(name), std::move(world), std::move(settings), false).world;
}

World& Host::fork(std::string_view original, std::string name) {
  const Hosted& source = parts().roster.require(original);
  WorldSettings settings = source.settings;
  settings.muted = true;
  settings.kept = false;
  settings.keeps_template = true;
  settings.made_by_rules = false;
  return parts().admit(std::move(name), source.world.fork(), std::move(settings), true).world;
}

World* Host::load(std::string_view name) {
  Hosted* hosted = parts().roster.load(name);
  return hosted ? &hosted->world : nullptr;
}

World Host::remove(std::string_view name) {
  Hosted& hosted = parts().roster.require(name);
  // Or the next host that it comes to would send them again.
  const Outbox* outbox = hosted.member ? hosted.world.try_resource<Outbox>() : nullptr;
  if (hosted.track) parts().roster.keeper->before_edit(hosted);
  if (outbox && !outbox->messages.empty()) drop_sent(hosted.world, hosted.member->routed);
  parts().bus.leave(hosted);
  if (hosted.track) parts().roster.keeper->release(hosted);
  parts().alarms.clear(hosted);
  parts().slow_work().cancel(hosted);
  return parts().roster.remove(hosted);
}

void Host::destroy(Which which) {
  for (const Hosted* hosted : parts().roster.select(which)) remove(hosted->name);
}

World* Host::find(std::string_view name) { return const_cast<World*>(std::as_const(*this).find(name)); }

const World* Host::find(std::string_view name) const {
  const Hosted* hosted = parts().roster.find(name);
  return hosted ? &hosted->world : nullptr;
}

std::span<World* const> Host::list() const { return parts().roster.worlds(); }

std::vector<std::string> Host::names(Which which) const {
  std::vector<std::string> found;
  for (const Hosted* hosted : parts().roster.select(which)) found.push_back(hosted->name);
  return found;
}

std::size_t Host::running() const { return parts().roster.running().size(); }

WorldStatus Host::status(std::string_view name) const {
  const Hosted& hosted = parts().roster.require(name);
  return {hosted.state,
          hosted.waiting,
          hosted.restarts,
          hosted.dropped_inputs,
          Timetable::lag(hosted, parts().roster.now()),
          hosted.skipped_ticks};
}

WorldUsage Host::usage(std::string_view name) const { return parts().roster.require(name).usage(); }

const Failure* Host::failure(std::string_view name) const {
  return parts().roster.require(name).failure.get();
}

const WorldSettings& Host::settings(std::string_view name) const {
  return parts().roster.require(name).settings;
}

void Host::pause(Which which) {
  for (Hosted* hosted : parts().roster.select(which)) {
    if (hosted->state != WorldState::failed) parts().roster.set_state(*hosted, WorldState::paused);
  }
}

void Host::sleep(Which which) {
  for (Hosted* hosted : parts().roster.select(which)) {
    // What already waits would have woken it.
    if (hosted->state == WorldState::running && std::ranges::all_of(hosted->inputs, is_notice))
      parts().roster.set_state(*hosted, WorldState::sleeping);
  }
}

void Host::resume(Which which) {
  for (Hosted* hosted : parts().roster.select(which)) parts().roster.set_state(*hosted, WorldState::running);
}

void Host::reset(Which which) {
  for (Hosted* hosted : parts().roster.select(which)) {
    parts().go_to_template(*hosted);
    hosted->restarts = 0;
  }
}

void Host::configure(Which which, FunctionRef<void(WorldSettings&)> edit) {
  std::vector<std::pair<Hosted*, WorldSettings>> changes;
  for (Hosted* hosted : parts().roster.select(which)) {
    WorldSettings& changed = changes.emplace_back(hosted, hosted->settings).second;
    edit(changed);
    require_valid(changed, hosted->world);
    if (changed.kept != hosted->settings.kept)
      throw Error{Code::invalid_argument, "whether '" + hosted->name + "' is kept was fixed when it came"};
  }
  for (auto& change : changes) {
    const auto pace = [](const WorldSettings& of) {
      return std::tie(of.real_time, of.time_scale, of.priority);
    };
    const bool was_muted = change.first->settings.muted;
    const auto apply = [&] { parts().roster.configure(*change.first, std::move(change.second)); };
    pace(change.first->settings) == pace(change.second) ? apply()
                                                        : parts().roster.repace(*change.first, apply);
    if (was_muted) parts().slow_work().issue_pending(*change.first);
  }
}

void Host::set_tick_rate(Which which, double rate) {
  for (Hosted* hosted : parts().roster.select(which)) {
    hosted->world.set_tick_rate(rate);
    parts().roster.repace(*hosted, [] {});
  }
}

void Host::each(Which which, FunctionRef<void(World&)> visit) {
  for (const std::string& name : names(which)) {
    if (World* world = find(name)) visit(*world);
  }
}

std::vector<Handle> Host::transfer(const std::vector<Handle>& roots, std::string_view from,
                                   std::string_view to, Transfer how) {
  load(from);
  load(to);
  Hosted& source = parts().roster.require(from);
  Hosted& target = parts().roster.require(to);
  try {
    if (target.state == WorldState::failed)
      throw Error{Code::unavailable, "it has failed. Resume or reset it first"};
    for (Hosted* edited : {&source, &target}) {
      if (edited->track) parts().roster.keeper->before_edit(*edited);
    }
    std::vector<Handle> arrived =
        orrery::transfer(roots, source.world, target.world, how, target.settings.budget);
    parts().roster.wake(target);
    Onlooker* onlooker = parts().roster.onlooker;
    if (onlooker && how == Transfer::move && target.world.game().knows(type_of<PlayerSeat>())) {
      for (const Entity entity :
           with_descendants(target.world, std::vector<Entity>{arrived.begin(), arrived.end()})) {
        if (const auto* seat = target.world.try_get<PlayerSeat>(entity))
          onlooker->player_moved(seat->id, source.name, target.name);
      }
    }
    return arrived;
  } catch (const Error& error) {
    throw Error{error.code(),
                "cannot transfer from '" + source.name + "' to '" + target.name + "': " + error.what()};
  }
}

std::string Host::held_up_by() const {
  const Keeper* keeper = parts().roster.keeper;
  return keeper ? keeper->held_up_by() : "";
}

bool Host::input(std::string_view name, Value&& value) {
  Hosted* loaded = parts().roster.load(name);
  Hosted& hosted = loaded ? *loaded : parts().roster.require(name);
  hosted.world.game().declare(value.type());  // A clash of types is the caller's error, not the tick's.
  if (hosted.waiting >= hosted.settings.max_waiting) return false;
  hosted.inputs.push_back(std::move(value));
  ++hosted.waiting;
  parts().roster.wake(hosted);
  return true;
}

Receipt Host::send(std::string world, ValueView payload) {
  return parts().bus.send_from_host(make_message(Audience::world, std::move(world), payload));
}

Receipt Host::publish(std::string topic, ValueView payload) {
  return parts().bus.send_from_host(make_message(Audience::topic, std::move(topic), payload));
}

Receipt Host::broadcast(ValueView payload) {
  return parts().bus.send_from_host(make_message(Audience::all, {}, payload));
}

Receipt Host::reply(const Message& message, ValueView payload) {
  return parts().bus.send_from_host(make_message(Audience::world, message.from, payload, message.number));
}

bool Host::send_at(std::string_view world, WallTime time, ValueView payload) {
  load(world);
  Hosted& hosted = parts().roster.require(world);
  if (!hosted.member || !Alarms::has_room(hosted)) return false;
  parts().alarms.add(hosted, {time, make_message(Audience::world, hosted.name, payload)});
  return true;
}

Subscription Host::subscribe(std::string topic, Handler handler) {
  return parts().bus.subscribe(std::move(topic), std::move(handler));
}

Subscription Host::listen(Handler handler) { return parts().bus.subscribe(std::nullopt, std::move(handler)); }

void Host::unsubscribe(Subscription subscription) { parts().bus.unsubscribe(subscription); }

std::future<void> Host::post(std::function<void(Host&)> work) { return parts_->post(std::move(work)); }

std::size_t Host::work_in_progress() const { return parts_->slow_work().in_progress(); }

Workers& Host::workers() { return parts_->workers; }

}  // namespace orrery
