/// Deriving `Children` and `WorldTransform` from what changed.

#include <algorithm>
#include <array>
#include <ranges>
#include <unordered_map>

#include <orrery/scene/transforms.hpp>

#include "scene/ancestors.hpp"

namespace orrery {
namespace {

/// One update. It is called with each change, and then puts the world right.
class Update {
 public:
  explicit Update(World& world) : world_(world) {}

  void operator()(Entity entity, const Parent* before, const Parent* after) {
    if (before) doubted_.push_back({before->entity, entity});
    if (after) doubted_.push_back({after->entity, entity});
    moved_.push_back(entity);
  }

  void operator()(Entity entity, const Children* before, const Children* after) {
    const auto list = [](const Children* children) {
      return children ? std::span<const Entity>{children->entities} : std::span<const Entity>{};
    };
    // In lists that are out of order this finds more than differs, which is harmless.
    const std::span<const Entity> was = list(before);
    const std::span<const Entity> is = list(after);
    for (std::size_t left = 0, right = 0; left < was.size() || right < is.size();) {
      if (right == is.size() || (left < was.size() && was[left] < is[right])) {
        doubted_.push_back({entity, was[left++]});
      } else if (left == was.size() || is[right] < was[left]) {
        doubted_.push_back({entity, is[right++]});
      } else {
        ++left, ++right;
      }
    }
    // Without its list, a root that also moved would pass for one that has no children.
    after ? doubted_.push_back({entity, Entity{}}) : moved_.push_back(entity);
  }

  void operator()(Entity entity, const Transform* /*before*/, const Transform* /*after*/) {
    if (world_.has<Parent>(entity) || world_.has<Children>(entity)) moved_.push_back(entity);
  }

  /// Another update may have placed an entity by a `Transform` that has since been put back.
  void operator()(Entity entity, const WorldTransform* /*before*/, const WorldTransform* /*after*/) {
    moved_.push_back(entity);
  }

  void finish() {
    relink();
    for (const Entity top : topmost_moved()) place_tree(top);
  }

 private:
  /// A child that may or may not belong in a parent's list.
  struct Link {
    Entity parent;
    Entity child;
    friend auto operator<=>(const Link&, const Link&) = default;
  };
  /// `covered` is for an entity that moved or is under one that did.
  enum class Mark : std::uint8_t { unknown, moved, on_path, still, covered };

  static constexpr std::uint32_t marks_a_page = 256;

  bool holds(const Link& link) const {
    const auto* parent = world_.try_get<Parent>(link.child);
    return parent && parent->entity == link.parent;
  }

  void relink() {
    std::ranges::sort(doubted_);
    doubted_.erase(std::unique(doubted_.begin(), doubted_.end()), doubted_.end());
    std::vector<Entity> orphans;
    for (auto first = doubted_.begin(); first != doubted_.end();) {
      const Entity parent = first->parent;
      const auto end = std::find_if(first, doubted_.end(), [&](Link link) { return link.parent != parent; });
      const std::span<const Link> links{std::exchange(first, end), end};
      if (world_.alive(parent)) {
        relist(parent, links);
        continue;
      }
      for (const Link& link : links) {
        if (!holds(link)) continue;
        parent ? orphans.push_back(link.child) : world_.remove<Parent>(link.child);
      }
    }
    if (!orphans.empty()) scene::despawn_with_descendants(world_, std::move(orphans));
  }

  void relist(Entity parent, std::span<const Link> links) {
    // A null child says that someone else wrote the list, which may then be out of order.
    if (links.size() <= 8 && links[0].child) {
      for (const Link& link : links)
        (holds(link) ? scene::enlist : scene::unlist)(world_, link.child, parent);
      return;
    }
    const auto* old = world_.try_get<Children>(parent);
    std::vector<Entity> list = old ? old->entities : std::vector<Entity>{};
    if (!std::ranges::is_sorted(list)) std::ranges::sort(list);
    auto doubt = links.begin();
    std::erase_if(list, [&](Entity child) {
      while (doubt != links.end() && doubt->child < child) ++doubt;
      return doubt != links.end() && doubt->child == child;
    });
    const std::size_t trusted = list.size();
    for (const Link& link : links) {
      if (holds(link)) list.push_back(link.child);
    }
    std::ranges::inplace_merge(list, list.begin() + trusted);
    if (list.empty()) {
      world_.remove<Children>(parent);
    } else if (!old || old->entities != list) {
      world_.set(parent, Children{std::move(list)});
    }
  }

  Mark& mark(Entity entity) { return marks_[entity.index / marks_a_page][entity.index % marks_a_page]; }

