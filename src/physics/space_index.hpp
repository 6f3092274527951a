#pragma once

#include "physics/shape_cache.hpp"

#include <Jolt/Physics/Collision/TransformedShape.h>

#include <set>
#include <unordered_map>

#include "physics/box_tree.hpp"

namespace orrery::physics {

/// Where a world's colliders are, for queries. It follows the components that users write, and none that a
/// tick derives. So it sees edits at once, and asking it can do nothing to the solver.
class SpaceIndex {
 public:
  /// A body's own collider, or one of its parts.
  struct Entry {
    Entity body;
    Entity part;
    std::uint32_t layers = 0;
    bool sensor = false;
    std::optional<Form> form;
    JPH::TransformedShape shape;
  };

  explicit SpaceIndex(const Game& game) : shapes_(game) {}

  /// Whether `follow` would change anything.
  bool is_behind(const Delta& delta) const;
  /// The index is at the delta's start, and goes to its end.
  void follow(const Delta& delta, const Shapes& shapes);

  const BoxTree& tree() const { return tree_; }
  const Entry& entry(std::uint32_t item) const { return entries_[item]; }
  const Shapes& shapes() const { return shapes_; }

 private:
  /// The entities whose change may have changed a collider on them or under them.
  std::vector<Entity> changed(const Delta& delta) const;
  bool has_children(Entity entity) const;
  void update(const WorldView& world, const Shapes& shapes, Entity entity);

  Shapes shapes_;
  std::set<std::pair<Entity, Entity>> children_;  ///< A parent and a child. `Children` may be out of date.
  std::unordered_map<Entity, std::uint32_t> items_;
  std::vector<Entry> entries_;  ///< By item.
  std::vector<std::uint32_t> free_items_;
  BoxTree tree_;
};

}  // namespace orrery::physics
