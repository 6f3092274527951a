#include "editor/play/simulation.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include <orrery/core/notes.hpp>
#include <orrery/render/view.hpp>
#include <orrery/scene/hierarchy.hpp>

#include "editor/model/start.hpp"
#include "editor/play/renumbering.hpp"
#include "editor/play/wording.hpp"

namespace orrery::editor {
namespace {

constexpr const char* world_name = "play";
constexpr Seconds longest_lag{0.25};
constexpr std::chrono::milliseconds most_work{20};
constexpr std::uint32_t time_every = 7;

/// Those that are of parameters which `game` still has.
std::vector<SideChange> lasting(std::vector<SideChange> changes, const Game& game) {
  const Type* type = parameter_type(game);
  std::erase_if(changes, [&](const SideChange& change) {
    return !change.is_parameter || !type ||
           std::ranges::count(type->fields, change.subject, &Field::name) == 0;
  });
  return changes;
}

SideChange change_of(const WorldView& world, Entity entity, const Value& value, const std::string& name) {
  const Field& field = value.type().field(name);
  std::string json = to_json(*field.type, static_cast<const std::byte*>(value.data()) + field.offset);
  if (!entity && &value.type() == parameter_type(world.game())) return {name, std::move(json), true};
  return {(entity ? name_and_id(world, entity) + ": " : "") + value.type().name + "." + name,
          std::move(json)};
}

std::string describe(const Failure& failure, std::size_t side, std::size_t sides) {
  return std::format("Tick {} failed{}{}: {}", failure.tick, sides > 1 ? " on side " + side_name(side) : "",
                     failure.system.empty() ? "" : " in system '" + failure.system + "'", failure.message);
}

}  // namespace

Simulation::Simulation(const Document& document, const SimulationOptions& options)
    : document_{document},
      options_{options},
      followed_revision_{document.revision()},
      timeline_{{{{document.world()}}, document.world()}} {
  restart();
}

Entity Simulation::counterpart_of(Entity in_scene) const {
  const Moment& now = timeline_.now();
  return now.scene.alive(in_scene) ? counterpart(*now.sides.front().counterparts, in_scene) : Entity{};
}

Entity Simulation::original_of(Entity played) const {
  Entity original = played;
  for (const auto& [in_scene, in_play] : *timeline_.now().sides.front().counterparts) {
    if (in_play == played) original = in_scene;
  }
  return counterpart_of(original) == played ? original : Entity{};
}

std::optional<Camera> Simulation::player_camera() const {
  const std::optional<Camera> now = player_ ? player_->camera(world()) : std::nullopt;
  if (!now || is_paused_ || earlier_.tick() + 1 != world().tick()) return now;
  return between(player_->camera(earlier_).value_or(*now), *now, blend());
}

WorldUsage Simulation::usage(std::size_t side) const {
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

void Simulation::set(std::size_t side, Entity entity, const Value& value, const std::string& field) {
  require_in_range(world(side).game(), value);
  const SideChange change = change_of(world(side), entity, value, field);
  const bool was_set = attempt([&] {
    catch_up();
    World& changed = live(side);
    if (entity) {
      const Snapshot before = changed.light_snapshot();
      changed.set(entity, value);
      if (changed.game().knows(type_of<Parent>())) update_hierarchy(changed, before);
    } else {
      changed.set_resource(value);
    }
    Moment moment = timeline_.now();
    std::vector<SideChange>& changes = moment.sides[side].changes;
    std::erase_if(changes, [&](const SideChange& earlier) { return earlier.subject == change.subject; });
    changes.push_back(change);
    record(std::move(moment));
  });
  if (was_set) note_mended();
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
    std::vector<SideChange> changes = lasting(side.changes, game);
    WorldOptions options{.name = world_name};
    for (const SideChange& change : changes) options.parameters.push_back({change.subject, change.value});
    moment.sides.push_back({.world = runnable(document_, options).snapshot(), .changes = std::move(changes)});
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
    earlier_ = world();
    record(std::move(moment));
    take_notices();
    error_.clear();
  });
}

void Simulation::start_from(Moment moment) {
  earlier_ = moment.sides.front().world;
  agent_failures_ = {};
  feed_ = {};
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
  if (moment.revision != document_.revision() && document_.status() == Document::Status::ready)
    take_edits(std::move(moment));
}

void Simulation::take_edits(Moment moment) {
  const Snapshot before = std::exchange(moment.scene, document_.world());
  moment.revision = document_.revision();
  const Game game = moment.scene.game();
  const bool is_reloaded = before.game() != game;
  std::optional<Renumbering> renumbering;
  if (is_reloaded || may_renumber(diff(before, moment.scene))) renumbering.emplace(before, moment.scene);
  if (is_reloaded) {
    for (const std::unique_ptr<Host>& host : hosts_) host->reload(all_worlds, game, DataLoss::allow);
    if (player_) player_.emplace(game);
  }

  const Delta edit = renumbering ? renumbering->edit : diff(before, moment.scene);
  const bool spawns = !edit.spawned().empty();
  for (std::size_t side = 0; side < hosts_.size(); ++side) {
    std::shared_ptr<Counterparts>& counterparts = moment.sides[side].counterparts;
    if (spawns) counterparts = std::make_shared<Counterparts>(*counterparts);
    carry_edit(edit, live(side), *counterparts);
    if (renumbering) counterparts = std::make_shared<Counterparts>(renumbering->applied_to(*counterparts));
  }
  record(std::move(moment));
}

void Simulation::record(Moment moment) {
  for (std::size_t side = 0; side < hosts_.size(); ++side) moment.sides[side].world = live(side).snapshot();
  if (moment.sides.size() > 1) measure_log_.record(moment);
  timeline_.record(std::move(moment));
}

void Simulation::take_notices() {
  const std::uint64_t now = world().tick();
  std::vector<Notice> failures;
  for (std::size_t side = 0; side < sides(); ++side) {
    for (Notice& failure : agent_failures_in(world(side))) {
      if (sides() > 1) failure.text = side_name(side) + ": " + failure.text;
      failures.push_back(std::move(failure));
    }
  }
  agent_failures_.record(now, std::move(failures));
  if (player_) feed_.record(now, told_to(world(), earlier_, LocalPlayer::id));
}

World& Simulation::live(std::size_t side) const {
  World* world = hosts_.at(side)->find(world_name);
  if (!world) throw Error{Code::not_found, "The game's rules have ended this world. Restart it"};
  return *world;
}

}  // namespace orrery::editor
