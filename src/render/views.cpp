#include "views.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <orrery/core/error.hpp>
#include <orrery/scene/transforms.hpp>

namespace orrery::render {
namespace {

constexpr std::uint32_t widest_shadow_map = 3072;
/// How far shadows reach from a camera's target, in half heights of the view there.
constexpr float shadow_reach = 2.0F;

std::uint32_t shadow_cell(const TileGrid& grid) {
  return std::min(2 * grid.width(), widest_shadow_map) / grid.columns();
}

ViewRecord placed(const glm::mat4& to_clip, glm::vec3 eye, const Tile& tile, glm::vec2 target_size) {
  const glm::vec2 corner{tile.x, tile.y};
  const glm::vec2 size{tile.width, tile.height};
  const glm::vec2 centre = (2.0F * corner + size) / target_size - 1.0F;
  return {.to_clip = to_clip,
          .tile = {corner, corner + size},
          .placement = {size / target_size, centre.x, -centre.y},
          .eye = eye};
}

/// The top of a view along `ahead`.
glm::vec3 up_for(glm::vec3 ahead) {
  const bool is_vertical = std::hypot(ahead.x, ahead.z) < 1e-4F * std::abs(ahead.y);
  return is_vertical ? glm::vec3{0, 0, -1} : glm::vec3{0, 1, 0};
}

/// Depth runs from 1 at the near plane to 0 at infinity, which suits floats at any scale.
glm::mat4 camera_to_clip(const Camera& camera, float aspect) {
  const glm::vec3 ahead = camera.target - camera.eye;
  const float zoom = 1 / std::tan(glm::radians(camera.fov_degrees) / 2);
  glm::mat4 projection{0.0F};
  projection[0][0] = zoom / aspect;
  projection[1][1] = zoom;
  projection[2][3] = -1;
  projection[3][2] = glm::length(ahead) / 100;
  return projection * glm::lookAt(camera.eye, camera.target, up_for(ahead));
}

ViewRecord sun_view(const Camera& camera, const Light& light, const Tile& cell, glm::vec2 map_size) {
  const float radius = shadow_reach * glm::distance(camera.eye, camera.target) *
                       std::tan(glm::radians(camera.fov_degrees) / 2);
  const glm::mat4 to_clip =
      glm::orthoRH_ZO(-radius, radius, -radius, radius, 4 * radius, -8 * radius) *
      glm::translate(glm::lookAt(glm::vec3{0}, light.direction, up_for(light.direction)), -camera.target);
  ViewRecord view = placed(to_clip, -glm::normalize(light.direction), cell, map_size);
  view.texel_size = 2 * radius / static_cast<float>(cell.width);
  view.light = light.colour;
  return view;
}

void check(const Camera& camera, std::size_t world) {
  if (std::isnormal(glm::distance(camera.eye, camera.target)) && camera.fov_degrees > 0 &&
      camera.fov_degrees < 180) {
    return;
  }
  throw Error{Code::invalid_argument,
              std::format("cannot draw world {}: its Camera needs a finite eye apart from its target, and a "
                          "field of view between 0 and 180 degrees",
                          world)};
}

void check(const Light& light, std::size_t world) {
  if (std::isnormal(glm::length(light.direction)) && std::isfinite(glm::length(light.colour + light.ambient)))
    return;
  throw Error{
      Code::invalid_argument,
      std::format(
          "cannot draw world {}: its Light needs finite colours, and a finite direction that is not zero",
          world)};
}

}  // namespace

glm::uvec2 shadow_map_size(const TileGrid& grid) {
  return glm::uvec2{grid.columns(), grid.rows()} * shadow_cell(grid);
}

std::vector<ViewRecord> make_views(std::span<const Snapshot> worlds, const TileGrid& grid) {
  const std::uint32_t side = shadow_cell(grid);
  std::vector<ViewRecord> views;
  views.reserve(viewers * worlds.size());
  for (std::uint32_t world = 0; world < worlds.size(); ++world) {
    const Camera camera = active_camera(worlds[world]);
    const Light light = active_light(worlds[world]);
    check(camera, world);
    check(light, world);
    const Tile tile = grid.tile(world);
    const float aspect = static_cast<float>(tile.width) / static_cast<float>(tile.height);
    views.push_back(placed(camera_to_clip(camera, aspect), camera.eye, tile, {grid.width(), grid.height()}));
    views.back().light = light.ambient;
    const Tile cell{world % grid.columns() * side, world / grid.columns() * side, side, side};
    views.push_back(sun_view(camera, light, cell, shadow_map_size(grid)));
  }
  return views;
}

}  // namespace orrery::render
