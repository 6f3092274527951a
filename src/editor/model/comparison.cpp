#include "editor/model/comparison.hpp"

#include "editor/model/commands.hpp"
#include "editor/model/prefabs.hpp"
#include "editor/model/states.hpp"
#include "editor/model/values.hpp"

namespace orrery::editor {
namespace {

using scene::Node;
using scene::Prefab;
using scene::Prefabs;

/// What a `Difference` calls an entity's link to its prefab.
constexpr std::string_view prefab_link = "prefab";

bool is_definition(const Prefab* prefab) { return prefab && prefab->origin == Prefab::Origin::scene; }

/// Our prefabs, with their definitions of `names` in place of ours. One that is made from a prefab which no
/// longer is what it was is spelled out.
Prefabs with_definitions(const Prefabs& ours, const Prefabs& theirs, const std::set<std::string>& names) {
  Prefabs mixed = ours;
  for (const std::string& name : names) {
    const Prefab* taken = find_prefab(theirs, name);
    is_definition(taken) ? void(mixed.insert_or_assign(name, *taken)) : void(mixed.erase(name));
  }
  for (const auto& named : theirs) {
    if (!is_definition(&named.second)) mixed.insert(named);
  }
  for (auto& [name, prefab] : mixed) {
    const Prefabs& home = names.contains(name) ? theirs : ours;
    const auto lost_its_prefab = [&](const Node& node) {
      const auto* instance = node.find<PrefabInstance>();
      const Prefab* now = instance ? find_prefab(mixed, instance->prefab) : nullptr;
      return instance && (!now || !is_same(*now, home.at(instance->prefab)));
    };
    if (is_definition(&prefab) && std::ranges::any_of(*prefab.tree, lost_its_prefab))
      prefab = as_definition(prefab);
  }
  return mixed;
}

}  // namespace

/// One use of `take`.
class Comparison::Taking {
 public:
  Taking(const Half& from, const Half& into, Draft& draft)
      : from_(from), source_(from.scene.contents()), into_(into), draft_(draft), world_(draft.world) {}

  void take(std::span<const Difference> taken) {
    take_definitions(taken);
    std::vector<Entity> unwanted;
    for (const Difference& difference : taken) {
      if (!difference.prefab.empty()) continue;
      const auto place = from_.places.find(difference.entity);
      if (difference.entity.empty()) {
        take_value(source_.resources, {}, difference);
      } else if (place == from_.places.end()) {
        unwanted.push_back(into_.entities[into_.places.at(difference.entity)]);
      } else if (const Entity entity = counterpart(place->second); !difference.component.empty()) {
        take_value(source_.entities[place->second], entity, difference);
      }
    }
    while (!unfilled_.empty()) {
      const std::size_t place = unfilled_.back();
      unfilled_.pop_back();
      for (const Value& value : source_.entities[place].components)
        put(world_, brought_[place], translated(value));
    }
    // Their descendants go when the hierarchy is put right, unless they were given other parents above.
    for (const Entity entity : unwanted) {
      if (world_.alive(entity)) world_.despawn(entity);
    }
  }

 private:
  void take_definitions(std::span<const Difference> taken) {
    std::set<std::string> names;
    for (const Difference& difference : taken) {
      if (!difference.prefab.empty()) names.insert(difference.prefab);
    }
    if (names.empty()) return;
    scene::Contents mixed = draft_.prefabs.contents();
    mixed.prefabs = with_definitions(mixed.prefabs, source_.prefabs, names);
    draft_.prefabs = scene_of(std::move(mixed));
  }

  /// The draft's entity with the id of the source's. Where there is none, it is made, and filled later.
  Entity counterpart(std::size_t place) {
    const std::string& id = source_.entities[place].id;
    if (const auto found = into_.places.find(id); found != into_.places.end())
      return into_.entities[found->second];
    Entity& entity = brought_[place];
    if (entity) return entity;
    entity = world_.spawn(SceneId{});
    world_.set(entity, SceneId{id, entity.bits()});
    unfilled_.push_back(place);
    return entity;
  }

