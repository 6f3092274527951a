#include "cli/graphics/gallery.hpp"

#include <algorithm>
#include <format>

#include <orrery/scene/hierarchy.hpp>
#include <orrery/scene/transforms.hpp>

#include "scene/framing.hpp"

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

Gallery::Gallery(Renderer& renderer, TargetId target, const Host& host, bool frames_worlds)
    : renderer_(renderer),
      target_(target),
      host_(host),
      frames_worlds_(frames_worlds),
      is_alone_(host.worlds().size() == 1) {}

void Gallery::follow_camera(const World& world, Shown& shown) const {
  if (std::exchange(shown.tick, world.tick()) != world.tick()) shown.earlier_camera = shown.camera;
  if (frames_worlds_ && scene::has_camera(world)) shown.framing.reset();
  if (frames_worlds_ && !shown.framing) {
    shown.framing = scene::try_missing_camera(world);
    if (shown.framing) shown.earlier_camera = *shown.framing;
  }
  try {
    shown.camera = shown.framing ? *shown.framing : active_camera(world);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    // The frame says what is wrong.
  }
}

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
    const World& world = world_at(number);
    const WorldId id = renderer_.add_world({}, world.name());
    follow_camera(world, shown_[number] = {id, renderer_.add_view({id, target_})});
    shown_[number].earlier_camera = shown_[number].camera;
  }

  for (auto& [number, shown] : shown_) {
    View view{.world = shown.world, .target = target_, .hidden = number < start || number >= start + count()};
    if (!view.hidden) {
      const World& world = world_at(number);
      renderer_.update(shown.world, world.light_snapshot(), blend);
      if (!is_alone_) view.tile = tile_of(static_cast<std::uint32_t>(number - start), grid, window);
      follow_camera(world, shown);
      view.camera = shown.framing;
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
  const World& world = world_at(chosen_);
  if (!std::exchange(is_alone_, true) || !world.alive(picked.entity)) return std::nullopt;
  try {
    return path_of(world, picked.entity);
  } catch (const Error& error) {
    return error.what();
  }
}

void Gallery::turn(int direction) {
  const std::size_t stride = is_alone_ ? 1 : worlds_a_page;
  const std::size_t stops = (host_.worlds().size() + stride - 1) / stride;
  chosen_ = (chosen_ / stride + (direction > 0 ? 1 : stops - 1)) % stops * stride;
}

std::string Gallery::description() const {
  const auto shown = host_.worlds() | std::views::drop(first()) | std::views::take(count());
  const World& furthest = *std::ranges::max_element(shown, {}, &World::tick);
  return std::format("{}{}, tick {}", shown.front().name(),
                     shown.size() > 1 ? " to " + shown.back().name() : "", furthest.tick());
}

}  // namespace orrery::cli
