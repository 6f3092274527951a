/// From the JSON of entities to a `Tree`.

#include <algorithm>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/schema/names.hpp"
#include "core/world/tick_rate.hpp"
#include "scene/asset_fields.hpp"
#include "scene/file_reader.hpp"
#include "scene/unknown.hpp"

namespace orrery::scene {
namespace {

using detail::quote;
using detail::suggest;
using Form = JsonValue::Form;

constexpr std::size_t max_unknown_components = 4096;

std::string_view id_in(const JsonValue& json) {
  if (!json.is(Form::text) && !json.is(Form::number)) json.refuse_unlike("an entity's id in quotes");
  return json.text();
}

/// About x, then y, then z.
glm::quat read_angles(const JsonValue& json, JsonReadHook hook) {
  const JsonValue* angles = json.find("degrees");
  if (!angles || json.size() != 1) json.refuse_unlike("[x, y, z, w] or {\"degrees\": [x, y, z]}");
  glm::vec3 degrees;
  read_json(*angles, type_of<glm::vec3>(), &degrees, hook);
  return glm::quat{glm::dquat{glm::radians(glm::dvec3{degrees})}};
}

void check_tick_rate(const detail::OwnTickRate& rate, const JsonValue& json) try {
  detail::require_tick_rate(rate.ticks_a_second);
} catch (const Error& error) {
  json.refuse(std::string{"cannot be used: "} + error.what(), Code::bad_data);
}

/// About what a copy takes.
std::size_t bytes_of(const Tree& tree) {
  std::size_t bytes = 0;
  for (const Node& node : tree) {
    bytes += node.id.size();
    for (const Value& value : node.components) {
      bytes += value.type().size;
      if (!value.type().trivial) bytes += to_bytes(value.type(), value.data()).size();
    }
  }
  return bytes;
}

/// Reads the entities of a scene or of a prefab, which are all that their references can name.
class TreeReader {
 public:
  TreeReader(Reading& reading, const Source& source, PrefabFinder& prefabs)
      : reading_(reading), source_(source), prefabs_(prefabs) {}

  Tree read_prefab(const JsonValue& definition) {
    require_fields(definition, {"prefab", "name", "components", "overrides", "children"});
    add_entry(definition, std::nullopt);
    entries_[0].id = root_id;
    Node no_resources;
    build(definition);
    if (tree_[0].find<Parent>()) definition.refuse("cannot give its root a Parent; give each instance one");
    return finish(no_resources);
  }

  void read_scene(const JsonValue& root, Contents& contents) {
    if (const JsonValue* list = member(root, "entities", Form::list, "a list")) {
      for (const JsonValue& entity : *list) add_entry(entity, std::nullopt);
    }
    build(root);
    if (const JsonValue* resources = member(root, "resources", Form::object, "an object")) {
      read_components(*resources, contents.resources);
    }
    contents.entities = finish(contents.resources);
  }

  /// The hook for values.
  bool operator()(const JsonValue& json, const Type& type, void* value) {
    if (type.kind == Kind::entity) {
      *static_cast<Entity*>(value) = json.is(Form::null) ? Entity{} : reference_named_by(json);
    } else if (type.kind == Kind::quaternion && type.element->kind == Kind::f32 &&
               (json.is(Form::object) || json.size() != 4)) {
      *static_cast<glm::quat*>(value) = read_angles(json, *this);
    } else if (type.kind == Kind::record && !json.is(Form::object) && is_asset_id(type)) {
      if (!json.is(Form::text) && !json.is(Form::null)) json.refuse_unlike("a path or a shape in quotes");
      *static_cast<AssetId*>(value) =
          json.is(Form::null) ? AssetId{} : reading_.asset_named_by(json, source_);
    } else {
      return false;
    }
    return true;
  }

 private:
  /// An entity as the file has it, which may stand for a whole instance.
  struct Entry {
    const JsonValue* json;
    std::optional<std::size_t> enclosing;
    const Prefabs::value_type* prefab = nullptr;
    std::string id = {};
    std::size_t place = 0;  ///< Of its first node.
  };

