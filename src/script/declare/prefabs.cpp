/// Prefabs and scenes.

#include <algorithm>

#include <orrery/scene/prefabs.hpp>

#include "agents/state.hpp"
#include "core/schema/json_document.hpp"
#include "core/schema/lifecycle.hpp"
#include "scene/already_started.hpp"
#include "scene/asset_fields.hpp"
#include "scene/contents.hpp"
#include "script/api/api.hpp"
#include "script/declare/builder.hpp"

namespace orrery::script {
namespace {

using Form = Datum::Form;

constexpr std::size_t max_nodes = 100'000;

/// Builds prefabs on demand, since one may start from another that comes later.
class TreeBuilder {
 public:
  explicit TreeBuilder(Builder& builder) : builder_(builder), loading_(builder.loading) {}

  void add(const Declaration& prefab) {
    const std::string& name = name_of(prefab);
    if (!begun_.insert(name).second) return;
    loading_.excuse(name);
    scene::Contents contents;
    Article article{"prefab", name};
    if (!prefab.body.is(Form::nil) && !prefab.body.is(Form::table))
      fail(title(prefab) + " needs a table of components");
    add_entity(prefab.body, contents.entities, std::nullopt);
    if (const Datum* doc = option(prefab.body, "doc")) article.doc = doc->text;
    for (const Value& component : contents.entities[0].components)
      article.details.push_back({component.type().name, text_of(component)});
    add_prefab(builder_.game, name, Scene{std::make_shared<const scene::Contents>(std::move(contents))});
    add_article(builder_.game, std::move(article));
    loading_.withdraw_excuse(name);
  }

  /// Null if there is none, and if the game has a type of that name.
  const Datum* option(const Datum& table, std::string_view name, Role role = Role::component) const {
    return builder_.program->catalog.in_place_of(name, role) ? nullptr : table.find(name);
  }

  /// `{ "Goblin", Health = { hp = 3 }, children = { … } }`
  void add_entity(const Datum& entity, scene::Tree& tree, std::optional<std::size_t> parent) {
    const std::size_t root = tree.size();
    graft(base_of(entity).get(), tree);
    if (tree.size() > max_nodes) fail("a prefab or a scene in a script has at most 100,000 entities");
    if (parent) tree[root].set(Value::of(Parent{scene::reference_to(*parent)}));
    for (const Datum& entry : entity.entries) {
      if (&entry == option(entity, "children")) {
        add_entities(entry, tree, root);
      } else if (&entry != option(entity, "doc") && &entry != option(entity, "scene")) {
        add_component(entry, tree[root]);
      }
    }
  }

  void add_entities(const Datum& list, scene::Tree& tree, std::optional<std::size_t> parent) {
    const auto is_wrong = [&](const Datum& item) { return !item.is(Form::table) && !item.is(Form::flawed); };
    if (is_wrong(list) || (parent && !list.entries.empty()) || std::ranges::any_of(list.items, is_wrong))
      return loading_.report(list.spot,
                             R"(give entities as a list of tables, as in { { "Goblin" }, { Health = {} } })");
    for (const Datum& item : list.items) add_entity(item, tree, parent);
  }

  void add_component(const Datum& entry, scene::Node& node, Role role = Role::component) {
    const Named* named = builder_.type(entry.key, role, entry.spot);
    if (!named) return;
    const Shape& shape = named->shape;
    const bool is_flag = shape.members.size() == 1 && shape.members[0].kind == Kind::boolean;
    if (entry.is(Form::boolean) && entry.number == 0 && !is_flag) return node.erase(entry.key);
    void* value = node.ensure(*shape.type).data();
    if (!entry.is(Form::table) || !entry.items.empty()) return void(read_into(loading_, entry, shape, value));
    for (const Datum& field : entry.entries) {
      if (loading_.is_excused(shape.label + "." + field.key)) continue;
      loading_.attempt(field.spot, [&] {
        const Shape& member = shape.member(field.key);
        read_into(loading_, field, member, detail::offset_by(value, member.offset));
      });
    }
  }

  Scene load_file(const std::string& name, Spot spot) {
    const Folder& folder = builder_.program->folder;
    const std::filesystem::path path = folder.path_of(name);
    builder_.script.files.push_back(path);
    Scene loaded = Scene::load(builder_.game, path);
    for (const auto& part : loaded.contents().prefab_files) builder_.script.files.push_back(part);
    for (const std::string& warning : loaded.warnings())
      builder_.script.warnings.push_back({folder.shown(spot.source->name), spot.line, warning});
    return loaded;
  }

 private:
  std::string text_of(const Value& component) const {
    std::string json;
    write_json(json, component.type(), component.data(), nullptr,
               [&](std::string& out, const Type& type, const void* value) {
                 if (is_asset_id(type))
                   write_json(out, builder_.program->assets.name_of(*static_cast<const AssetId*>(value)));
                 return is_asset_id(type);
               });
    return json;
  }

