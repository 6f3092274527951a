#include "shapes.hpp"

#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

namespace orrery::detail {
namespace {

constexpr float pi = std::numbers::pi_v<float>;
constexpr std::uint32_t segments = 32;

void add_square(Mesh& mesh, glm::vec3 centre, glm::vec3 normal, glm::vec3 up) {
  const glm::vec3 right = glm::cross(up, normal);
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  for (const glm::vec2 uv : {glm::vec2{0, 0}, glm::vec2{0, 1}, glm::vec2{1, 1}, glm::vec2{1, 0}}) {
    mesh.vertices.push_back({centre + right * (uv.x - 0.5F) + up * (0.5F - uv.y), normal, uv});
  }
  for (const std::uint32_t corner : {0U, 1U, 2U, 0U, 2U, 3U}) mesh.indices.push_back(first + corner);
}

/// A point of an outline; x is the distance from the y axis.
struct Ring {
  glm::vec2 position;
  glm::vec2 normal;
};

/// Sweeps an outline, given from the top down, around the y axis.
void add_revolution(Mesh& mesh, const std::vector<Ring>& rings) {
  for (std::size_t row = 0; row < rings.size(); ++row) {
    const auto& [position, normal] = rings[row];
    for (std::uint32_t column = 0; column <= segments; ++column) {
      const float u = static_cast<float>(column) / segments;
      const float angle = 2 * pi * static_cast<float>(column % segments) / segments;
      const glm::vec3 out{std::sin(angle), 0, std::cos(angle)};
      const auto here = static_cast<std::uint32_t>(mesh.vertices.size());
      mesh.vertices.push_back({out * position.x + glm::vec3{0, position.y, 0},
                               out * normal.x + glm::vec3{0, normal.y, 0},
                               {u, static_cast<float>(row) / static_cast<float>(rings.size() - 1)}});
      if (row == 0 || column == 0) continue;
      const std::uint32_t above = here - (segments + 1);
      if (position.x > 0) mesh.indices.insert(mesh.indices.end(), {above - 1, here - 1, here});
      if (rings[row - 1].position.x > 0) mesh.indices.insert(mesh.indices.end(), {above - 1, here, above});
    }
  }
}

}  // namespace

Mesh box_mesh() {
  Mesh mesh;
  for (int axis = 0; axis < 3; ++axis) {
    for (const float side : {-1.0F, 1.0F}) {
      glm::vec3 normal{0};
      normal[axis] = side;
      add_square(mesh, normal * 0.5F, normal, axis == 1 ? glm::vec3{0, 0, -side} : glm::vec3{0, 1, 0});
    }
  }
  return mesh;
}

Mesh sphere_mesh() {
  std::vector<Ring> rings;
  for (std::uint32_t row = 0; row <= segments / 2; ++row) {
    const float angle = 2 * pi * static_cast<float>(row) / segments;
    const glm::vec2 normal{row == segments / 2 ? 0 : std::sin(angle), std::cos(angle)};
    rings.push_back({normal * 0.5F, normal});
  }
  Mesh mesh;
  add_revolution(mesh, rings);
  return mesh;
}

Mesh cylinder_mesh() {
  Mesh mesh;
  add_revolution(mesh, {{{0, 0.5F}, {0, 1}}, {{0.5F, 0.5F}, {0, 1}}});
  add_revolution(mesh, {{{0.5F, 0.5F}, {1, 0}}, {{0.5F, -0.5F}, {1, 0}}});
  add_revolution(mesh, {{{0.5F, -0.5F}, {0, -1}}, {{0, -0.5F}, {0, -1}}});
  return mesh;
}

Mesh plane_mesh() {
  Mesh mesh;
  add_square(mesh, {0, 0, 0}, {0, 1, 0}, {0, 0, -1});
  return mesh;
}

Mesh quad_mesh() {
  Mesh mesh;
  add_square(mesh, {0, 0, 0}, {0, 0, 1}, {0, 1, 0});
  return mesh;
}

}  // namespace orrery::detail
