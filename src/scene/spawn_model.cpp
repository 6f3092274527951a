#include <orrery/scene/spawn_model.hpp>

#include "scene/ancestors.hpp"

namespace orrery {

Handle spawn_model(World& world, const Assets& assets, const AssetId& model, const Transform& place) {
  const auto source = assets.model(model);
  if (source->nodes.empty()) return world.spawn(place, Drawn{model});

  const Handle root = world.spawn(place);
  std::vector<Entity> spawned;
  spawned.reserve(source->nodes.size());
  for (const ModelNode& node : source->nodes) {
    const Name name{node.name};
    const Parent parent{node.parent ? spawned[*node.parent] : Entity{root}};
    const Transform transform{node.position, node.rotation, node.scale};
    spawned.push_back(node.mesh ? world.spawn(name, parent, transform, Drawn{assets.mesh(model, *node.mesh)})
                                : world.spawn(name, parent, transform));
  }
  scene::link_new(world, spawned);
  return root;
}

}  // namespace orrery
