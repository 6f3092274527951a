#include <algorithm>
#include <format>
#include <map>
#include <orrery/scene/inspect.hpp>
#include <orrery/scene/transforms.hpp>
#include <unordered_map>

#include "scene/ancestors.hpp"

namespace orrery {
namespace {

/// What a model adds wherever it is placed.
struct Counts {
  explicit Counts(const Model& model) : triangles{model.triangles()} {
    for (const Part& part : model.parts) {
      const double volume = glm::determinant(glm::dmat3{part.transform});
      mirrored += volume < 0;
      unmirrored += volume > 0;
    }
  }

  std::size_t triangles;
  std::size_t mirrored = 0;
  std::size_t unmirrored = 0;
};

struct Placement {
  const Model* model;
  glm::mat4 to_world;

  glm::vec3 first_vertex() const {
    const Part& part = model->parts.front();
    return to_world * part.transform * glm::vec4{part.mesh->vertices.front().position, 1};
  }

  /// By the model's box, to within rounding.
  bool lies_within(const Bounds& bounds) const {
    Bounds box{to_world[3], to_world[3]};
    for (int axis = 0; axis < 3; ++axis) {
      const glm::vec3 low = to_world[axis] * model->bounds.min[axis];
      const glm::vec3 high = to_world[axis] * model->bounds.max[axis];
      box = {box.min + glm::min(low, high), box.max + glm::max(low, high)};
    }
    const glm::vec3 slack = 5e-7F * glm::max(glm::abs(bounds.min), glm::abs(bounds.max));
    return glm::all(glm::greaterThanEqual(box.min, bounds.min - slack)) &&
           glm::all(glm::lessThanEqual(box.max, bounds.max + slack));
  }
};

/// One vertex of each gives nearly the whole, after which only those at its edge need all theirs read.
Bounds bounds_of(const std::vector<Placement>& placements) {
  if (placements.empty()) return {};
  Bounds bounds{placements.front().first_vertex(), placements.front().first_vertex()};
  const auto include = [&](glm::vec3 point) {
    bounds = {glm::min(bounds.min, point), glm::max(bounds.max, point)};
  };
  for (const Placement& placement : placements) include(placement.first_vertex());
  for (const Placement& placement : placements) {
    if (placement.lies_within(bounds)) continue;
    for (const Part& part : placement.model->parts) {
      const glm::mat4 transform = placement.to_world * part.transform;
      for (const Vertex& vertex : part.mesh->vertices) include(transform * glm::vec4{vertex.position, 1});
    }
  }
  return bounds;
}

/// `world_matrix` for many entities, reading no ancestor twice.
class Spaces {
 public:
  explicit Spaces(const WorldView& world) : world_{world} {}

  glm::mat4x3 of(Entity entity) {
    glm::mat4x3 space{1.0F};
    scene::each_ancestor(world_, entity, [&](Entity ancestor) {
      const auto known = known_.find(ancestor);
      if (known != known_.end()) {
        space = known->second;
        return false;
      }
      unknown_.push_back(ancestor);
      return true;
    });
    for (; !unknown_.empty(); unknown_.pop_back())
      known_[unknown_.back()] = space = within(space, unknown_.back());
    return within(space, entity);
  }

 private:
  glm::mat4x3 within(const glm::mat4x3& space, Entity entity) const {
    const auto* local = world_.try_get<Transform>(entity);
    return local ? combine(space, to_matrix(*local)) : space;
  }

  const WorldView& world_;
  std::unordered_map<Entity, glm::mat4x3> known_;
  std::vector<Entity> unknown_;
};

}  // namespace

Inspection inspect(const Model& model) {
  const Counts counts{model};
  const std::size_t nodes = std::ranges::count(model.nodes, false, &ModelNode::is_instance);
  return {nodes, model.parts.size(), counts.mirrored, counts.triangles, model.bounds};
}

Inspection inspect(const WorldView& world, const Assets& assets) {
  Inspection total;
  total.nodes = world.size();
  std::map<AssetId, std::pair<std::shared_ptr<const Model>, Counts>> models;
  std::vector<Placement> placements;
  Spaces spaces{world};
  world.each([&](Entity entity, const Drawn& drawn, With<Transform>) {
    try {
      if (!models.contains(drawn.model)) {
        const auto model = assets.model(drawn.model);
        models.try_emplace(drawn.model, model, Counts{*model});
      }
      const auto& [model, counts] = models.at(drawn.model);
      placements.push_back({model.get(), glm::mat4{spaces.of(entity)}});
      const double volume = glm::determinant(glm::dmat3{placements.back().to_world});
      total.mirrored += volume > 0 ? counts.mirrored : volume < 0 ? counts.unmirrored : 0;
      total.instances += model->parts.size();
      total.triangles += counts.triangles;
    } catch (const Error& error) {
      throw Error{error.code(), std::format("cannot inspect '{}': {}", path_of(world, entity), error.what())};
    }
  });
  total.bounds = bounds_of(placements);
  return total;
}

}  // namespace orrery
