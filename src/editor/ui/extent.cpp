#include "editor/ui/extent.hpp"

#include <limits>

#include <orrery/core/error.hpp>
#include <orrery/scene/assets.hpp>
#include <orrery/scene/transforms.hpp>

namespace orrery::editor {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();
/// The half width of what is framed when it has no size.
constexpr float radius_of_a_point = 1.5F;

/// A box that grows.
class Hull {
 public:
  explicit Hull(const WorldView& world) : assets_{world.game().service<Assets>()} {}

  void include(const Extent& extent) {
    for (int number = 0; number < 8; ++number) {
      const glm::vec3 point = extent.corner(number);
      if (std::isfinite(point.x + point.y + point.z))
        bounds_ = {glm::min(bounds_.min, point), glm::max(bounds_.max, point)};
    }
  }

  void include(const Drawn& drawn, const glm::mat4x3& matrix) {
    if (drawn.model != last_model_) {
      last_model_ = drawn.model;
      last_bounds_ = bounds_of(drawn.model);
    }
    include({matrix, last_bounds_});
  }

  [[nodiscard]] Bounds bounds() const { return bounds_.min.x <= bounds_.max.x ? bounds_ : Bounds{}; }

 private:
  [[nodiscard]] Bounds bounds_of(const AssetId& model) const try {
    return assets_ && model ? assets_->model(model)->bounds : Bounds{};
  } catch (const Error&) {
    return {};
  }

  std::shared_ptr<Assets> assets_;
  AssetId last_model_;
  Bounds last_bounds_;
  Bounds bounds_{glm::vec3{infinity}, glm::vec3{-infinity}};
};

}  // namespace

glm::vec3 Extent::corner(int number) const {
  return to_world *
         glm::vec4{glm::mix(bounds.min, bounds.max, glm::bvec3{number & 1, number & 2, number & 4}), 1};
}

std::optional<glm::vec3> Extent::entry(const Lens::Ray& ray) const {
  const glm::mat4x3 to_own = invert(to_world);
  const glm::vec3 origin = to_own * glm::vec4{ray.origin, 1};
  const glm::vec3 direction = to_own * glm::vec4{ray.direction, 0};
  const glm::vec3 near = glm::min((bounds.min - origin) / direction, (bounds.max - origin) / direction);
  const float distance = std::max({near.x, near.y, near.z});
  if (!(distance > 0 && distance < infinity)) return std::nullopt;
  return ray.origin + distance * ray.direction;
}

Extent extent_of(const WorldView& world, Entity entity) {
  Hull hull{world};
  std::vector<std::pair<Entity, glm::mat4x3>> waiting{{entity, glm::mat4x3{1}}};
  while (!waiting.empty()) {
    const auto [next, matrix] = waiting.back();
    waiting.pop_back();
    if (const auto* drawn = world.try_get<Drawn>(next)) hull.include(*drawn, matrix);
    const auto* children = world.try_get<Children>(next);
    if (children == nullptr) continue;
    for (const Entity child : children->entities) {
      const auto* transform = world.try_get<Transform>(child);
      waiting.emplace_back(child, transform != nullptr ? combine(matrix, to_matrix(*transform)) : matrix);
    }
  }
  return {world_matrix(world, entity), hull.bounds()};
}

Camera framed(Camera camera, const WorldView& world, std::span<const Entity> entities) {
  Hull hull{world};
  for (const Entity entity : entities) hull.include(extent_of(world, entity));
  if (entities.empty()) {
    world.each([&](const Drawn& drawn, const Transform& transform, const WorldTransform* placed) {
      hull.include(drawn, placed != nullptr ? placed->matrix : to_matrix(transform));
    });
  }
  float radius = glm::length(hull.bounds().size()) / 2;
  if (!std::isnormal(radius)) radius = entities.empty() ? 3 * radius_of_a_point : radius_of_a_point;
  radius *= entities.empty() ? 1 : 1.4F;
  const glm::vec3 back = glm::normalize(camera.eye - camera.target);
  camera.target = hull.bounds().centre();
  camera.eye = camera.target + back * radius / std::tan(glm::radians(camera.fov_degrees) / 2);
  if (camera.orthographic_height > 0) camera.orthographic_height = 2 * radius;
  return camera;
}

}  // namespace orrery::editor
