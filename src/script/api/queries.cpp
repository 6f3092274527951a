/// Finding entities, random streams, and the switches of systems.

#include <algorithm>

#include <orrery/host/players.hpp>
#include <orrery/scene/hierarchy.hpp>

#include "script/api/api.hpp"
#include "script/machine/sandbox.hpp"
#include "script/values/catalog.hpp"

namespace orrery::script {
namespace {

constexpr std::size_t max_terms = 16;
constexpr std::size_t max_cached_queries = 4096;

struct Selection {
  Query query;
  std::vector<const Named*> components;  ///< Those that it has, in the order given.
};

/// The arguments from `first` on are "Health" or "not Dead".
Selection selection_at(Machine& machine, int first) {
  const Context& context = world_call(machine);
  const int last = lua_gettop(machine.lua);
  if (last < first || last - first >= static_cast<int>(max_terms))
    fail("a query names from 1 to 16 components");
  std::vector<const Named*> components;
  std::string key;
  QueryTerms terms;
  for (int at = first; at <= last; ++at) {
    const std::string_view term = machine.text(at, "a component's name");
    const bool negated = term.starts_with(negation);
    const Named& named = context.type(term.substr(negated ? negation.size() : 0), Role::component);
    (negated ? terms.without : terms.with).push_back(named.own->name);
    if (!negated) components.push_back(&named);
    key.append(term).append(",");
  }
  machine.charge(100);
  auto found = machine.queries.find(key);
  if (found == machine.queries.end()) {
    if (machine.queries.size() == max_cached_queries) machine.queries.clear();
    found = machine.queries.emplace(key, context.view().game().query(terms)).first;
  }
  return {found->second, std::move(components)};
}

std::vector<Entity> entities_of(Machine& machine, const Query& query) {
  std::vector<Entity> entities = machine.context->view().entities(query);
  machine.charge(2 * entities.size());
  return entities;
}

/// The entities follow it in memory.
struct Walk {
  std::size_t next;
  std::size_t size;
  std::size_t component_count;
  std::array<const Named*, max_terms> components;

  Entity* entities() { return reinterpret_cast<Entity*>(this + 1); }
};

int walk_step(Machine& machine) {
  Walk& walk = *static_cast<Walk*>(lua_touserdata(machine.lua, lua_upvalueindex(1)));
  if (walk.next == walk.size) return 0;
  const Entity entity = walk.entities()[walk.next++];
  push_entity(machine, entity);
  for (std::size_t at = 0; at < walk.component_count; ++at)
    push_component(machine, entity, *walk.components[at], true);
  return static_cast<int>(walk.component_count) + 1;
}

/// The fourth result is closed by Lua when the loop ends, however it does.
int each(Machine& machine) {
  const Selection selection = selection_at(machine, 2);
  const std::vector<Entity> entities = entities_of(machine, selection.query);
  auto* walk = new (lua_newuserdatauv(machine.lua, sizeof(Walk) + entities.size() * sizeof(Entity), 0))
      Walk{0, entities.size(), selection.components.size(), {}};
  std::ranges::copy(selection.components, walk->components.begin());
  std::ranges::copy(entities, walk->entities());
  lua_pushcclosure(machine.lua, native<walk_step>, 1);
  lua_pushnil(machine.lua);
  lua_pushnil(machine.lua);
  machine.push(Held::loop_end);
  machine.context->begin_loop();
  return 4;
}

int all(Machine& machine) {
  const std::vector<Entity> entities = entities_of(machine, selection_at(machine, 2).query);
  lua_createtable(machine.lua, static_cast<int>(entities.size()), 0);
  for (lua_Integer count = 0; const Entity entity : entities) {
    if (!machine.context->alive(entity)) continue;
    push_entity(machine, entity);
    lua_rawseti(machine.lua, -2, ++count);
  }
  return 1;
}

int first(Machine& machine) {
  const std::vector<Entity> entities = entities_of(machine, selection_at(machine, 2).query);
  const auto found =
      std::ranges::find_if(entities, [&](Entity entity) { return machine.context->alive(entity); });
  push_entity(machine, found == entities.end() ? Entity{} : *found);
  return 1;
}

int count(Machine& machine) {
  const Query query = selection_at(machine, 2).query;
  return give_number(machine, machine.context->view().count(query));
}

int nearest(Machine& machine) {
  const Query query = selection_at(machine, 3).query;
  const Context& context = *machine.context;
  const Named& transform = context.type("Transform", Role::component);
  if (transform.own->layout != type_of<Transform>().layout)
    fail("nearest needs the engine's Transform, and this game has its own");
  const auto position_of = [&](Entity entity) -> std::optional<glm::vec3> {
    const auto* placed = static_cast<const Transform*>(context.find(entity, transform));
    return placed ? std::optional{placed->position} : std::nullopt;
  };
  const bool from_entity = lua_islightuserdata(machine.lua, 2) || machine.tag_at(2) == Tag::self;
  const Entity asker = from_entity ? require_entity(machine, 2, "") : Entity{};
  const auto origin = from_entity ? position_of(asker) : require_vec3(machine, 2, "the place to search from");
  if (!origin) fail("the entity " + to_string(asker) + " has no Transform to search from");
  Entity best;
  double least = 0;
  for (const Entity entity : entities_of(machine, query)) {
    const auto position = entity == asker || !context.alive(entity) ? std::nullopt : position_of(entity);
    const double distance = position ? glm::distance(glm::dvec3{*position}, glm::dvec3{*origin}) : 0;
    if (!position || (best && distance >= least)) continue;
    best = entity;
    least = distance;
  }
  if (!best) return 0;
  push_entity(machine, best);
  lua_pushnumber(machine.lua, least);
  return 2;
}

int named(Machine& machine) {
  const WorldView& world = world_call(machine).view();
  machine.charge(world.size());
  push_entity(machine, find_named(world, machine.text(2, "a name")));
  return 1;
}

int player(Machine& machine) {
  const WorldView& world = world_call(machine).view();
  machine.charge(200);
  push_entity(machine, find_player(world, machine.text(2, "a player's id")));
  return 1;
}

int stream_step(Machine& machine) {
  return push_random(machine, *static_cast<Random*>(lua_touserdata(machine.lua, lua_upvalueindex(1))));
}

int stream(Machine& machine) {
  Random source = world_call(machine).view().random(machine.text(2, "a stream's name"));
  if (lua_isinteger(machine.lua, 3)) {
    source = source.keyed(lua_tointeger(machine.lua, 3));
  } else if (!machine.absent(3)) {
    source = source.keyed(require_entity(machine, 3, "a stream's key, if not a whole number,").bits());
  }
  new (lua_newuserdatauv(machine.lua, sizeof source, 0)) Random{source};
  lua_pushcclosure(machine.lua, native<stream_step>, 1);
  return 1;
}

int enable(Machine& machine) {
  World& world = world_call(machine).world("switch a system");
  if (!lua_isboolean(machine.lua, 3)) machine.refuse(3, "a system's switch", "true or false");
  world.enable(machine.text(2, "a system's name"), lua_toboolean(machine.lua, 3) != 0);
  return 0;
}

}  // namespace

std::span<const Native> query_methods() {
  static constexpr Native methods[] = {
      {"each", native<each>},     {"all", native<all>},         {"first", native<first>},
      {"count", native<count>},   {"nearest", native<nearest>}, {"named", native<named>},
      {"player", native<player>}, {"stream", native<stream>},   {"enable", native<enable>}};
  return methods;
}

}  // namespace orrery::script
