#include <orrery/scene/compare.hpp>

#include <algorithm>
#include <unordered_map>

#include "core/schema/lifecycle.hpp"
#include "scene/asset_fields.hpp"
#include "scene/scene_files.hpp"
#include "scene/value_writer.hpp"

namespace orrery {

using namespace scene;

namespace {

/// A node's component, known or not, or a field of one.
struct Item {
  const Type* type = nullptr;  ///< Null where there is only text.
  const void* value = nullptr;
  std::string json = {};
};
using Items = std::map<std::string_view, Item>;

/// One of the two trees.
class Side {
 public:
  Side(const Contents& contents, const Tree& tree)
      : prefabs_(contents.prefabs), values_(tree, *contents.assets, real_path({})) {}

  Items components(const Node& node) const {
    Items items;
    for (const Value& value : node.components) {
      if (!is_bookkeeping(value.type())) items[value.type().name] = {&value.type(), value.data()};
    }
    if (const auto* unknown = node.find<UnknownComponents>()) {
      for (const auto& [name, json] : unknown->components) items.try_emplace(name, Item{.json = json});
    }
    if (const auto* instance = node.find<PrefabInstance>()) {
      // Two scenes in different folders name one file differently.
      const std::filesystem::path& file = prefabs_.at(instance->prefab).file;
      write_json(items["prefab"].json,
                 file.empty() ? instance->prefab : file.lexically_relative(real_path({})).string());
    }
    return items;
  }

  std::optional<std::string> json(const Item* item) {
    if (!item) return std::nullopt;
    std::string out = item->json;
    if (item->type) values_.write(out, *item->type, item->value);
    return out;
  }

  std::string json(const Node& node) {
    std::string out;
    for (const auto& [name, item] : components(node)) {
      if (!out.empty()) out += ", ";
      write_json(out, name);
      out += ": " + *json(&item);
    }
    return "{" + out + "}";
  }

 private:
  const Prefabs& prefabs_;
  ValueWriter values_;
};

bool has_fields(const Item* item) {
  return item && item->type && item->type->kind == Kind::record && !item->type->unsaved &&
         !is_asset_id(*item->type);
}

Items fields_of(const Item& record) {
  Items items;
  for (const Field& field : record.type->fields) {
    items[field.name] = {field.type, detail::offset_by(record.value, field.offset)};
  }
  return items;
}

/// Calls `visit(key, before, after)` for each key of either, with null for the side that lacks it.
template <class Map, class Visit>
void each_key(const Map& before, const Map& after, Visit visit) {
  for (const auto& [key, value] : before) {
    const auto found = after.find(key);
    visit(key, &value, found == after.end() ? nullptr : &found->second);
  }
  for (const auto& [key, value] : after) {
    if (!before.contains(key)) visit(key, nullptr, &value);
  }
}

class TreeComparison {
 public:
  TreeComparison(std::vector<Difference>& found, Side before, Side after, std::string prefab)
      : found_(found), before_(std::move(before)), after_(std::move(after)), prefab_(std::move(prefab)) {}

  void compare_trees(const Tree& before, const Tree& after) {
    std::unordered_map<std::string_view, const Node*> unmatched(after.size());
    for (const Node& node : after) unmatched.emplace(node.id, &node);
    for (const Node& node : before) {
      if (const auto match = unmatched.extract(node.id)) {
        compare_nodes(node, *match.mapped());
      } else {
        add(node, {}, {}, before_.json(node), std::nullopt);
      }
    }
    for (const Node& node : after) {
      if (unmatched.contains(node.id)) add(node, {}, {}, std::nullopt, after_.json(node));
    }
  }

  void compare_nodes(const Node& before, const Node& after) {
    each_key(before_.components(before), after_.components(after),
             [&](std::string_view component, const Item* was, const Item* is) {
               compare_items(after, component, {}, was, is);
             });
  }

 private:
  void compare_items(const Node& node, std::string_view component, const std::string& field,
                     const Item* before, const Item* after) {
    // References are places in a tree, so only their text can be compared.
    if (before && after && before->type && before->type == after->type && !before->type->has_entities &&
        equal_values(*before->type, before->value, after->value)) {
      return;
    }
    if (has_fields(before) && has_fields(after)) {
      return each_key(
          fields_of(*before), fields_of(*after), [&](std::string_view name, const Item* was, const Item* is) {
            compare_items(node, component, field + (field.empty() ? "" : ".") + std::string{name}, was, is);
          });
    }
    std::optional<std::string> was = before_.json(before);
    std::optional<std::string> is = after_.json(after);
    if (was != is) add(node, component, field, std::move(was), std::move(is));
  }

  void add(const Node& node, std::string_view component, std::string field, std::optional<std::string> before,
           std::optional<std::string> after) {
    const auto* name = node.id.empty() ? nullptr : node.find<Name>();
    found_.push_back({prefab_, node.id, name ? name->text : "", std::string{component}, std::move(field),
                      std::move(before), std::move(after)});
  }

  std::vector<Difference>& found_;
  Side before_;
  Side after_;
  std::string prefab_;
};

Prefabs defined_in(const Contents& contents) {
  Prefabs prefabs = contents.prefabs;
  std::erase_if(prefabs, [](const auto& named) { return named.second.origin != Prefab::Origin::scene; });
  return prefabs;
}

/// In quotes if it could otherwise break a line or steer a terminal.
std::string printable(const std::string& text) {
  if (std::ranges::none_of(text, [](unsigned char letter) { return letter < ' '; })) return text;
  std::string quoted;
  write_json(quoted, text);
  return quoted;
}

}  // namespace

std::vector<Difference> compare(const Scene& before, const Scene& after) {
  const Contents& was = before.contents();
  const Contents& is = after.contents();
  std::vector<Difference> found;
  TreeComparison scenes{found, {was, was.entities}, {is, is.entities}, {}};
  scenes.compare_nodes(was.resources, is.resources);
  each_key(defined_in(was), defined_in(is),
           [&](const std::string& name, const Prefab* old, const Prefab* now) {
             const Tree none;
             const Tree& left = old ? *old->tree : none;
             const Tree& right = now ? *now->tree : none;
             TreeComparison{found, {was, left}, {is, right}, name}.compare_trees(left, right);
           });
  scenes.compare_trees(was.entities, is.entities);
  return found;
}

std::vector<Difference> compare(const WorldView& before, const WorldView& after) {
  return compare(Scene::of(before), Scene::of(after));
}

std::string to_text(std::span<const Difference> differences) {
  std::string text;
  for (const auto& [prefab, entity, name, component, field, before, after] : differences) {
    text += !before ? "+ " : !after ? "- " : "~ ";
    if (!prefab.empty()) text += "prefab " + printable(prefab) + " ";
    text += entity.empty() ? "resource" : printable(entity);
    if (!name.empty() && name != entity) text += " (" + printable(name) + ")";
    if (!component.empty()) text += " " + printable(component);
    if (!field.empty()) text += "." + field;
    text += ": " + before.value_or("") + (before && after ? " -> " : "") + after.value_or("") + "\n";
  }
  return text;
}

}  // namespace orrery
