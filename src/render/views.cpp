#include "views.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "cameras.hpp"
#include "ids.hpp"

namespace orrery::render {
namespace {

using Clock = Renderer::Clock;

constexpr double least_rate = 1e-6;

bool is_due(const ViewState& view, Clock::time_point now) {
  return !view.drawn_version || now >= view.next_due;
}

Camera camera_of(const ViewState& view) {
  return view.options.camera ? *view.options.camera : view.world->camera();
}

bool has_changed(const ViewState& view) {
  const Camera camera = camera_of(view);
  return view.drawn_version != view.world->version() ||
         !equal_values(type_of<Camera>(), &camera, &view.drawn_camera);
}

/// Keeps to the rate through frames that come a little late, but makes up for no pause.
void schedule(ViewState& view, Clock::time_point now) {
  if (view.options.rate == 0) return;
  const auto period =
      std::chrono::round<Clock::duration>(std::chrono::duration<double>{1 / view.options.rate});
  const bool is_on_time = view.next_due <= now && view.next_due > now - period;
  view.next_due = (is_on_time ? view.next_due : now) + period;
}

Shot shot_of(const Target::Placed& placed, const Camera& camera) {
  const View& options = placed.view->options;
  return {
      placed.view->world, camera, {placed.tile.width, placed.tile.height}, options.shadows, options.culling};
}

}  // namespace

Views::Views(Gpu& gpu, Worlds& worlds)
    : gpu_{gpu},
      worlds_{worlds},
      pipelines_{gpu, worlds.looks().material_layout()},
      culler_{gpu, worlds.instances(), worlds.looks()},
      painter_{gpu, pipelines_} {}

TargetId Views::add_image(glm::uvec2 size) {
  return targets_.try_emplace(new_id<TargetId>(), gpu_, size).first->first;
}

TargetId Views::add_window(std::shared_ptr<NativeWindow> window) {
  auto screen = std::make_unique<Screen>(gpu_, pipelines_, std::move(window));
  return targets_.try_emplace(new_id<TargetId>(), gpu_, glm::uvec2{1}, std::move(screen)).first->first;
}

void Views::remove(TargetId id) {
  const Target& target = (*this)[id];
  while (!target.views().empty()) remove(target.views().begin()->first);
  targets_.erase(id);
}

Target& Views::operator[](TargetId id) { return entry_of(targets_, id, "target"); }
const View& Views::operator[](ViewId id) const { return entry_of(views_, id, "view").options; }

void Views::check(const View& view) try {
  worlds_[view.world];
  (*this)[view.target];
  if (view.camera) render::check(*view.camera);
  if (view.tile) gpu_.require_texture_size("its tile", view.tile->width, view.tile->height);
  if (view.rate != 0 && !(view.rate >= least_rate))
    throw Error{Code::invalid_argument, "its rate must be 0, or at least 0.000001 pictures a second"};
} catch (const Error& error) {
  throw Error{error.code(), std::string{"cannot have this view: "} + error.what()};
}

ViewId Views::add(const View& view) {
  check(view);
  const auto id = new_id<ViewId>();
  (*this)[view.target].add(id, views_[id] = {view, &worlds_[view.world]});
  by_world_.emplace(view.world, id);
  return id;
}

void Views::set(ViewId id, const View& view) {
  ViewState& state = entry_of(views_, id, "view");
  check(view);
  const View old = std::exchange(state.options, view);
  if (view.world != old.world) {
    by_world_.erase({old.world, id});
    by_world_.emplace(view.world, id);
    state.world = &worlds_[view.world];
  }
  if (view.target != old.target) {
    (*this)[old.target].remove(id);
    (*this)[view.target].add(id, state);
  }
  if (view.tile != old.tile || view.hidden != old.hidden) (*this)[view.target].rearrange();
  if (view.world != old.world || view.shadows != old.shadows || view.culling != old.culling)
    state.drawn_version.reset();
  if (view.rate != old.rate) state.next_due = Clock::time_point::min();
}

void Views::remove(ViewId id) {
  const View& view = (*this)[id];
  (*this)[view.target].remove(id);
  by_world_.erase({view.world, id});
  views_.erase(id);
}

void Views::remove_of(WorldId world) {
  for (auto next = by_world_.lower_bound({world, ViewId{}}); next != by_world_.end() && next->first == world;)
    remove((next++)->second);
}

void Views::frame(Clock::time_point now, Faults& faults, RenderStats& stats) {
  std::vector<Target*> shown;
  std::vector<ShownWorld*> due;
  std::unordered_set<const ShownWorld*> listed;
  for (Target& target : std::views::values(targets_)) {
    if (!target.prepare()) continue;
    shown.push_back(&target);
    for (const Target::Placed& placed : target.placed()) {
      ShownWorld* world = placed.view->world;
      if (is_due(*placed.view, now) && listed.insert(world).second) due.push_back(world);
    }
  }
  worlds_.follow(due, faults, stats);
  worlds_.run_passes(due, faults, stats);

  culler_.start_frame();
  const std::size_t draws_before = painter_.draws();
  for (Target* target : shown) shoot(*target, now, faults, stats);
  finish_round(faults);
  stats.draws = painter_.draws() - draws_before;
  for (Target* target : shown) target->present();
}

void Views::shoot(Target& target, Clock::time_point now, Faults& faults, RenderStats& stats) {
  for (const Target::Placed& placed : target.placed()) {
    ViewState& view = *placed.view;
    const bool is_wanted = is_due(view, now) && has_changed(view);
    if (!std::exchange(view.is_painted_over, false) && !is_wanted) continue;
    const Shot shot = shot_of(placed, camera_of(view));
    const auto check_shot = [&] {
      render::check(shot.camera);
      render::check(view.world->light());
    };
    if (!faults.attempt(view.world->name(), check_shot)) continue;

    if (in_round_.contains(view.world) || !round_.has_room_for(shot)) finish_round(faults);
    round_.add(shot);
    deliveries_.push_back({&target, placed.tile});
    in_round_.insert(view.world);
    view.drawn_version = view.world->version();
    view.drawn_camera = shot.camera;
    if (is_wanted) schedule(view, now);
    for (const std::size_t above : placed.covered_by) target.placed()[above].view->is_painted_over = true;
    ++stats.views;
  }
}

void Views::finish_round(Faults& faults) {
  Round round = std::exchange(round_, {});
  const std::vector<Delivery> deliveries = std::exchange(deliveries_, {});
  in_round_.clear();
  if (round.shots.empty()) return;
  round.lay_out();
  const Encoder encoder = gpu_.encoder();
  WGPUTexture atlas = nullptr;
  const auto paint = [&] { atlas = painter_.paint(encoder, round, culler_.cull(encoder, round)); };
  if (!faults.attempt(round.shots[0].world->name(), paint)) return;
  for (std::size_t at = 0; at < deliveries.size(); ++at)
    deliveries[at].target->receive(encoder, atlas, round.shots[at].tile, deliveries[at].tile);
  gpu_.submit(encoder);
}

Picked Views::pick(TargetId target, glm::uvec2 pixel) {
  const std::optional<Target::Placed> placed = (*this)[target].at(pixel);
  if (!placed || !placed->view->drawn_version) return {};
  Shot shot = shot_of(*placed, placed->view->drawn_camera);
  shot.shadows = false;
  shot.only_pixel = pixel - glm::uvec2{placed->tile.x, placed->tile.y};
  Round round;
  round.add(shot);
  round.lay_out();
  const Encoder encoder = gpu_.encoder();
  const std::optional<std::uint32_t> index = painter_.pick(encoder, culler_.cull(encoder, round));
  const Follower& follower = shot.world->follower();
  return {placed->id, index ? follower.rows()[*index - follower.range().first()].entity : Entity{}};
}

}  // namespace orrery::render
