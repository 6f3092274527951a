#include "cameras.hpp"

#include <cmath>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <orrery/core/error.hpp>

#include "shown_world.hpp"

namespace orrery::render {
namespace {

/// How far shadows reach from a camera's target, in half heights of the view there.
constexpr float shadow_reach = 2.0F;
/// A perspective view begins at this share of the way to its target. An orthographic one ends at its inverse.
constexpr float nearest = 0.01F;

ViewRecord placed(const glm::mat4& to_clip, glm::vec3 eye, const Tile& tile, glm::vec2 atlas_size) {
  const glm::vec2 corner{tile.x, tile.y};
  const glm::vec2 size{tile.width, tile.height};
  const glm::vec2 centre = (2.0F * corner + size) / atlas_size - 1.0F;
  return {.to_clip = to_clip,
          .tile = {corner, corner + size},
          .placement = {size / atlas_size, centre.x, -centre.y},
          .eye = eye};
}

/// The top of a view along `ahead`.
glm::vec3 up_for(glm::vec3 ahead) {
  const bool is_vertical = std::hypot(ahead.x, ahead.z) < 1e-4F * std::abs(ahead.y);
  return is_vertical ? glm::vec3{0, 0, -1} : glm::vec3{0, 1, 0};
}

/// At the camera's target.
float half_height(const Camera& camera) {
  if (camera.orthographic_height > 0) return camera.orthographic_height / 2;
  return glm::distance(camera.eye, camera.target) * std::tan(glm::radians(camera.fov_degrees) / 2);
}

/// Depth runs from 1 at the near plane to 0, in perspective at infinity, which suits floats at any scale.
glm::mat4 projection_of(const Camera& camera, float aspect) {
  const float distance = glm::distance(camera.eye, camera.target);
  const float half = half_height(camera);
  if (camera.orthographic_height > 0)
    return glm::orthoRH_ZO(-half * aspect, half * aspect, -half, half, std::max(distance, half) / nearest,
                           0.0F);
  glm::mat4 projection{0.0F};
  projection[1][1] = distance / half;
  projection[0][0] = projection[1][1] / aspect;
  projection[2][3] = -1;
  projection[3][2] = distance * nearest;
  return projection;
}

/// From a picture's clip space to that of one of its pixels.
glm::mat4 narrowed(glm::vec2 size, glm::vec2 pixel) {
  const glm::vec2 centre = (2.0F * pixel + 1.0F) / size - 1.0F;
  return glm::translate(glm::scale(glm::mat4{1}, {size, 1}), {-centre.x, centre.y, 0});
}

ViewRecord camera_view(const Shot& shot, glm::vec2 atlas_size) {
  const Camera& camera = shot.camera;
  const glm::vec2 size{shot.size};
  const glm::mat4 to_eye = glm::lookAt(camera.eye, camera.target, up_for(camera.target - camera.eye));
  glm::mat4 to_clip = projection_of(camera, size.x / size.y) * to_eye;
  if (shot.only_pixel) to_clip = narrowed(size, *shot.only_pixel) * to_clip;
  ViewRecord view = placed(to_clip, camera.eye, shot.tile, atlas_size);
  const glm::quat rotation = glm::quat_cast(glm::transpose(glm::mat3{to_eye}));
  view.rotation = {rotation.x, rotation.y, rotation.z, rotation.w};
  view.light = shot.world->light().ambient;
  return view;
}

ViewRecord sun_view(const Shot& shot, glm::vec2 map_size) {
  const Light& light = shot.world->light();
  const float radius = shadow_reach * half_height(shot.camera);
  const glm::mat4 to_clip =
      glm::orthoRH_ZO(-radius, radius, -radius, radius, 4 * radius, -8 * radius) *
      glm::translate(glm::lookAt(glm::vec3{0}, light.direction, up_for(light.direction)),
                     -shot.camera.target);
  ViewRecord view = placed(to_clip, -glm::normalize(light.direction), shot.shadow_cell, map_size);
  view.texel_size = 2 * radius / static_cast<float>(shot.shadow_cell.width);
  view.light = light.colour;
  return view;
}

}  // namespace

void check(const Camera& camera) {
  if (std::isnormal(glm::distance(camera.eye, camera.target)) && camera.fov_degrees > 0 &&
      camera.fov_degrees < 180 && camera.orthographic_height >= 0 &&
      std::isfinite(camera.orthographic_height)) {
    return;
  }
  throw Error{Code::invalid_argument,
              "its Camera needs a finite eye apart from its target, a field of view between 0 and 180 "
              "degrees, and a finite orthographic_height of 0 or more"};
}

void check(const Light& light) {
  if (std::isnormal(glm::length(light.direction)) && std::isfinite(glm::length(light.colour + light.ambient)))
    return;
  throw Error{Code::invalid_argument,
              "its Light needs finite colours, and a finite direction that is not zero"};
}

std::vector<ViewRecord> make_views(const Round& round) {
  std::vector<ViewRecord> views;
  views.reserve(2 * round.shots.size());
  for (const Shot& shot : round.shots) {
    views.push_back(camera_view(shot, round.size));
    views.push_back(sun_view(shot, round.shadow_size));
  }
  return views;
}

}  // namespace orrery::render