  Value translated(ValueView source) {
    if (scene::is<PrefabInstance>(*source.type)) {
      const std::string& name = static_cast<const PrefabInstance*>(source.data)->prefab;
      const Prefab& prefab = source_.prefabs.at(name);
      if (!prefab.file.empty()) adopt_prefab_files(draft_, source_);
      return Value::of(PrefabInstance{adopt_prefab(draft_, name, prefab)});
    }
    Value value{*source.type, source.data};
    visit_entities(value.type(), value.data(), [&](Entity& reference) {
      if (reference) reference = counterpart(reference.index);
    });
    return value;
  }

  void take_value(const Node& node, Entity entity, const Difference& difference) {
    const bool is_link = difference.component == prefab_link;
    const std::string& name = is_link ? type_of<PrefabInstance>().name : difference.component;
    const Value* theirs = node.find(name);
    if (theirs && !difference.field.empty()) {
      const Value part = translated(field_at(*theirs, difference.field));
      Value ours{theirs->type(), find_value(world_, entity, theirs->type())};
      assign(part.type(), const_cast<void*>(field_at(ours, difference.field).data), part.data());
      return put(world_, entity, std::move(ours));
    }
    put_unknown(world_, entity, name, unknown_in(node, name));
    if (theirs) return put(world_, entity, translated(*theirs));
    for (const Type* type : world_.game().types()) {
      if (type->name == name) take_away(world_, entity, *type);
    }
  }

  static const std::string* unknown_in(const Node& node, std::string_view name) {
    const auto* unknown = node.find<UnknownComponents>();
    if (!unknown) return nullptr;
    const auto found = std::ranges::find(unknown->components, name, &UnknownComponent::name);
    return found == unknown->components.end() ? nullptr : &found->json;
  }

  const Half& from_;
  const scene::Contents& source_;
  const Half& into_;
  Draft& draft_;
  World& world_;
  std::map<std::size_t, Entity> brought_;  ///< By place in the source.
  std::vector<std::size_t> unfilled_;
};

Comparison::Half::Half(Snapshot snapshot, const Scene& prefabs)
    : world(std::move(snapshot)), scene(Scene::of(world, {prefabs})), entities(all_entities(world)) {
  places.reserve(entities.size());
  for (const Node& node : scene.contents().entities) places.emplace(node.id, places.size());
}

Comparison::Half::Half(const Document& from) : Half(from.world(), from.prefabs()) {
  document = from.id();
  revision = from.revision();
}

Comparison::Comparison(Half left, Half right)
    : left_(std::move(left)), right_(std::move(right)), differences_(compare(left_.scene, right_.scene)) {}

Comparison::Comparison(const Document& left, const Document& right) : Comparison(Half{left}, Half{right}) {}

Comparison Comparison::with_saved(const Document& document) {
  if (document.file().empty())
    throw Error{Code::not_found, "'" + document.title() + "' has no file to compare with; save it first"};
  const Game game = document.world().game();
  const State saved = state_of(game, Scene::load(game, document.file()));
  return {Half{saved.world, saved.prefabs}, Half{document}};
}

Entity Comparison::entity(Side side, const Difference& difference) const {
  const Half& own = half(side);
  const auto found = own.places.find(difference.entity);
  return difference.prefab.empty() && found != own.places.end() ? own.entities[found->second] : Entity{};
}

void Comparison::take(std::span<const Difference> taken, Side from, Document& into) const {
  const Half& other = half(from == Side::left ? Side::right : Side::left);
  if (other.document != into.id())
    throw Error{Code::invalid_argument, "'" + into.title() + "' is not the other side of this comparison"};
  if (other.revision != into.revision() || other.world.game() != half(from).world.game())
    throw Error{Code::wrong_base,
                "'" + into.title() + "' has changed since it was compared; compare it again"};
  into.edit(taken.size() == 1 ? "Take difference" : "Take differences", [&](Draft& draft) {
    Taking{half(from), other, draft}.take(taken);
    if (!draft.prefabs.contents().prefab_files.contains(into.file())) return;
    throw Error{Code::invalid_argument, "that would put '" + into.title() + "' inside itself, as a prefab"};
  });
}

}  // namespace orrery::editor
