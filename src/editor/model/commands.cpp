/// The commands on entities and their poses.

#include "editor/model/commands.hpp"

#include <orrery/scene/hierarchy.hpp>
#include <orrery/scene/transforms.hpp>

#include "editor/model/values.hpp"

namespace orrery::editor {
namespace {

/// Parents first. Unlike `with_descendants`, it visits no other entity.
std::vector<Entity> trees_of(const WorldView& world, std::vector<Entity> entities) {
  for (std::size_t at = 0; at < entities.size(); ++at) {
    if (const auto* children = world.try_get<Children>(entities[at]))
      entities.insert(entities.end(), children->entities.begin(), children->entities.end());
  }
  return entities;
}

void set_name(World& world, Entity entity, std::string text) {
  const Name name{std::move(text)};
  to_json(name);  // Throws for what a file cannot hold.
  name.text.empty() ? world.remove<Name>(entity) : world.set(entity, name);
}

std::vector<Entity> posed_among(const WorldView& world, Entities entities) {
  std::vector<Entity> posed;
  std::ranges::copy_if(entities, std::back_inserter(posed),
                       [&](Entity entity) { return world.has<Transform>(entity); });
  return topmost(world, posed);
}

float snapped(float amount, float snap) { return snap > 0 ? std::round(amount / snap) * snap : amount; }

/// `change(pose, from_pivot, to_local)` turns or scales a pose, and returns how far it goes in the world.
void repose(Document& document, std::string label, Entities entities,
            FunctionRef<glm::vec3(Transform&, glm::vec3, const glm::mat3&)> change) {
  const Snapshot start = document.world_before_gesture();
  const std::vector<Entity> posed = posed_among(start, entities);
  const glm::vec3 pivot = pivot_of(start, posed).value_or(glm::vec3{});
  document.edit(std::move(label), [&](Draft& draft) {
    for (const Entity entity : posed) {
      Transform pose = start.get<Transform>(entity);
      const glm::mat3 to_local = glm::inverse(glm::mat3{parent_matrix(start, entity)});
      const glm::vec3 way = change(pose, world_matrix(start, entity)[3] - pivot, to_local);
      if (way != glm::vec3{}) pose.position += to_local * way;
      require_finite(pose);
      draft.world.set(entity, pose);
    }
  });
}

}  // namespace

std::vector<Entity> topmost(const WorldView& world, Entities entities) {
  const std::unordered_set<Entity> given{entities.begin(), entities.end()};
  std::unordered_set<Entity> listed;
  std::vector<Entity> tops;
  for (const Entity entity : entities) {
    Entity above = parent_of(world, entity);
    while (above && !given.contains(above)) above = parent_of(world, above);
    if (!above && listed.insert(entity).second) tops.push_back(entity);
  }
  return tops;
}

Entity add_entity(Document& document, std::string name, Entity parent) {
  Entity entity;
  document.edit("Add entity", [&](Draft& draft) {
    entity = draft.world.spawn(Name{}, Transform{});
    set_name(draft.world, entity, std::move(name));
    if (parent) set_parent(draft.world, entity, parent);
    draft.selection = {entity};
  });
  return entity;
}

void rename(Document& document, Entity entity, std::string name) {
  document.edit("Rename", [&](Draft& draft) { set_name(draft.world, entity, std::move(name)); });
}

void reparent(Document& document, Entities entities, Entity parent) {
  document.edit("Reparent", [&](Draft& draft) {
    World& world = draft.world;
    std::unordered_set<Entity> above;
    for (Entity at = parent; at; at = parent_of(world, at)) above.insert(at);
    for (const Entity entity : topmost(world, entities)) {
      if (above.contains(entity)) {
        throw Error{Code::invalid_argument, "'" + label_of(world, entity) + "' cannot go under '" +
                                                label_of(world, parent) +
                                                "', since it would be its own ancestor"};
      }
      parent ? set_parent(world, entity, parent, Keep::world_pose) : detach(world, entity);
    }
  });
}

std::vector<Entity> duplicate(Document& document, Entities entities) {
  std::vector<Entity> roots;
  document.edit("Duplicate", [&](Draft& draft) {
    World& world = draft.world;
    const std::vector<Entity> tops = topmost(world, entities);
    if (tops.empty()) return;
    const std::vector<Handle> copies = copy(trees_of(world, tops), world, world);
    const std::unordered_set<Entity> made{copies.begin(), copies.end()};
    world.remove_many<SceneId>(copies);
    for (const Entity entity : copies) {
      const auto* part = world.try_get<PrefabPart>(entity);
      if (part && !made.contains(part->instance)) world.remove<PrefabPart>(entity);
    }
    roots.assign(copies.begin(), copies.begin() + tops.size());
    draft.selection = roots;
  });
  return roots;
}

void erase(Document& document, Entities entities) {
  document.edit("Delete", [&](Draft& draft) {
    draft.world.despawn_many(trees_of(draft.world, topmost(draft.world, entities)));
  });
}

std::optional<glm::vec3> pivot_of(const WorldView& world, Entities entities) {
  const std::vector<Entity> posed = posed_among(world, entities);
  if (posed.empty()) return std::nullopt;
  glm::dvec3 sum{};
  for (const Entity entity : posed) sum += glm::dvec3{world_matrix(world, entity)[3]};
  return glm::vec3{sum / static_cast<double>(posed.size())};
}

void move(Document& document, Entities entities, glm::vec3 offset, float snap, glm::quat axes) {
  const glm::vec3 way =
      axes * glm::vec3{snapped(offset.x, snap), snapped(offset.y, snap), snapped(offset.z, snap)};
  repose(document, "Move", entities, [&](Transform&, glm::vec3, const glm::mat3&) { return way; });
}

void rotate(Document& document, Entities entities, glm::vec3 axis, float degrees, float snap) {
  if (axis == glm::vec3{})
    throw Error{Code::invalid_argument, "an axis of rotation cannot have a length of 0"};
  const float angle = glm::radians(snapped(degrees, snap));
  const glm::quat turn = glm::angleAxis(angle, glm::normalize(axis));
  repose(document, "Rotate", entities, [&](Transform& pose, glm::vec3 from_pivot, const glm::mat3& to_local) {
    if (angle == 0) return glm::vec3{};
    const float local_angle = glm::determinant(to_local) < 0 ? -angle : angle;  // A mirror reverses it.
    pose.rotation =
        glm::normalize(glm::angleAxis(local_angle, glm::normalize(to_local * axis)) * pose.rotation);
    return turn * from_pivot - from_pivot;
  });
}

void scale(Document& document, Entities entities, glm::vec3 factors, float snap, glm::quat axes) {
  const float least = snap > 0 ? snap : 0.001F;
  for (int axis = 0; axis < 3; ++axis) {
    float& factor = factors[axis];
    if (factor != 1) factor = std::copysign(std::max(std::abs(snapped(factor, snap)), least), factor);
  }
  repose(document, "Scale", entities, [&](Transform& pose, glm::vec3 from_pivot, const glm::mat3&) {
    pose.scale *= factors;
    return axes * ((factors - 1.0F) * (glm::inverse(axes) * from_pivot));
  });
}

}  // namespace orrery::editor
