#include "editor/play/simulation.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include "core/world/internals.hpp"

namespace orrery::editor {
namespace {

using detail::Internals;

constexpr const char* world_name = "play";
constexpr Seconds longest_lag{0.25};
constexpr std::chrono::milliseconds most_work{20};
constexpr std::uint32_t time_every = 7;

bool is_same(const Snapshot& left, const Snapshot& right) {
  return &Internals::state(left) == &Internals::state(right) && left.game() == right.game();
}

std::string describe(const Failure& failure, std::size_t side, std::size_t sides) {
  return std::format("Tick {} failed{}{}: {}", failure.tick,
                     sides > 1 ? std::format(" on side {}", static_cast<char>('A' + side)) : "",
                     failure.system.empty() ? "" : " in system '" + failure.system + "'", failure.message);
}

}  // namespace

Simulation::Simulation(const Snapshot& scene, const SimulationOptions& options)
    : options_{options}, scene_{scene}, timeline_{{{{scene}}, scene}, options.limits} {
  if (options.has_player) player_.emplace(scene.game());
}

Entity Simulation::counterpart_of(Entity in_scene, std::size_t side) const {
  return counterpart(*timeline_.now().sides.at(side).counterparts, in_scene);
}

Usage Simulation::usage(std::size_t side) const {
  if (side < hosts_.size() && hosts_[side]->find(world_name)) return hosts_[side]->usage(world_name);
  return {world(side).size(), world(side).fork().memory()};
}

void Simulation::set_paused(bool is_paused) {
  is_paused_ = is_paused;
  resumes_when_mended_ = false;
  progress_ = 1;
}

void Simulation::set_speed(double speed) { speed_ = std::clamp(speed, slowest, fastest); }

void Simulation::advance(Seconds elapsed) {
  if (is_paused_) return;
  const auto deadline = Host::Clock::now() + most_work;
  progress_ += std::min(elapsed, longest_lag).count() * speed_ * world().tick_rate();
  while (progress_ >= 1 && tick()) {
    progress_ -= 1;
    if (Host::Clock::now() > deadline) break;
  }
  progress_ = std::min(progress_, 1.0);
}

void Simulation::step() {
  set_paused(true);
  tick();
}

void Simulation::seek(std::uint64_t tick) {
  set_paused(true);
  const std::uint64_t before = timeline_.now().tick();
  timeline_.seek(tick);
  if (timeline_.now().tick() != before) hosts_are_current_ = false;
}

void Simulation::follow(const Snapshot& scene) {
  if (is_same(scene, scene_)) return;
  if (player_ && scene.game() != scene_.game()) player_.emplace(scene.game());
  scene_ = scene;
  if (!timeline_.is_at_end() || !attempt([&] { catch_up(); })) return;
  error_.clear();
  if (resumes_when_mended_) set_paused(false);
}

void Simulation::change(std::size_t side, FunctionRef<void(World&)> edit) {
  attempt([&] {
    catch_up();
    edit(live(side));
    record(timeline_.now());
  });
}

void Simulation::split() {
  Moment moment = timeline_.now();
  moment.sides = {moment.sides.front(), moment.sides.front()};
  start_from(std::move(moment));
}

void Simulation::keep_only(std::size_t side) {
  Moment moment = timeline_.now();
  moment.sides = {moment.sides.at(side)};
  start_from(std::move(moment));
}

void Simulation::restart() {
  attempt([&] {
    Moment moment{{}, scene_};
    const Type* parameters = Internals::rules(scene_)->parameters;
    for (const Moment::Side& side : timeline_.now().sides) {
      World world = scene_.fork();
      const Type* old = Internals::rules(side.world)->parameters;
      if (sides() > 1 && parameters && old && side.world.try_resource(*old)) {
        world.set_resource(
            Migration{scene_.game(), DataLoss::allow}.convert({*old, side.world.resource(*old)}, *parameters));
      }
      moment.sides.push_back({world.snapshot()});
    }
    start_from(std::move(moment));
    error_.clear();
    if (resumes_when_mended_) set_paused(false);
  });
}

bool Simulation::attempt(FunctionRef<void()> work) try {
  work();
  return true;
} catch (const std::exception& error) {
  error_ = error.what();
  hosts_are_current_ = false;
  if (!std::exchange(is_paused_, true)) resumes_when_mended_ = true;
  return false;
}

bool Simulation::tick() {
  return attempt([&] {
    catch_up();
    Moment moment = timeline_.now();
    const std::vector<Value> inputs = player_ ? player_->inputs(world(), moment.axes) : std::vector<Value>{};
    for (std::size_t side = 0; side < hosts_.size(); ++side) {
      for (const Value& input : inputs) {
        if (!hosts_[side]->input(world_name, input))
          throw Error{Code::limit, "Too many messages wait for the world to take the player's input"};
      }
      for (const Failure& failure : hosts_[side]->step(world_name))
        throw Error{Code::tick_failed, describe(failure, side, hosts_.size())};
    }
    record(std::move(moment));
    error_.clear();
  });
}

void Simulation::start_from(Moment moment) {
  measure_log_ = {};
  if (moment.sides.size() > 1) measure_log_.record(moment);
  timeline_ = Timeline{std::move(moment), options_.limits};
  hosts_are_current_ = false;
}

void Simulation::catch_up() {
  Moment moment = timeline_.now();
  if (!hosts_are_current_) {
    hosts_.resize(sides());
    for (std::size_t side = 0; side < hosts_.size(); ++side) {
      std::unique_ptr<Host>& host = hosts_[side];
      if (!host) host = std::make_unique<Host>(HostOptions{.time_every = time_every});
      host->destroy(all_worlds);
      host->add(world_name, world(side).fork(), {.keeps_template = false});
    }
    hosts_are_current_ = true;
  }
  if (is_same(moment.scene, scene_)) return;

  if (moment.scene.game() != scene_.game()) move_to(scene_.game(), moment);
  const Delta edit = diff(std::exchange(moment.scene, scene_), scene_);
  const bool spawns = !edit.spawned().empty();
  for (std::size_t side = 0; side < hosts_.size(); ++side) {
    std::shared_ptr<Counterparts>& counterparts = moment.sides[side].counterparts;
    if (spawns) counterparts = std::make_shared<Counterparts>(*counterparts);
    carry_edit(edit, live(side), *counterparts);
  }
  record(std::move(moment));
}

void Simulation::move_to(const Game& game, Moment& moment) {
  moment.scene = Migration{game, DataLoss::allow}.convert(moment.scene);
  for (const std::unique_ptr<Host>& host : hosts_) host->reload(all_worlds, game, DataLoss::allow);
}

void Simulation::record(Moment moment) {
  for (std::size_t side = 0; side < hosts_.size(); ++side) moment.sides[side].world = live(side).snapshot();
  if (moment.sides.size() > 1) measure_log_.record(moment);
  timeline_.record(std::move(moment));
}

World& Simulation::live(std::size_t side) const {
  World* world = hosts_.at(side)->find(world_name);
  if (!world) throw Error{Code::not_found, "The game's rules have ended this world. Restart it"};
  return *world;
}

}  // namespace orrery::editor
