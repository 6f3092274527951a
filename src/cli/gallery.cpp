#include "cli/gallery.hpp"

#include <algorithm>
#include <format>

#include <orrery/scene/hierarchy.hpp>
#include <orrery/scene/transforms.hpp>

namespace orrery::cli {
namespace {

/// The grid with room for the largest tiles of 4:3, stretched to fill the window.
glm::uvec2 grid_for(std::uint32_t tiles, glm::uvec2 window) {
  glm::uvec2 best{1, tiles};
  const auto room = [&](glm::uvec2 grid) { return std::min(3 * window.x / grid.x, 4 * window.y / grid.y); };
  for (std::uint32_t columns = 2; columns <= tiles; ++columns) {
    const glm::uvec2 grid{columns, (tiles + columns - 1) / columns};
    if (room(grid) > room(best)) best = grid;
  }
  return best;
}

/// With a line around it.
Tile tile_of(std::uint32_t number, glm::uvec2 grid, glm::uvec2 window) {
  const glm::uvec2 cell{number % grid.x, number / grid.x};
  const glm::uvec2 corner = cell * window / grid;
  const glm::uvec2 size = glm::max((cell + 1U) * window / grid - corner, 2U) - 2U;
  return {corner.x + 1, corner.y + 1, size.x, size.y};
}

}  // namespace

Gallery::Gallery(Renderer& renderer, TargetId target, std::vector<const World*> worlds)
    : renderer_(renderer), target_(target), worlds_(std::move(worlds)), is_alone_(worlds_.size() == 1) {}

void Gallery::update(glm::uvec2 window, const Orbit& orbit, float blend) {
  const std::size_t start = first();
  const glm::uvec2 grid = grid_for(static_cast<std::uint32_t>(count()), window);
  view_height_ = std::max(static_cast<float>(window.y) / static_cast<float>(grid.y), 1.0F);
  std::erase_if(shown_, [&](const auto& entry) {
    const bool is_on_page = entry.first / worlds_a_page == chosen_ / worlds_a_page;
    if (!is_on_page) renderer_.remove(entry.second.world);
    return !is_on_page;
  });
  for (std::size_t number = start; number < start + count(); ++number) {
    if (shown_.contains(number)) continue;
    const WorldId world = renderer_.add_world({}, worlds_[number]->name());
    shown_[number] = {world, renderer_.add_view({world, target_}), 0, active_camera(*worlds_[number])};
  }

  for (auto& [number, shown] : shown_) {
    View view{.world = shown.world, .target = target_, .hidden = number < start || number >= start + count()};
    if (!view.hidden) {
      const World& world = *worlds_[number];
      renderer_.update(shown.world, world.light_snapshot(), blend);
      if (!is_alone_) view.tile = tile_of(static_cast<std::uint32_t>(number - start), grid, window);
      if (std::exchange(shown.tick, world.tick()) != world.tick()) shown.earlier_camera = shown.camera;
      shown.camera = active_camera(world);
      if (orbit != Orbit{})
        view.camera = orbit.applied_to(between(shown.earlier_camera, shown.camera, blend));
    }
    try {
      renderer_.set_view(shown.view, view);
    } catch (const Error&) {
      view.camera.reset();  // The frame says what is wrong with the world's own.
      renderer_.set_view(shown.view, view);
    }
  }
}

std::optional<std::string> Gallery::click(glm::uvec2 pixel) {
  const Picked picked = renderer_.pick(target_, pixel.x, pixel.y);
  const auto found =
      std::ranges::find_if(shown_, [&](const auto& entry) { return entry.second.view == picked.view; });
  if (found == shown_.end()) return std::nullopt;
  chosen_ = found->first;
  const World& world = *worlds_[chosen_];
  if (!std::exchange(is_alone_, true) || !world.alive(picked.entity)) return std::nullopt;
  return path_of(world, picked.entity);
}

void Gallery::turn(int direction) {
  const std::size_t stride = is_alone_ ? 1 : worlds_a_page;
  const std::size_t stops = (worlds_.size() + stride - 1) / stride;
  chosen_ = (chosen_ / stride + (direction > 0 ? 1 : stops - 1)) % stops * stride;
}

std::string Gallery::description() const {
  const auto shown = std::span{worlds_}.subspan(first(), count());
  const World* furthest = *std::ranges::max_element(shown, {}, &World::tick);
  return std::format("{}{}, tick {}", shown.front()->name(),
                     shown.size() > 1 ? " to " + shown.back()->name() : "", furthest->tick());
}

}  // namespace orrery::cli
