#include <algorithm>
#include <format>
#include <map>
#include <orrery/scene/hierarchy.hpp>
#include <orrery/scene/inspect.hpp>
#include <orrery/scene/transforms.hpp>

namespace orrery {
namespace {

void add_parts(Inspection& total, const Model& model, const glm::mat4& to_world) {
  for (const Part& part : model.parts) {
    const glm::mat4 transform = to_world * part.transform;
    const auto placed = [&](const Vertex& vertex) {
      return glm::vec3{transform * glm::vec4{vertex.position, 1}};
    };
    Bounds& bounds = total.bounds;
    if (total.instances++ == 0) bounds.min = bounds.max = placed(part.mesh->vertices.front());
    for (const Vertex& vertex : part.mesh->vertices) {
      const glm::vec3 position = placed(vertex);
      bounds = {glm::min(bounds.min, position), glm::max(bounds.max, position)};
    }
    total.mirrored += glm::determinant(glm::dmat3{transform}) < 0;
    total.triangles += part.mesh->indices.size() / 3;
  }
}

}  // namespace

Inspection inspect(const Model& model) {
  Inspection total;
  total.nodes = std::ranges::count(model.nodes, false, &ModelNode::is_instance);
  add_parts(total, model, glm::mat4{1.0F});
  return total;
}

Inspection inspect(const WorldView& world, const Assets& assets) {
  Inspection total;
  total.nodes = world.size();
  std::map<AssetId, std::shared_ptr<const Model>> models;
  world.each([&](Entity entity, const Drawn& drawn, With<Transform>) {
    try {
      auto& model = models[drawn.model];
      if (!model) model = assets.model(drawn.model);
      add_parts(total, *model, glm::mat4{world_matrix(world, entity)});
    } catch (const Error& error) {
      throw Error{error.code(), std::format("cannot inspect '{}': {}", path_of(world, entity), error.what())};
    }
  });
  return total;
}

}  // namespace orrery
