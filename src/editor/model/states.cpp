#include "editor/model/states.hpp"

#include <algorithm>
#include <unordered_map>

#include <orrery/core/notes.hpp>

#include "editor/model/prefabs.hpp"
#include "editor/model/start.hpp"

namespace orrery::editor {
namespace {

/// C++ types register on first use, which the new game may not have come to.
void introduce_native_types(const Game& old, const Game& game) {
  const std::vector<const Type*> known = game.types();
  for (const Type* type : old.types()) {
    if (!type->cpp_name.empty() && std::ranges::count(known, type->name, &Type::name) == 0)
      game.declare(*type);
  }
}

bool holds_unknown(const State& state) {
  const Query holders = state.world.game().query<With<UnknownComponents>>();
  if (state.world.count(holders) > 0 || state.world.try_resource<UnknownComponents>()) return true;
  return std::ranges::any_of(state.prefabs.contents().prefabs, [](const auto& named) {
    return std::ranges::any_of(*named.second.tree, [](const scene::Node& node) {
      return node.find<UnknownComponents>() != nullptr;
    });
  });
}

/// Whether the state's file would load to the same values in both games.
bool means_the_same(const State& old, const Game& game) {
  const Game old_game = old.world.game();
  const std::vector<const Type*> was = old_game.types();
  const std::vector<const Type*> is = game.types();
  const auto stays = [&](const Type* type) { return std::ranges::count(is, type) > 0; };
  if (!std::ranges::all_of(was, stays) || (is.size() > was.size() && holds_unknown(old))) return false;
  return std::ranges::all_of(scene::prefabs_of(old_game), [&](const auto& named) {
    const scene::Prefab* now = find_prefab(scene::prefabs_of(game), named.first);
    return now && is_same(named.second, *now);
  });
}

/// It shares the old world's blocks. Nothing if a value is outside a new range, which a file may hold.
std::optional<Snapshot> share_with(const Snapshot& old, const Game& game) try {
  World world = Migration{game}.convert(old).fork();
  const Game old_game = old.game();
  for (const Type* type : game.types()) {
    if (world.try_resource(*type) && !(old_game.knows(*type) && old.try_resource(*type)))
      world.remove_resource(*type);
  }
  return world.light_snapshot();
} catch (const Error&) {
  return std::nullopt;
}

bool renames_a_field(const Game& game, const Type& old, const Type& type) {
  if (&old == &type) return false;
  if (old.element && type.element) return renames_a_field(game, *old.element, *type.element);
  const TypeNotes* notes = notes_of(game, type);
  return std::ranges::any_of(type.fields, [&](const Field& field) {
    const auto same = std::ranges::find(old.fields, field.name, &Field::name);
    if (same != old.fields.end()) return renames_a_field(game, *same->type, *field.type);
    const FieldNotes* noted = notes ? notes->field(field.name) : nullptr;
    return noted && std::ranges::count(old.fields, noted->was, &Field::name) > 0;
  });
}

/// Changes in an old game's scene what the new game could not read from its text.
class Translation {
 public:
  Translation(const Game& game, DataLoss loss) : game_(game), loss_(loss), migration_(game, loss) {}

  void translate(scene::Contents& contents) {
    translate(contents.resources);
    for (scene::Node& node : contents.entities) translate(node);
    for (auto& [name, prefab] : contents.prefabs) {
      if (prefab.origin == scene::Prefab::Origin::game && !scene::prefabs_of(game_).contains(name)) {
        prefab = as_definition(prefab);
        changed_ = true;
      }
      scene::Tree tree = *prefab.tree;
      for (scene::Node& node : tree) translate(node);
      prefab.tree = std::make_shared<const scene::Tree>(std::move(tree));
    }
  }

  bool changed() const { return changed_; }

 private:
  void translate(scene::Node& node) {
    for (Value& value : std::exchange(node.components, {})) {
      const Type& old = value.type();
      const Type* type = migration_.successor(old);
      const bool converts = type && (type->name != old.name || renames_a_field(game_, old, *type) ||
                                     (loss_ == DataLoss::allow && type->shape != old.shape));
      changed_ |= converts;
      node.set(converts ? migration_.convert(value, *type) : std::move(value));
    }
  }

  Game game_;
  DataLoss loss_;
  Migration migration_;
  bool changed_ = false;
};

}  // namespace

State blank_state(const Game& game) {
  // Reading a scene makes the types of scenes known, and gives the game `Assets`.
  return {blank_world(game), Scene::parse(game, "{}")};
}

State state_of(const Game& game, const Scene& scene) {
  World world = blank_world(game).fork();
  scene.spawn(world);
  scene::Contents kept;
  kept.prefabs = scene.contents().prefabs;
  kept.prefab_files = scene.contents().prefab_files;
  kept.assets = scene.contents().assets;
  return {world.light_snapshot(), scene_of(std::move(kept))};
}

std::vector<Entity> same_selection(const State& old, const Snapshot& fresh) {
  if (old.selection.empty()) return {};
  const Scene scene = Scene::of(old.world, {old.prefabs});
  const std::vector<Entity> order = all_entities(old.world);
  std::unordered_map<std::string_view, std::size_t> places;
  for (const Entity entity : old.selection)
    places.emplace(scene.contents().entities[std::ranges::lower_bound(order, entity) - order.begin()].id,
                   places.size());
  std::vector<Entity> selection(places.size());
  fresh.each([&](Entity entity, const SceneId& id) {
    if (const auto found = places.find(id.text); found != places.end()) selection[found->second] = entity;
  });
  std::erase(selection, Entity{});
  return selection;
}

State read_again(const State& old, const Scene& scene, const Game& game) {
  State state = state_of(game, Scene::parse(game, scene.to_json("/"), "/"));
  state.selection = same_selection(old, state.world);
  state.serial = old.serial;
  return state;
}

MovedState move_state(const State& old, const Game& game, DataLoss loss) {
  if (old.world.game() == game) return {old};
  introduce_native_types(old.world.game(), game);
  if (means_the_same(old, game)) {
    if (auto world = share_with(old.world, game))
      return {{std::move(*world), old.prefabs, old.selection, old.serial}};
  }
  scene::Contents contents = Scene::of(old.world, {old.prefabs}).contents();
  Translation translation{game, loss};
  translation.translate(contents);
  return {read_again(old, scene_of(std::move(contents)), game), translation.changed()};
}

}  // namespace orrery::editor
