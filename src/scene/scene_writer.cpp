/// From a scene to JSON.

#include <algorithm>
#include <format>

#include "scene/scene_files.hpp"
#include "scene/unknown.hpp"
#include "scene/value_writer.hpp"

namespace orrery {

using namespace scene;

namespace {

/// JSON with a member on each line. An object or a list appears only once something is put in it.
class Lines {
 public:
  /// `key` is empty in a list.
  void open(std::string_view key, char bracket) { open_.push_back({key, bracket}); }
  /// Makes all that is open appear.
  void show() {
    for (; shown_ < open_.size(); fresh_ = true) {
      start_line(open_[shown_].key);
      text_ += open_[shown_++].bracket;
    }
  }
  void close() {
    if (shown_ == open_.size()) {
      --shown_;
      if (!std::exchange(fresh_, false)) indent();
      text_ += open_.back().bracket == '{' ? '}' : ']';
    }
    open_.pop_back();
  }
  /// The caller appends the value.
  std::string& member(std::string_view key) {
    show();
    start_line(key);
    return text_;
  }
  std::string finish() && { return std::move(text_ += '\n'); }

 private:
  struct Level {
    std::string_view key;
    char bracket;
  };

  void indent() { text_.append(1, '\n').append(2 * shown_, ' '); }
  void start_line(std::string_view key) {
    if (shown_ == 0) return;
    if (!std::exchange(fresh_, false)) text_ += ',';
    indent();
    if (open_[shown_ - 1].bracket == '[') return;
    write_json(text_, key);
    text_ += ": ";
  }

  std::string text_;
  std::vector<Level> open_;
  std::size_t shown_ = 0;
  bool fresh_ = true;
};

std::span<const UnknownComponent> unknown_in(const Node& node) {
  const auto* unknown = node.find<UnknownComponents>();
  return unknown ? unknown->components : std::span<const UnknownComponent>{};
}

/// Whether an entity has it under a key of its own, or not at all.
bool is_outside_components(const Type& type) {
  return is<Name>(type) || is<Parent>(type) || is_bookkeeping(type);
}

/// For people, what equals the default or the prefab is left out. Programs get every field.
enum class Reader : std::uint8_t { person, program };

class TreeWriter {
 public:
  TreeWriter(Lines& lines, const Contents& contents, const Tree& tree, const std::filesystem::path& folder,
             Reader reader)
      : lines_(lines),
        prefabs_(contents.prefabs),
        tree_(tree),
        folder_(folder),
        reader_(reader),
        values_(tree, *contents.assets, folder) {
    for (std::size_t place = 0; place < tree.size(); ++place) {
      if (const auto* part = tree[place].find<PrefabPart>()) parts_[{part->instance.index, part->id}] = place;
    }
  }

  /// Each from `first` on that is no part of an instance. `parent` is the one that goes without saying.
  void write_list(std::size_t first, Entity parent) {
    for (std::size_t place = first; place < tree_.size(); ++place) {
      if (tree_[place].find<PrefabPart>()) continue;
      lines_.open({}, '{');
      write_json(lines_.member("id"), tree_[place].id);
      write_entity(place, parent);
      lines_.close();
    }
  }

  void write_entity(std::size_t place, Entity parent) try {
    const auto* instance = tree_[place].find<PrefabInstance>();
    if (!instance) return write_members(tree_[place], {}, parent);
    const Prefab& prefab = prefabs_.at(instance->prefab);
    write_json(lines_.member("prefab"),
               prefab.file.empty() ? instance->prefab : prefab.file.lexically_relative(folder_).string());

    const Tree& originals = *prefab.tree;
    std::vector<Entity> places{reference_to(place)};
    for (std::size_t at = 1; at < originals.size(); ++at) {
      const auto found = parts_.find({place, originals[at].id});
      places.push_back(found == parts_.end() ? Entity{} : reference_to(found->second));
    }
    const auto write_changes = [&](std::size_t at, Entity usual_parent) {
      Node base = originals[at];
      base.each_reference([&](Entity& reference) { reference = places[reference.index]; });
      const auto* inherited = base.find<Parent>();
      // Unless it says otherwise, a part goes with a parent that was removed.
      if (inherited && !inherited->entity && !tree_[places[at].index].find<Parent>()) {
        lines_.member("parent") += "null";
      }
      write_members(tree_[places[at].index], base, inherited ? inherited->entity : usual_parent);
    };
    write_changes(0, parent);
    lines_.open("overrides", '{');
    for (std::size_t at = 1; at < originals.size(); ++at) {
      if (!places[at]) {
        lines_.member(originals[at].id) += "null";
        continue;
      }
      lines_.open(originals[at].id, '{');
      write_changes(at, {});
      lines_.close();
    }
    lines_.close();
  } catch (const Error& error) {
    throw Error{error.code(), "in entity '" + tree_[place].id + "', " + error.what()};
  }

