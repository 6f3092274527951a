#include "scene/contents.hpp"

#include <algorithm>
#include <cctype>

namespace orrery::scene {
namespace {

auto place_of(auto& components, std::string_view name) {
  return std::ranges::lower_bound(components, name, {},
                                  [](const Value& value) -> std::string_view { return value.type().name; });
}

}  // namespace

bool is_derived(const Type& type) { return is<Children>(type) || is<WorldTransform>(type); }

bool is_bookkeeping(const Type& type) {
  return is<SceneId>(type) || is<PrefabInstance>(type) || is<PrefabPart>(type) || is<UnknownComponents>(type);
}

const Value* Node::find(std::string_view name) const {
  for (const Value& value : components) {
    if (value.type().name == name) return &value;
  }
  return nullptr;
}

Value& Node::ensure(const Type& type) {
  const auto place = place_of(components, type.name);
  if (place != components.end() && place->type().name == type.name) return *place;
  return *components.emplace(place, type);
}

void Node::set(Value component) {
  erase(component.type().name);
  const auto place = place_of(components, component.type().name);
  components.insert(place, std::move(component));
}

void Node::erase(std::string_view name) {
  std::erase_if(components, [&](const Value& value) { return value.type().name == name; });
}

void Node::each_reference(FunctionRef<void(Entity&)> visit) {
  for (Value& value : components) {
    visit_entities(value.type(), value.data(), [&](Entity& reference) {
      if (reference) visit(reference);
    });
  }
}

std::string part_id(std::string_view instance, std::string_view part) {
  if (instance == root_id) return std::string{part};
  return std::string{instance}.append("/").append(part);
}

std::optional<std::size_t> find_circle(const Tree& tree) {
  std::vector<std::size_t> reached_from(tree.size(), tree.size());
  for (std::size_t start = 0; start < tree.size(); ++start) {
    for (std::size_t at = start; reached_from[at] == tree.size();) {
      reached_from[at] = start;
      const auto* parent = tree[at].find<Parent>();
      if (!parent) break;
      at = parent->entity.index;
      if (reached_from[at] == start) return at;
    }
  }
  return std::nullopt;
}

std::shared_ptr<const Tree> as_prefab(Tree tree) {
  const auto is_root = [](const Node& node) { return !node.find<Parent>(); };
  std::size_t root = std::ranges::find_if(tree, is_root) - tree.begin();
  if (std::ranges::count_if(tree, is_root) != 1) {
    root = tree.size();
    for (Node& node : tree) {
      if (is_root(node)) node.set(Value::of(Parent{reference_to(root)}));
    }
    tree.emplace_back().set(Value::of(Transform{}));
  }
  std::rotate(tree.begin(), tree.begin() + root, tree.begin() + root + 1);
  for (Node& node : tree) {
    node.each_reference([&](Entity& to) { to.index = to.index == root ? 0 : to.index + (to.index < root); });
  }
  tree[0].id = root_id;
  return std::make_shared<const Tree>(std::move(tree));
}

bool names_a_file(std::string_view prefab) {
  std::string ending{prefab.substr(std::min(prefab.rfind('.'), prefab.size()))};
  for (char& letter : ending) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return ending == ".json" || ending == ".scene";
}

std::shared_ptr<const Assets> assets_of(const Game& game) {
  std::shared_ptr<const Assets> assets = game.service<Assets>();
  return assets ? assets : std::make_shared<const Assets>();
}

}  // namespace orrery::scene
