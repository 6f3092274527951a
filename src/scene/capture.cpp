/// From a world to a scene.

#include <algorithm>
#include <bit>
#include <numeric>
#include <unordered_set>

#include <orrery/scene/hierarchy.hpp>
#include <orrery/scene/transforms.hpp>

#include "scene/contents.hpp"
#include "scene/left_out.hpp"
#include "scene/scene_files.hpp"

namespace orrery {

using namespace scene;

namespace {

std::vector<Entity> everyone(const WorldView& world) {
  std::vector<Entity> entities;
  entities.reserve(world.size());
  world.each([&](Entity entity) { entities.push_back(entity); });
  return entities;
}

/// Without those that the next tick despawns for their dead parent.
std::vector<Entity> survivors(const WorldView& world) {
  std::vector<Entity> orphans;
  world.each([&](Entity entity, const Parent& parent) {
    if (parent.entity && !world.alive(parent.entity)) orphans.push_back(entity);
  });
  std::vector<Entity> entities = everyone(world);
  if (orphans.empty()) return entities;
  std::vector<Entity> doomed = with_descendants(world, orphans);
  std::ranges::sort(doomed);
  std::erase_if(entities, [&](Entity entity) { return std::ranges::binary_search(doomed, entity); });
  return entities;
}

bool is_same(const Prefab& left, const Prefab& right) {
  return left.tree == right.tree || (!left.file.empty() && real_path(left.file) == real_path(right.file));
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
    for (const Scene& source : sources) adopt(source.contents());
    for (Node& node : tree_) {
      const auto* instance = node.find<PrefabInstance>();
      if (instance && (ambiguous_.contains(instance->prefab) || !prefab_named(instance->prefab)))
        node.erase(type_of<PrefabInstance>().name);
    }
    if (const auto left_out = world_.game().service<LeftOutOfScenes>()) {
      for (const std::string& name : left_out->names) {
        contents_.resources.erase(name);
        for (Node& node : tree_) node.erase(name);
      }
    }
    assign_ids();
    return Scene{std::make_shared<const Contents>(std::move(contents_))};
  }

 private:
  void add_node(Entity entity) {
    Node& node = tree_.emplace_back();
    owns_id_.push_back(false);
    const std::span<const Type* const> types = world_.types_of(entity);
    node.components.reserve(types.size());
    for (const Type* type : types) {
      if (is<SceneId>(*type)) {
        const auto& id = *static_cast<const SceneId*>(world_.get(entity, *type));
        node.id = id.text;
        owns_id_.back() = id.owner == std::bit_cast<std::uint64_t>(entity);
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
  void adopt(const Contents& source) {
    bool clashes = false;
    for (const auto& [name, prefab] : source.prefabs) {
      const auto found = contents_.prefabs.find(name);
      if (found == contents_.prefabs.end() || is_same(found->second, prefab)) continue;
      ambiguous_.insert(name);
      clashes = true;
    }
    contents_.prefab_files.insert(source.prefab_files.begin(), source.prefab_files.end());
    for (const auto& offered : source.prefabs) {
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
    std::vector<std::size_t> order(tree_.size());
    std::iota(order.begin(), order.end(), 0);
    // Of two spawns of one scene, the later may sit in a lower slot, but one that has been used more often.
    std::ranges::stable_sort(order, {}, [&](std::size_t place) {
      return std::pair{!owns_id_[place], entities_[place].generation};
    });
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
  std::vector<bool> owns_id_;
  std::set<std::string> ambiguous_;  ///< Names of prefabs.
  Contents contents_;
  Tree& tree_ = contents_.entities;
  std::map<const Tree*, std::unordered_set<std::string_view>> part_ids_;
};

}  // namespace

void leave_out_of_scenes(Game& game, const Type& type) {
  if (!game.service<LeftOutOfScenes>()) game.provide(std::make_shared<LeftOutOfScenes>());
  game.service<LeftOutOfScenes>()->names.insert(type.name);
}

Scene Scene::of(const WorldView& world, const std::vector<Scene>& sources) {
  Capture capture{world, survivors(world)};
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
