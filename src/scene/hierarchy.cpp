/// Reading and editing the hierarchy by hand.

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include <orrery/scene/transforms.hpp>

#include "scene/ancestors.hpp"

namespace orrery {
namespace {

void require_alive(const WorldView& world, Handle entity) { world.types_of(entity); }

bool would_circle(const WorldView& world, Entity child, Entity parent) {
  // Only links that were written directly can lead back to a childless entity, and the next update finds the
  // circles that this misses. Looking all the way up would make building a chain quadratic.
  std::size_t steps_left = world.has<Children>(child) ? world.size() + 1 : 64;
  bool found = parent == child;
  scene::each_ancestor(world, parent, [&](Entity ancestor) {
    found |= ancestor == child;
    return !found && --steps_left > 0;
  });
  return found;
}

Transform pose_under(const WorldView& world, Entity child, Entity parent) {
  const glm::mat4x3 back = invert(world_matrix(world, parent));
  if (!std::isfinite(glm::determinant(glm::mat3{back}))) {
    throw Error{Code::invalid_argument, "entity " + to_string(child) + " cannot keep its world pose under " +
                                            to_string(parent) + ", whose scale is zero; scale that first"};
  }
  return to_transform(combine(back, world_matrix(world, child)));
}

/// Whether the ancestors of `entity`, nearest first, have the names in `path` from last to first.
bool ancestors_match(const WorldView& world, Entity entity, std::string_view path) {
  while (true) {
    const auto* name = world.try_get<Name>(entity);
    if (!name || !path.ends_with(name->text)) return false;
    path.remove_suffix(name->text.size());
    if (path.empty()) return true;
    if (!path.ends_with('/')) return false;
    path.remove_suffix(1);
    entity = parent_of(world, entity);
  }
}

bool is_under(const WorldView& world, Entity entity, Entity top) {
  bool found = false;
  scene::each_ancestor(world, entity, [&](Entity ancestor) { return !(found = ancestor == top); });
  return found;
}

}  // namespace

void scene::refuse_circle(Entity entity) {
  throw Error{Code::invalid_argument,
              "entity " + to_string(entity) + " is its own ancestor; remove a Parent to break the circle"};
}

void scene::unlist(World& world, Entity child, Entity parent) {
  const auto* listed = world.try_get<Children>(parent);
  if (!listed) return;
  const auto place = std::ranges::lower_bound(listed->entities, child);
  if (place == listed->entities.end() || *place != child) return;
  const auto at = place - listed->entities.begin();
  world.patch(parent, [&](Children& children) { children.entities.erase(children.entities.begin() + at); });
  if (world.get<Children>(parent).entities.empty()) world.remove<Children>(parent);
}

void scene::enlist(World& world, Entity child, Entity parent) {
  if (!world.has<Children>(parent)) return world.set(parent, Children{{child}});
  world.patch(parent, [&](Children& children) {
    const auto place = std::ranges::lower_bound(children.entities, child);
    if (place == children.entities.end() || *place != child) children.entities.insert(place, child);
  });
}

void scene::despawn_with_descendants(World& world, std::vector<Entity> entities) {
  const std::unordered_set<Entity> tops{entities.begin(), entities.end()};
  for (std::size_t at = 0; at < entities.size(); ++at) {
    const Entity parent = entities[at];
    const auto* children = world.try_get<Children>(parent);
    if (!children) continue;
    for (const Entity child : children->entities) {
      if (parent_of(world, child) == parent && !tops.contains(child)) entities.push_back(child);
    }
  }
  world.despawn_many(entities);
}

void set_parent(World& world, Handle child, Handle parent, Keep keep) {
  require_alive(world, child);
  require_alive(world, parent);
  if (would_circle(world, child, parent)) {
    throw Error{Code::invalid_argument, "entity " + to_string(child) + " cannot be a child of " +
                                            to_string(parent) +
                                            ", since it would be its own ancestor; detach the second first"};
  }
  if (parent_of(world, child) != parent) {
    if (keep == Keep::world_pose && world.has<Transform>(child)) {
      world.set(child, pose_under(world, child, parent));
    }
    scene::unlist(world, child, parent_of(world, child));
    world.set(child, Parent{parent});
  }
  scene::enlist(world, child, parent);
}

void detach(World& world, Handle child, Keep keep) {
  require_alive(world, child);
  if (!world.has<Parent>(child)) return;
  if (keep == Keep::world_pose && world.has<Transform>(child)) {
    // Where the parent has just died, the last pose that is known is the one to keep.
    const auto* last = parent_of(world, child) ? nullptr : world.try_get<WorldTransform>(child);
    world.set(child, to_transform(last ? last->matrix : world_matrix(world, child)));
  }
  scene::unlist(world, child, parent_of(world, child));
  world.remove<Parent>(child);
  world.remove<WorldTransform>(child);
}

void despawn_tree(World& world, Handle root) {
  require_alive(world, root);
  scene::unlist(world, root, parent_of(world, root));
  scene::despawn_with_descendants(world, {root});
}

Entity parent_of(const WorldView& world, Handle child) {
  const auto* parent = world.try_get<Parent>(child);
  return parent && world.alive(parent->entity) ? parent->entity : Entity{};
}

std::vector<Entity> with_descendants(const WorldView& world, std::span<const Entity> roots) {
  std::vector<Entity> found;
  std::unordered_set<Entity> tops;
  for (const Entity root : roots) {
    require_alive(world, root);
    if (tops.insert(root).second) found.push_back(root);
  }
  // The children of each index, as a linked list: filling it costs no allocation for each link.
  struct Link {
    Entity child;
    std::uint32_t next;
  };
  std::vector<Link> links(1);
  std::vector<std::uint32_t> first;
  world.each([&](Entity child, const Parent& parent) {
    if (!world.alive(parent.entity)) return;
    if (parent.entity.index >= first.size()) first.resize(parent.entity.index + 1);
    links.push_back({child, first[parent.entity.index]});
    first[parent.entity.index] = links.size() - 1;
  });
  for (std::size_t at = 0; at < found.size(); ++at) {
    if (found[at].index >= first.size()) continue;
    const std::size_t siblings = found.size();
    for (std::uint32_t link = first[found[at].index]; link != 0; link = links[link].next) {
      if (!tops.contains(links[link].child)) found.push_back(links[link].child);
    }
    std::sort(found.begin() + siblings, found.end());
  }
  return found;
}

std::vector<Handle> copy_trees(std::span<const Entity> roots, const WorldView& from, World& to) {
  const std::vector<Entity> originals = with_descendants(from, roots);
  std::vector<std::pair<std::size_t, std::optional<Transform>>> cut_off;
  if (&from != &to) {
    const std::unordered_set<Entity> going{originals.begin(), originals.end()};
    for (std::size_t at = 0; at < std::min(roots.size(), originals.size()); ++at) {
      const Entity root = originals[at];
      const auto* parent = from.try_get<Parent>(root);
      if (!parent || going.contains(parent->entity)) continue;
      cut_off.emplace_back(at, from.has<Transform>(root)
                                   ? std::optional{to_transform(world_matrix(from, root))}
                                   : std::nullopt);
    }
  }
  std::vector<Handle> copies = copy(std::span{originals}, from, to);
  for (const auto& [at, pose] : cut_off) {
    if (pose) to.set(copies[at], *pose);
  }
  scene::link_new(to, std::vector<Entity>{copies.begin(), copies.end()});
  return copies;
}

Entity find_named(const WorldView& world, std::string_view path, Handle under) {
  if (under) require_alive(world, under);
  Entity lowest;
  world.each([&](Entity entity, const Name& name) {
    if (!path.ends_with(name.text) || (lowest && lowest < entity)) return;
    if (ancestors_match(world, entity, path) && (!under || is_under(world, entity, under))) lowest = entity;
  });
  return lowest;
}

std::string path_of(const WorldView& world, Handle entity) {
  require_alive(world, entity);
  std::vector<Entity> chain{entity};
  scene::each_ancestor(world, entity, [&](Entity ancestor) {
    chain.push_back(ancestor);
    return true;
  });
  std::string path;
  for (auto link = chain.rbegin(); link != chain.rend(); ++link) {
    const auto* name = world.try_get<Name>(*link);
    if (link != chain.rbegin()) path += '/';
    path += name ? name->text : to_string(*link);
  }
  return path;
}

}  // namespace orrery
