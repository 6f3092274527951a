#include "editor/ui/grid.hpp"

#include <algorithm>
#include <cmath>

#include <orrery/core/world.hpp>
#include <orrery/scene/assets.hpp>

namespace orrery::editor {
namespace {

constexpr int most_lines_a_side = 60;
constexpr int pieces_of_a_line = 12;
constexpr glm::vec4 grey{0.2F, 0.22F, 0.25F, 1};
constexpr glm::vec4 axis_colours[] = {{0.5F, 0.12F, 0.1F, 1}, {}, {0.1F, 0.2F, 0.5F, 1}};

/// A disc of lines around the camera's target. Each is a ribbon that faces the camera, about a pixel wide,
/// and fades by getting thinner.
Mesh lines_for(const Camera& camera, glm::vec2 size, float spacing) {
  const Lens lens{camera, {0, 0}, size};
  const glm::vec3 centre{camera.target.x, 0, camera.target.z};
  const float radius =
      std::min(1.5F * glm::distance(camera.eye, centre) + spacing, most_lines_a_side * spacing);
  Mesh mesh;
  for (const int along : {0, 2}) {
    const int across = 2 - along;
    glm::vec3 direction{0};
    direction[along] = 1;
    for (int step = -most_lines_a_side; step <= most_lines_a_side; ++step) {
      const float number = std::round(centre[across] / spacing) + static_cast<float>(step);
      const float aside = number * spacing - centre[across];
      if (std::abs(aside) >= radius) continue;
      const float half_length = std::sqrt(radius * radius - aside * aside);
      const float pixels = number == 0 ? 1.3F : std::fmod(number, 5.0F) == 0 ? 1 : 0.5F;
      for (int piece = 0; piece <= pieces_of_a_line; ++piece) {
        glm::vec3 point = centre;
        point[across] += aside;
        point[along] += half_length * (2.0F * static_cast<float>(piece) / pieces_of_a_line - 1);
        const float fade = std::clamp(1.7F * (1 - glm::distance(point, centre) / radius), 0.0F, 1.0F);
        const glm::vec3 sight = camera.orthographic_height > 0 ? lens.ahead() : point - camera.eye;
        const glm::vec3 side = glm::cross(direction, sight);
        const float pixel = std::max(lens.pixel_size(point), 0.0F);
        const glm::vec3 half = side / std::max(glm::length(side), 1e-6F) * pixel * pixels * fade / 2.0F;
        point.y += pixel;  // So that a floor at the same height does not fight with it.
        const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
        for (const glm::vec3 corner : {point - half, point + half})
          mesh.vertices.push_back({.position = corner, .colour = number == 0 ? axis_colours[along] : grey});
        if (piece > 0)
          mesh.indices.insert(mesh.indices.end(), {first - 2, first - 1, first, first, first - 1, first + 1});
      }
    }
  }
  return mesh;
}

}  // namespace

const Snapshot& Grid::added_to(const Snapshot& scene, std::uint64_t revision, const Camera& camera,
                               glm::vec2 size) {
  const bool has_moved = size != size_ || !equal_values(type_of<Camera>(), &camera, &camera_);
  if (!has_moved && revision == revision_) return world_;
  if (has_moved) {
    const float distance = glm::distance(camera.eye, {camera.target.x, 0, camera.target.z});
    spacing_ = std::pow(10.0F, std::floor(std::log10(std::max(distance, 0.01F) / 7)));
    Mesh mesh = lines_for(camera, size, spacing_);
    lines_ = {};
    // Very far from the origin, floats cannot tell the lines apart and there are none.
    if (!mesh.indices.empty()) {
      std::vector<Part> parts(1);
      parts[0].mesh = std::make_shared<Mesh>(std::move(mesh));
      parts[0].material = std::make_shared<Material>(Material{.double_sided = true});
      lines_ = scene.game().service<Assets>()->add(std::move(parts));
    }
  }
  World world = scene.fork();
  entity_ = lines_ ? world.spawn(Transform{}, Drawn{.model = lines_, .unlit = true, .casts_shadow = false})
                   : Handle{};
  world_ = world.light_snapshot();
  revision_ = revision;
  camera_ = camera;
  size_ = size;
  return world_;
}

}  // namespace orrery::editor
