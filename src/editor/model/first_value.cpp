#include "editor/model/first_value.hpp"

#include <orrery/physics/components.hpp>

namespace orrery::editor {
namespace {

Body body_for(const AssetId& model, glm::vec3 scale) {
  if (!model || model == shapes::box) return {};
  if (model == shapes::sphere && scale == glm::vec3{scale.x}) return {.collider = Collider::sphere};
  if (model == shapes::plane || model == shapes::quad)
    return {.motion = Motion::fixed, .collider = Collider::mesh, .model = model};
  return {.collider = Collider::hull, .model = model};
}

}  // namespace

Value first_value(const Document& document, Entity entity, const Type& type) {
  const Snapshot& world = document.world();
  // A game may have types of its own by these names.
  const auto is = [&](const Type& engines) {
    return type.name == engines.name && world.game().knows(engines);
  };
  if (!entity && is(type_of<Camera>()) && document.camera) return Value::of(*document.camera);
  if (entity && is(type_of<Body>()) && world.has<Drawn>(entity) && world.has<Transform>(entity))
    return Value::of(body_for(world.get<Drawn>(entity).model, world.get<Transform>(entity).scale));
  return Value{type};
}

}  // namespace orrery::editor