  /// The entities that moved and have no ancestor that did. No link is followed twice.
  std::vector<Entity> topmost_moved() {
    std::erase_if(moved_, [&](Entity entity) { return !world_.alive(entity); });
    for (const Entity entity : moved_) mark(entity) = Mark::moved;
    std::vector<Entity> tops;
    std::vector<std::pair<Entity, bool>> path;
    for (const Entity start : moved_) {
      Entity above = start;
      for (; above && mark(above) < Mark::on_path; above = parent_of(world_, above)) {
        path.emplace_back(above, std::exchange(mark(above), Mark::on_path) == Mark::moved);
      }
      if (above && mark(above) == Mark::on_path) scene::refuse_circle(above);
      bool covered = above && mark(above) == Mark::covered;
      for (; !path.empty(); path.pop_back()) {
        const auto [entity, has_moved] = path.back();
        if (has_moved && !covered) tops.push_back(entity);
        covered |= has_moved;
        mark(entity) = covered ? Mark::covered : Mark::still;
      }
    }
    return tops;
  }

  /// The space that an entity is in, given that no ancestor moved.
  glm::mat4x3 settled_space(Entity entity) const {
    glm::mat4x3 space{1.0F};
    scene::each_ancestor(world_, entity, [&](Entity ancestor) {
      if (const auto* placed = world_.try_get<WorldTransform>(ancestor)) {
        space = placed->matrix;
      } else if (world_.has<Transform>(ancestor)) {
        space = world_matrix(world_, ancestor);
      } else {
        return true;
      }
      return false;
    });
    return space;
  }

  void place_tree(Entity top) {
    waiting_.emplace_back(top, settled_space(top));
    while (!waiting_.empty()) {
      auto [entity, space] = waiting_.back();
      waiting_.pop_back();
      const auto* local = world_.try_get<Transform>(entity);
      const bool is_child = entity != top || world_.has<Parent>(top);
      if (local) space = is_child ? combine(space, to_matrix(*local)) : to_matrix(*local);
      if (local && is_child) {
        world_.set(entity, WorldTransform{space});
      } else if (world_.has<WorldTransform>(entity)) {
        world_.remove<WorldTransform>(entity);
      }
      if (const auto* children = world_.try_get<Children>(entity)) {
        // Backwards, so that they come off in the order in which they usually lie in memory.
        for (const Entity child : std::views::reverse(children->entities)) {
          if (holds({entity, child})) waiting_.emplace_back(child, space);
        }
      }
    }
  }

  World& world_;
  std::vector<Link> doubted_;
  std::vector<Entity> moved_;
  /// By index, in pages, so that a small change in a large world costs little.
  std::unordered_map<std::uint32_t, std::array<Mark, marks_a_page>> marks_;
  std::vector<std::pair<Entity, glm::mat4x3>> waiting_;
};

template <class T>
bool any_has(const World& world) {
  bool found = false;
  world.each([&](const T&) { found = true; });
  return found;
}

/// A service, whose presence says that a game has the system.
struct HierarchyAdded {};

}  // namespace

void add_hierarchy(Game& game) {
  if (game.service<HierarchyAdded>()) return;
  game.stage_after("hierarchy", "physics");
  add_hierarchy_update(game, "hierarchy").in("hierarchy");
  game.provide(std::make_shared<HierarchyAdded>());
}

SystemOptions add_hierarchy_update(Game& game, std::string name) {
  const auto system = [](World& world, Changes<Parent> parents, Changes<Children> children,
                         Changes<Transform> transforms, Changes<WorldTransform> placed) {
    Update update{world};
    parents.each(update);
    children.each(update);
    transforms.each(update);
    placed.each(update);
    update.finish();
  };
  // While the condition is false the system keeps no baseline of the world's transforms.
  return game.system(std::move(name), system).when([](const World& world) {
    return any_has<Parent>(world) || any_has<Children>(world) || any_has<WorldTransform>(world);
  });
}

void update_hierarchy(World& world, const Snapshot& since) {
  Update update{world};
  {  // While the delta lives, a write would copy its block.
    const Delta delta = diff(since, world.light_snapshot());
    delta.each<Parent>(update);
    delta.each<Children>(update);
    delta.each<Transform>(update);
    delta.each<WorldTransform>(update);
  }
  update.finish();
}

void scene::link_new(World& world, std::span<const Entity> entities) {
  Update update{world};
  for (const Entity entity : entities) {
    if (const auto* parent = world.try_get<Parent>(entity)) update(entity, nullptr, parent);
    if (const auto* children = world.try_get<Children>(entity)) update(entity, nullptr, children);
  }
  update.finish();
}

}  // namespace orrery
