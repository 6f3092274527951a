/// From a world to a scene.

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include <orrery/scene/hierarchy.hpp>
#include <orrery/scene/transforms.hpp>

#include "scene/contents.hpp"

namespace orrery {

using namespace scene;

namespace {

std::vector<Entity> everyone(const WorldView& world) {
  std::vector<Entity> entities;
  entities.reserve(world.size());
  world.each([&](Entity entity) { entities.push_back(entity); });
  return entities;
}

Value saved_form(const Type& type, const void* value) { return {type, type.unsaved ? nullptr : value}; }

class Capture {
 public:
  /// Each node's id is its entity's `SceneId`, or empty.
  Capture(const WorldView& world, std::vector<Entity> entities)
      : world_(world), entities_(std::move(entities)) {
    std::ranges::sort(entities_);
    places_.resize(entities_.empty() ? 0 : entities_.back().index + 1);
    for (std::size_t place = 0; place < entities_.size(); ++place) places_[entities_[place].index] = place;
    contents_.assets = assets_of(world.game());
    tree_.reserve(entities_.size());
    for (const Entity entity : entities_) add_node(entity);
  }

  void add_resources() {
    for (const Type* type : world_.game().types()) {
      if (const void* value = world_.try_resource(*type)) contents_.resources.set(saved_form(*type, value));
    }
    localise(contents_.resources);
  }

  Contents under_world_ids() && {
    for (std::size_t place = 0; place < tree_.size(); ++place) {
      tree_[place].id = to_string(entities_[place]);
      unlink(tree_[place]);
    }
    return std::move(contents_);
  }

  Scene as_scene(const std::vector<Scene>& sources) && {
    for (const Scene& source : sources) adopt(source.contents().prefabs);
    for (Node& node : tree_) {
      const auto* instance = node.find<PrefabInstance>();
      if (instance && !prefab_named(instance->prefab)) node.erase(type_of<PrefabInstance>().name);
    }
    assign_ids();
    return Scene{std::make_shared<const Contents>(std::move(contents_))};
  }

 private:
  void add_node(Entity entity) {
    Node& node = tree_.emplace_back();
    const std::span<const Type* const> types = world_.types_of(entity);
    node.components.reserve(types.size());
    for (const Type* type : types) {
      if (is<SceneId>(*type)) {
        node.id = static_cast<const SceneId*>(world_.get(entity, *type))->text;
      } else if (!is_derived(*type)) {
        node.components.push_back(saved_form(*type, world_.get(entity, *type)));
      }
    }
    localise(node);
    if (const auto* parent = node.find<Parent>(); parent && !parent->entity) {
      node.erase(type_of<Parent>().name);
      if (node.find<Transform>() && parent_of(world_, entity)) {
        node.set(Value::of(to_transform(world_matrix(world_, entity))));
      }
    }
  }

  void localise(Node& node) const {
    node.each_reference([&](Entity& reference) {
      const bool known = reference.index < places_.size() && entities_[places_[reference.index]] == reference;
      reference = known ? reference_to(places_[reference.index]) : Entity{};
    });
  }

  static void unlink(Node& node) {
    std::erase_if(node.components, [](const Value& value) {
      return is<PrefabInstance>(value.type()) || is<PrefabPart>(value.type());
    });
  }

  /// A scene's own prefabs are made from each other, so they come all together or, if names clash, not at
  /// all.
  void adopt(const Prefabs& prefabs) {
    const bool clashes = std::ranges::any_of(prefabs, [&](const auto& offered) {
      const auto found = contents_.prefabs.find(offered.first);
      return found != contents_.prefabs.end() && found->second.tree != offered.second.tree;
    });
    for (const auto& offered : prefabs) {
      if (!clashes || offered.second.origin != Prefab::Origin::scene) contents_.prefabs.insert(offered);
    }
  }

  const Tree* prefab_named(const std::string& name) {
    if (const auto found = contents_.prefabs.find(name); found != contents_.prefabs.end()) {
      return found->second.tree.get();
    }
    const Game game = world_.game();
    const Prefabs& games = prefabs_of(game);
    const auto found = games.find(name);
    return found == games.end() ? nullptr : contents_.prefabs.insert(*found).first->second.tree.get();
  }

  /// The id that a node has as a part of its instance, or nothing if it can no longer be one.
  std::optional<std::string> id_as_part(const PrefabPart& part) {
    if (!part.instance) return std::nullopt;
    const Node& root = tree_[part.instance.index];
    const auto* instance = root.find<PrefabInstance>();
    if (!instance) return std::nullopt;
    const Tree& prefab = *prefab_named(instance->prefab);
    std::unordered_set<std::string_view>& ids = part_ids_[&prefab];
    if (ids.empty()) {
      for (const Node& node : prefab) ids.insert(node.id);
    }
    if (part.id == root_id || !ids.contains(part.id)) return std::nullopt;
    return part_id(root.id, part.id);
  }

  /// A copy has its original's `SceneId`, and a part's id follows from its instance's.
  void assign_ids() {
    // A copy may sit in a lower slot than its original, but that slot has then been used more often.
    std::vector<std::size_t> order(tree_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t place) { return entities_[place].generation; });
    std::unordered_set<std::string_view> taken{root_id, ""};
    taken.reserve(tree_.size());
    std::vector<std::size_t> waiting;
    const auto claim = [&](std::size_t place) {
      if (!taken.insert(tree_[place].id).second) waiting.push_back(place);
    };
    const auto name_the_waiting = [&] {
      for (const std::size_t place : std::exchange(waiting, {})) {
        std::string& id = tree_[place].id = to_string(entities_[place]);
        while (!taken.insert(id).second) id += "-2";
      }
    };

    std::vector<std::size_t> parts;
    for (const std::size_t place : order) {
      Node& node = tree_[place];
      if (node.find<PrefabPart>() && node.find<PrefabInstance>()) node.erase(type_of<PrefabPart>().name);
      node.find<PrefabPart>() ? parts.push_back(place) : claim(place);
    }
    name_the_waiting();
    std::vector<std::size_t> loose;
    for (const std::size_t place : parts) {
      Node& node = tree_[place];
      std::optional<std::string> id = id_as_part(*node.find<PrefabPart>());
      if (id && !taken.contains(*id)) {
        taken.insert(node.id = std::move(*id));
      } else {
        unlink(node);
        loose.push_back(place);
      }
    }
    std::ranges::for_each(loose, claim);
    name_the_waiting();
  }

  const WorldView& world_;
  std::vector<Entity> entities_;
  std::vector<std::uint32_t> places_;  ///< By index.
  Contents contents_;
  Tree& tree_ = contents_.entities;
  std::map<const Tree*, std::unordered_set<std::string_view>> part_ids_;
};

}  // namespace

Scene Scene::of(const WorldView& world, const std::vector<Scene>& sources) {
  Capture capture{world, everyone(world)};
  capture.add_resources();
  return std::move(capture).as_scene(sources);
}

Scene Scene::of_trees(const WorldView& world, std::span<const Entity> roots,
                      const std::vector<Scene>& sources) {
  return Capture{world, with_descendants(world, roots)}.as_scene(sources);
}

Contents scene::capture_plainly(const WorldView& world) {
  Capture capture{world, everyone(world)};
  capture.add_resources();
  return std::move(capture).under_world_ids();
}

}  // namespace orrery