  /// The entries with no id whose name is already another's id.
  struct Namesakes {
    std::size_t last_number = 1;
    bool first_is_made_up = false;  ///< False if another entry gave that name as its id.
  };

  void add_entry(const JsonValue& json, std::optional<std::size_t> enclosing) {
    require_fields(json, {"id", "prefab", "name", "parent", "components", "overrides", "children"});
    const std::size_t own = entries_.size();
    if (own == max_scene_entities) reading_.count_entities(own + 1, json);
    const JsonValue* prefab =
        member(json, "prefab", Form::text, "a prefab's name or a file's path in quotes");
    entries_.push_back({&json, enclosing, prefab ? &prefabs_.find(*prefab) : nullptr});
    if (const JsonValue* children = member(json, "children", Form::list, "a list")) {
      for (const JsonValue& child : *children) add_entry(child, own);
    }
  }

  void build(const JsonValue& whole) {
    std::size_t size = 0;
    for (Entry& entry : entries_) {
      entry.place = std::exchange(size, size + (entry.prefab ? entry.prefab->second.tree->size() : 1));
    }
    reading_.count_entities(size, whole);
    count_copies();
    tree_.resize(size);
    removed_.resize(size);
    places_.reserve(size);

    // Given ids come first, so that made-up ones can avoid them.
    std::vector<Entry*> unnamed;
    for (Entry& entry : entries_) {
      if (const JsonValue* id = entry.json->find("id"); id && !id->is(Form::null)) {
        entry.id = id_in(*id);
        if (entry.id.empty() || entry.id == root_id)
          id->refuse("cannot be " + quote(entry.id) + "; choose another");
      }
      entry.id.empty() ? unnamed.push_back(&entry) : place_nodes(entry);
    }
    // So do names, so that the second "Lamp" does not take the id of a "Lamp-2".
    std::vector<Entry*> numbered;
    std::vector<bool> is_made_up(size);
    for (Entry* entry : unnamed) {
      entry->id = stem_of(*entry);
      if (const auto first = places_.find(entry->id); first != places_.end()) {
        namesakes_[entry->id].first_is_made_up = is_made_up[first->second];
        numbered.push_back(entry);
      } else {
        is_made_up[entry->place] = true;
        place_nodes(*entry);
      }
    }
    for (Entry* entry : numbered) {
      const std::string stem = entry->id;
      std::size_t& number = namesakes_[stem].last_number;
      while (places_.contains(entry->id)) entry->id = stem + "-" + std::to_string(++number);
      place_nodes(*entry);
    }
    for (const Entry& entry : entries_) {
      reading_.reached(*entry.json, source_);
      Node& node = tree_[entry.place];
      if (entry.enclosing) node.set(Value::of(Parent{reference_to(entries_[*entry.enclosing].place)}));
      read_members(*entry.json, node);
      each_override(entry, [&](const JsonValue& changes, std::size_t place) {
        if (changes.is(Form::null)) return;
        require_fields(changes, {"name", "parent", "components"});
        read_members(changes, tree_[place]);
      });
    }
  }

  /// Before any is made. Each part's id starts with its instance's.
  void count_copies() {
    std::unordered_map<const Tree*, std::size_t> sizes;
    for (const Entry& entry : entries_) {
      if (!entry.prefab) continue;
      const Tree& prefab = *entry.prefab->second.tree;
      const auto [known, is_new] = sizes.try_emplace(&prefab);
      if (is_new) known->second = bytes_of(prefab);
      const JsonValue* id = entry.json->find("id");
      const std::size_t id_size = id && !id->is(Form::null) ? id->text().size() : stem_of(entry).size();
      reading_.count_copied(known->second + prefab.size() * id_size, *entry.json);
    }
  }