  /// Null for an entity that starts from nothing.
  std::shared_ptr<const scene::Tree> base_of(const Datum& entity) {
    std::shared_ptr<const scene::Tree> base;
    const Datum* file = option(entity, "scene");
    const Datum* given = file || entity.items.empty() ? file : entity.items.data();
    if (!given) return base;
    loading_.attempt(given->spot, [&] {
      if (!given->is(Form::text) || entity.items.size() > (file ? 0U : 1U))
        fail("an entity starts from one prefab's name or one `scene` file, and takes components by name");
      base = file ? scene::as_prefab(load_file(file->text, file->spot).contents().entities)
                  : prefab_named(given->text);
    });
    return base;
  }

  std::shared_ptr<const scene::Tree> prefab_named(const std::string& name) {
    if (const scene::Prefabs& built = scene::prefabs_of(builder_.game); built.contains(name))
      return built.find(name)->second.tree;
    std::vector<std::string> names = prefab_names_of(builder_.game);
    bool declared = false;
    for (const Declaration* other : loading_.declarations()) {
      if (other->word != "prefab") continue;
      names.push_back(other->name);
      if (other->name != name) continue;
      if (++depth_ > max_prefab_depth) fail("prefabs start from each other more than 64 deep");
      loading_.attempt(other->spot, [&] { add(*other); });
      --depth_;
      declared = true;
      break;
    }
    const scene::Prefabs& prefabs = scene::prefabs_of(builder_.game);
    if (const auto found = prefabs.find(name); found != prefabs.end()) return found->second.tree;
    if (declared) fail("the prefab " + quote(name) + " holds itself, perhaps through others");
    if (loading_.is_excused(name)) return nullptr;
    fail(no_prefab(builder_.program->catalog, name, names));
  }

  static void graft(const scene::Tree* base, scene::Tree& tree) {
    const std::size_t root = tree.size();
    base ? void(tree.insert(tree.end(), base->begin(), base->end())) : void(tree.emplace_back());
    for (std::size_t at = root; at < tree.size(); ++at) {
      tree[at].id = std::to_string(at + 1);
      tree[at].erase(type_of<PrefabInstance>().name);
      tree[at].erase(type_of<PrefabPart>().name);
      tree[at].each_reference([&](Entity& reference) { reference.index += root; });
    }
  }

  Builder& builder_;
  Loading& loading_;
  std::set<std::string> begun_;
  std::size_t depth_ = 0;
};

std::vector<Entity> system_agents_of(const World& world) {
  std::vector<Entity> entities;
  if (!world.game().knows(type_of<agents::AgentDirectory>())) return entities;
  if (const auto* directory = world.try_resource<agents::AgentDirectory>()) {
    for (const auto& agent : directory->system_agents) entities.push_back(agent.entity);
  }
  return entities;
}

/// The system agents that it brings replace those that the new world was given.
void spawn_saved_start(const Scene& scene, World& world) {
  const std::vector<Entity> given = system_agents_of(world);
  scene.spawn(world);
  const std::vector<Entity> kept = system_agents_of(world);
  for (const Entity entity : given) {
    if (std::ranges::count(kept, entity) == 0 && world.alive(entity)) world.despawn(entity);
  }
}

}  // namespace

void add_prefab_declarations(Builder& builder) {
  TreeBuilder trees{builder};
  builder.each({"prefab"}, [&](const Declaration& declaration) { trees.add(declaration); });
}

std::function<void(World&)> read_scene(Builder& builder, const Declaration& declaration) {
  TreeBuilder trees{builder};
  Article article{"scene", declaration.name.empty() ? to_string(declaration.spot) : declaration.name};
  std::optional<Scene> made;
  if (declaration.body.is(Form::nil)) {
    made = trees.load_file(name_of(declaration), declaration.spot);
    add_prefabs(builder.game, *made);
  } else {
    scene::Contents contents;
    trees.add_entities(declaration.body, contents.entities, std::nullopt);
    for (const Datum& entry : declaration.body.entries) {
      &entry == trees.option(declaration.body, "doc", Role::resource)
          ? void(article.doc = entry.text)
          : trees.add_component(entry, contents.resources, Role::resource);
    }
    made = Scene{std::make_shared<const scene::Contents>(std::move(contents))};
  }
  article.details.push_back({"Entities", std::to_string(made->size())});
  add_article(builder.game, std::move(article));
  if (made->contents().resources.find<detail::AlreadyStarted>()) {
    // Ahead of the hooks and the scenes in Lua, whose place it takes.
    builder.game.on_start([scene = *made](World& world) { spawn_saved_start(scene, world); });
    return [](World&) {};
  }
  return [scene = *made, is_file = declaration.body.is(Form::nil)](World& world) {
    if (is_file || !detail::is_already_started(world)) scene.spawn(world);
  };
}

}  // namespace orrery::script