  void write_components(std::string_view key, const Node& node, const Node& base,
                        bool (*left_out)(const Type&)) {
    lines_.open(key, '{');
    if (reader_ == Reader::program) lines_.show();
    for (const Value& value : node.components) {
      const Type& type = value.type();
      if (left_out(type)) continue;
      const Value* inherited = base.find(type.name);
      if (inherited && values_.name_twins(value, *inherited)) {
        values_.write(lines_.member(type.name), type, value.data());
        continue;
      }
      if (inherited && equal_values(type, value.data(), inherited->data())) continue;
      values_.write(lines_.member(type.name), type, value.data(),
                    inherited ? inherited->data() : default_of(type));
    }
    for (const Value& value : base.components) {
      if (!left_out(value.type()) && !node.find(value.type().name))
        lines_.member(value.type().name) += "null";
    }
    const auto ours = unknown_in(node);
    const auto theirs = unknown_in(base);
    for (const auto& [name, json] : ours) {
      const auto inherited = std::ranges::find(theirs, name, &UnknownComponent::name);
      if (node.find(name) || (inherited != theirs.end() && inherited->json == json)) continue;
      lines_.member(name) += inherited == theirs.end() ? json : unknown_override(inherited->json, json);
    }
    for (const auto& [name, json] : theirs) {
      if (!node.find(name) && std::ranges::count(ours, name, &UnknownComponent::name) == 0) {
        lines_.member(name) += "null";
      }
    }
    lines_.close();
  }

 private:
  void write_members(const Node& node, const Node& base, Entity usual_parent) {
    const auto* name = node.find<Name>();
    const auto* inherited = base.find<Name>();
    if (name && (!inherited || inherited->text != name->text)) {
      write_json(lines_.member("name"), name->text);
    } else if (!name && (inherited || reader_ == Reader::program)) {
      lines_.member("name") += "null";
    }
    const auto* link = node.find<Parent>();
    if (const Entity parent = link ? link->entity : Entity{}; parent != usual_parent) {
      values_.write(lines_.member("parent"), type_of<Entity>(), &parent);
    }
    write_components("components", node, base, is_outside_components);
  }

  const void* default_of(const Type& type) {
    return reader_ == Reader::program ? nullptr : defaults_.try_emplace(&type, type).first->second.data();
  }

  Lines& lines_;
  const Prefabs& prefabs_;
  const Tree& tree_;
  const std::filesystem::path& folder_;
  Reader reader_;
  ValueWriter values_;
  std::map<std::pair<std::size_t, std::string_view>, std::size_t> parts_;  ///< By instance and id.
  std::map<const Type*, Value> defaults_;
};

/// All that follows the first members.
std::string write_rest(Lines lines, const Contents& contents, const std::filesystem::path& folder,
                       Reader reader) {
  TreeWriter writer{lines, contents, contents.entities, folder, reader};
  writer.write_components("resources", contents.resources, {}, is_bookkeeping);
  lines.open("prefabs", '{');
  for (const auto& [name, prefab] : contents.prefabs) {
    if (prefab.origin != Prefab::Origin::scene) continue;
    TreeWriter definition{lines, contents, *prefab.tree, folder, reader};
    lines.open(name, '{');
    lines.show();
    definition.write_entity(0, {});
    lines.open("children", '[');
    definition.write_list(1, reference_to(0));
    lines.close();
    lines.close();
  }
  lines.close();
  lines.open("entities", '[');
  lines.show();
  writer.write_list(0, {});
  lines.close();
  lines.close();
  return std::move(lines).finish();
}

}  // namespace

std::string Scene::to_json(const std::filesystem::path& folder) const {
  const Tree& tree = contents_->entities;
  if (const auto place = find_circle(tree)) {
    throw Error{Code::invalid_argument,
                "entity '" + tree[*place].id + "' is its own ancestor; remove a Parent to break the circle"};
  }
  Lines lines;
  lines.open({}, '{');
  lines.member("version") += format_version;
  return write_rest(std::move(lines), *contents_, real_path(folder), Reader::person);
}

std::string dump(const WorldView& world) {
  Lines lines;
  lines.open({}, '{');
  lines.member("tick") += std::to_string(world.tick());
  write_json(lines.member("hash"), std::format("{:016x}", world.hash()));
  return write_rest(std::move(lines), capture_plainly(world), real_path({}), Reader::program);
}

}  // namespace orrery