  /// Its name, or else its prefab's.
  static std::string stem_of(const Entry& entry) {
    const JsonValue* name = member(*entry.json, "name", Form::text, "text in quotes");
    std::string stem{name ? name->text() : ""};
    if (stem.empty() && entry.prefab) stem = std::filesystem::path{entry.prefab->first}.stem().string();
    if (stem.empty() || stem == root_id) stem = "entity";
    std::ranges::replace(stem, '/', '-');
    return stem;
  }

  void place_nodes(const Entry& entry) {
    reading_.reached(source_.document.root(), source_);
    const std::size_t count = entry.prefab ? entry.prefab->second.tree->size() : 1;
    for (std::size_t at = 0; entry.prefab && at < count; ++at) {
      Node& node = tree_[entry.place + at] = (*entry.prefab->second.tree)[at];
      node.erase(type_of<PrefabInstance>().name);
      node.erase(type_of<PrefabPart>().name);
      node.each_reference([&](Entity& reference) { reference.index += entry.place; });
      node.set(at == 0 ? Value::of(PrefabInstance{entry.prefab->first})
                       : Value::of(PrefabPart{reference_to(entry.place), node.id}));
      node.id = part_id(entry.id, node.id);
    }
    tree_[entry.place].id = entry.id;
    each_override(entry, [&](const JsonValue& changes, std::size_t place) {
      removed_[place] = changes.is(Form::null);
    });
    for (std::size_t place = entry.place; place < entry.place + count; ++place) {
      if (removed_[place] || places_.emplace(tree_[place].id, place).second) continue;
      const JsonValue* id = entry.json->find("id");
      (id ? id : entry.json)
          ->refuse("gives a second entity the id " + quote(tree_[place].id) + "; change one");
    }
  }

  template <class Visit>
  void each_override(const Entry& entry, Visit visit) {
    const JsonValue* overrides = member(*entry.json, "overrides", Form::object, "an object");
    if (!overrides) return;
    if (!entry.prefab) overrides->refuse("needs a \"prefab\" beside it; give one, or use \"components\"");
    const Tree& prefab = *entry.prefab->second.tree;
    auto& parts = parts_[&prefab];
    for (std::size_t at = parts.size() + 1; at < prefab.size(); ++at) parts.emplace(prefab[at].id, at);
    for (const JsonValue& changes : *overrides) {
      const auto part = parts.find(changes.key());
      if (part == parts.end()) {
        changes.refuse("is no part of " + quote(entry.prefab->first) + "; " +
                       suggest(changes.key(), keys_of(parts)));
      }
      visit(changes, entry.place + part->second);
    }
  }

  Entity reference_named_by(const JsonValue& json) const {
    const std::string_view id = id_in(json);
    const auto found = places_.find(id);
    if (found == places_.end()) {
      json.refuse("names " + quote(id) + ", which is no entity's id; " + suggest(id, keys_of(places_)));
    }
    const auto namesakes = namesakes_.find(std::string{id.substr(0, id.find('/'))});
    if (namesakes != namesakes_.end() && namesakes->second.first_is_made_up) {
      json.refuse("names " + quote(id) +
                  ", but several entities go by that name; give the one you mean an \"id\"");
    }
    return reference_to(found->second);
  }

  void read_members(const JsonValue& json, Node& node) {
    const JsonValue* components = member(json, "components", Form::object, "an object");
    const auto read_shorthand = [&](std::string_view key, const Type& type) {
      const JsonValue* given = json.find(key);
      if (!given) return;
      if (components && components->find(type.name)) given->refuse("is also given as a component; keep one");
      if (given->is(Form::null)) return node.erase(type.name);
      read_json(*given, *type.fields[0].type, node.ensure(type).data(), *this);
    };
    node.components.reserve(node.components.size() + 2 + (components ? components->size() : 0));
    read_shorthand("name", type_of<Name>());
    read_shorthand("parent", type_of<Parent>());
    if (components) read_components(*components, node);
    if (const auto* parent = node.find<Parent>(); parent && !parent->entity)
      node.erase(type_of<Parent>().name);
  }

