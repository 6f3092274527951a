#include "editor/play/simulation.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include "core/world/internals.hpp"
#include "editor/model/start.hpp"

namespace orrery::editor {
namespace {

constexpr const char* world_name = "play";
constexpr Seconds longest_lag{0.25};
constexpr std::chrono::milliseconds most_work{20};
constexpr std::uint32_t time_every = 7;

/// The values of a world's parameters that `game` still has.
std::vector<Parameter> parameters_of(const Snapshot& world, const Game& game) {
  const Type* type = parameter_type(world.game());
  const Type* wanted = parameter_type(game);
  if (!type || !wanted || !world.try_resource(*type)) return {};
  const Value values = Migration{game, DataLoss::allow}.convert({*type, world.resource(*type)}, *wanted);
  std::vector<Parameter> parameters;
  parameters.reserve(wanted->fields.size());
  for (const Field& field : wanted->fields)
    parameters.push_back({field.name, to_json(*field.type, static_cast<const std::byte*>(values.data()) + field.offset)});
  return parameters;
}

std::string describe(const Failure& failure, std::size_t side, std::size_t sides) {
  return std::format("Tick {} failed{}{}: {}", failure.tick,
                     sides > 1 ? std::format(" on side {}", static_cast<char>('A' + side)) : "",
                     failure.system.empty() ? "" : " in system '" + failure.system + "'", failure.message);
}

}  // namespace

const Type* parameter_type(const Game& game) { return detail::Internals::rules(game)->parameters; }

Simulation::Simulation(const Document& document, const SimulationOptions& options)
    : document_{document},
      options_{options},
      followed_revision_{document.revision()},
      timeline_{{{{document.world()}}, document.world()}} {
  restart();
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

void Simulation::follow() {
  if (std::exchange(followed_revision_, document_.revision()) == document_.revision()) return;
  if (timeline_.is_at_end() && attempt([&] { catch_up(); })) note_mended();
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
  if (attempt([&] { start(); })) note_mended();
}

void Simulation::start() {
  const Game game = document_.world().game();
  Moment moment{{}, document_.world(), document_.revision()};
  for (const Moment::Side& side : timeline_.now().sides) {
    WorldOptions options{.name = world_name};
    if (sides() > 1) options.parameters = parameters_of(side.world, game);
    moment.sides.push_back({runnable(document_, options).snapshot()});
  }
  start_from(std::move(moment));
  if (options_.has_player) player_.emplace(game);
  has_started_ = true;
}

void Simulation::note_mended() {
  error_.clear();
  if (resumes_when_mended_) set_paused(false);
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
  if (!has_started_) start();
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
  if (std::exchange(moment.revision, document_.revision()) == document_.revision()) return;

  const Snapshot& scene = document_.world();
  if (moment.scene.game() != scene.game()) move_to(scene.game(), moment);
  const Delta edit = diff(std::exchange(moment.scene, scene), scene);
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
  if (player_) player_.emplace(game);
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