  void read_components(const JsonValue& components, Node& node) {
    for (const JsonValue& json : components) {
      const Type* type = reading_.type_named_by(json, source_);
      if (!type) {
        keep_unknown(json, node);
      } else if (is_derived(*type) || is_bookkeeping(*type)) {
        json.refuse("is worked out when the scene loads; remove it");
      } else if (json.is(Form::null)) {
        node.erase(type->name);
      } else if (type->unsaved) {
        node.ensure(*type);
      } else {
        Value& value = node.ensure(*type);
        read_json(json, value.type(), value.data(), *this);
        if (is<Drawn>(*type)) reading_.require_drawable(*static_cast<const Drawn*>(value.data()), json);
        if (is<detail::OwnTickRate>(*type)) check_tick_rate(value.as<detail::OwnTickRate>(), json);
      }
    }
  }

  static void keep_unknown(const JsonValue& json, Node& node) {
    const Type& holder = type_of<UnknownComponents>();
    auto& kept = static_cast<UnknownComponents*>(node.ensure(holder).data())->components;
    const auto place = std::ranges::lower_bound(kept, json.key(), {}, &UnknownComponent::name);
    const bool inherited = place != kept.end() && place->name == json.key();
    if (json.is(Form::null)) {
      if (inherited) kept.erase(place);
    } else if (inherited) {
      place->json = unknown_with_override(place->json, json);
    } else {
      if (kept.size() == max_unknown_components)
        json.refuse("is past the limit of 4,096 components on an entity; split the entity up", Code::limit);
      kept.insert(place, {std::string{json.key()}, json.dump()});
    }
    if (kept.empty()) node.erase(holder.name);
  }

  Tree finish(Node& resources) {
    if (const auto place = find_circle(tree_)) {
      const Entry& entry = *(std::ranges::upper_bound(entries_, *place, {}, &Entry::place) - 1);
      entry.json->refuse("makes " + quote(tree_[*place].id) + " its own ancestor; change a parent");
    }
    if (std::ranges::count(removed_, true) > 0) drop_removed(resources);
    return std::move(tree_);
  }

  /// With their descendants. References to them become null.
  void drop_removed(Node& resources) {
    std::vector<bool> decided = removed_;
    std::vector<std::size_t> path;
    for (std::size_t start = 0; start < tree_.size(); ++start) {
      std::size_t at = start;
      for (const Parent* parent = nullptr; !decided[at] && (parent = tree_[at].find<Parent>());
           at = parent->entity.index) {
        path.push_back(at);
      }
      for (; !path.empty(); path.pop_back()) {
        decided[path.back()] = true;
        removed_[path.back()] = removed_[at];
      }
    }
    std::vector<Entity> moved(tree_.size());
    Tree kept;
    for (std::size_t place = 0; place < tree_.size(); ++place) {
      if (removed_[place]) continue;
      moved[place] = reference_to(kept.size());
      kept.push_back(std::move(tree_[place]));
    }
    const auto move = [&](Entity& reference) { reference = moved[reference.index]; };
    resources.each_reference(move);
    for (Node& node : kept) {
      node.each_reference(move);
      if (const auto* part = node.find<PrefabPart>(); part && !part->instance)
        node.erase(type_of<PrefabPart>().name);
    }
    tree_ = std::move(kept);
  }

  Reading& reading_;
  const Source& source_;
  PrefabFinder& prefabs_;
  std::vector<Entry> entries_;
  Tree tree_;
  std::vector<bool> removed_;
  boost::unordered_flat_map<std::string_view, std::size_t> places_;
  std::unordered_map<std::string, Namesakes> namesakes_;
  std::map<const Tree*, std::unordered_map<std::string_view, std::size_t>> parts_;
};

}  // namespace

Tree read_prefab(Reading& reading, const Source& source, PrefabFinder& prefabs, const JsonValue& definition) {
  return TreeReader{reading, source, prefabs}.read_prefab(definition);
}

void read_entities(Reading& reading, const Source& source, PrefabFinder& prefabs, Contents& contents) {
  TreeReader{reading, source, prefabs}.read_scene(source.document.root(), contents);
}

}  // namespace orrery::scene
