/// `world`, `self`, `tick` and entities: what a name after the dot means.

#include <algorithm>

#include <orrery/agents/self.hpp>

#include "script/api/api.hpp"
#include "script/machine/sandbox.hpp"
#include "script/program.hpp"
#include "script/values/joining.hpp"
#include "script/values/replacements.hpp"

namespace orrery::script {
namespace {

bool push_method(Machine& machine, std::span<const Native> methods, std::string_view name) {
  for (const Native& method : methods) {
    if (name[0] != method.name[0] || name != method.name) continue;
    lua_pushcfunction(machine.lua, method.function);
    return true;
  }
  return false;
}

std::string_view name_at(Machine& machine) {
  const std::string_view name = machine.text(2, "the name of a component, a resource or a method");
  if (name.empty()) fail("the name of a component, a resource or a method cannot be empty");
  return name;
}

bool is_games_own(const Machine& machine, std::string_view name, Role role) {
  return machine.program.catalog.in_place_of(name, role) != nullptr;
}

/// The type of that name, or an error that also offers the object's other names.
const Named& type_of_member(Machine& machine, Role role, const char* owner, std::span<const Native> methods,
                            std::initializer_list<std::string_view> properties) {
  const std::string_view name = machine.view(2);
  const bool looks_like_type = name[0] >= 'A' && name[0] <= 'Z';
  if (looks_like_type || machine.context->find_type(name)) return machine.context->type(name, role);
  std::vector<std::string_view> names = machine.program.catalog.names(role);
  names.insert(names.end(), properties);
  for (const Native& method : methods) names.emplace_back(method.name);
  fail(owner + (" has no " + quote(name)) + "; " + suggest(name, names));
}

int give_component(Machine& machine, Entity entity, const Named& named) {
  if (!machine.context->find(entity, named)) return 0;
  push_component(machine, entity, named, true);
  return 1;
}

int give_resource(Machine& machine, const Named& named) {
  if (!machine.context->find_resource(named)) return 0;
  push_resource(machine, named);
  return 1;
}

int put_component(Machine& machine, Entity entity, const Named& named) {
  machine.charge(100);
  const bool is_flag = named.shape.members.size() == 1 && named.shape.members[0].kind == Kind::boolean;
  if (machine.absent(3) || (!lua_toboolean(machine.lua, 3) && !is_flag)) {
    machine.context->remove(entity, named);
  } else {
    machine.context->set(entity, named, make_value(machine, 3, named.shape));
    note_replacement(machine, {.shape = &named.shape, .entity = entity}, 3);
  }
  return 0;
}

int read_entity(Machine& machine) {
  const std::string_view name = name_at(machine);
  if (!is_games_own(machine, name, Role::component) && push_method(machine, entity_methods(), name)) return 1;
  return give_component(machine, entity_at(machine, 1),
                        type_of_member(machine, Role::component, "an entity", entity_methods(), {}));
}

int write_entity(Machine& machine) {
  return put_component(machine, entity_at(machine, 1),
                       machine.context->type(name_at(machine), Role::component));
}

int read_self(Machine& machine) {
  const Context& context = *machine.context;
  const Entity entity = context.agent().entity();
  const std::string_view name = name_at(machine);
  if (is_games_own(machine, name, Role::component))
    return give_component(machine, entity, context.type(name, Role::component));
  if (name == "state") return give_component(machine, entity, context.state());
  if (name == "entity") {
    push_entity(machine, entity);
  } else if (name == "world") {
    machine.push(Held::world);
  } else if (name == "tick") {
    context.push_tick();
  } else if (!push_method(machine, self_methods(), name) && !push_method(machine, entity_methods(), name)) {
    return give_component(machine, entity,
                          type_of_member(machine, Role::component, "an agent", self_methods(),
                                         {"state", "entity", "world", "tick"}));
  }
  return 1;
}

int write_self(Machine& machine) {
  const Context& context = *machine.context;
  const std::string_view name = name_at(machine);
  const bool is_state = name == "state" && !is_games_own(machine, name, Role::component);
  return put_component(machine, context.agent().entity(),
                       is_state ? context.state() : context.type(name, Role::component));
}

int read_world(Machine& machine) {
  const Context& context = *machine.context;
  const Tick& tick = context.tick();
  const std::string_view name = name_at(machine);
  if (is_games_own(machine, name, Role::resource))
    return give_resource(machine, context.type(name, Role::resource));
  if (name == "tick") return give_number(machine, tick.number);
  if (name == "seed") return give_number(machine, tick.seed);
  if (name == "size") return give_number(machine, context.view().size());
  if (name == "dt") {
    lua_pushnumber(machine.lua, tick.dt);
  } else if (name == "time") {
    lua_pushnumber(machine.lua, static_cast<double>(tick.number) / context.view().tick_rate());
  } else if (name == "name") {
    machine.push(context.live_world().name());
  } else if (name == "parameters") {
    if (!machine.program.catalog.parameters)
      fail("the game has no parameters; declare them with `parameters { … }`");
    push_resource(machine, *machine.program.catalog.parameters);
  } else if (!push_method(machine, world_methods(), name)) {
    return give_resource(machine,
                         type_of_member(machine, Role::resource, "the world", world_methods(),
                                        {"tick", "seed", "size", "dt", "time", "name", "parameters"}));
  }
  return 1;
}

int write_world(Machine& machine) {
  const Named& named = machine.context->type(name_at(machine), Role::resource);
  if (machine.absent(3))
    fail("a resource cannot be removed; give " + named.own->name + " a table of its fields");
  write_place(machine,
              {.shape = &named.shape, .named = &named, .root = Place::Root::resource, .writable = true}, 3);
  return 0;
}

int refuse_tick_field(Machine& machine) {
  fail("a tick has no " + machine.shown(2) + "; " + suggest(text_of(machine, 2), {"number", "dt", "seed"}));
}

int end_loop(Machine& machine) {
  machine.context->end_own_loop();
  return 0;
}

void set_metamethods(Machine& machine, std::string_view name, std::initializer_list<Native> functions) {
  lua_newtable(machine.lua);
  machine.set_functions(functions);
  machine.push(name);
  machine.set_field("__name");
  lua_setmetatable(machine.lua, -2);
}

void hold_object(Machine& machine, Held held, Tag tag, std::string_view name,
                 std::initializer_list<Native> functions) {
  new (lua_newuserdatauv(machine.lua, sizeof tag, 0)) Tag{tag};
  set_metamethods(machine, name, functions);
  machine.hold(held);
}

}  // namespace

const std::vector<Native>& world_methods() {
  static const std::vector<Native> methods = [] {
    std::vector<Native> all;
    for (const auto part : {entity_making_methods(), query_methods(), message_methods(), space_methods()})
      all.insert(all.end(), part.begin(), part.end());
    return all;
  }();
  return methods;
}

Context& world_call(Machine& machine) {
  if (machine.tag_at(1) != Tag::world) fail("call the world's methods with a colon, as in world:spawn(…)");
  machine.charge(20);
  return *machine.context;
}

int give_number(Machine& machine, std::uint64_t number) {
  lua_pushinteger(machine.lua, static_cast<lua_Integer>(number));
  return 1;
}

int push_options(Machine& machine, int index, std::string_view owner,
                 const std::vector<std::string_view>& names) {
  if (machine.absent(index)) {
    lua_newtable(machine.lua);
    return lua_gettop(machine.lua);
  }
  if (!lua_istable(machine.lua, index))
    machine.refuse(index, "the options of " + std::string{owner}, "a table");
  const int contents = push_contents(machine, index);
  for (int at = 1, keys = push_sorted_keys(machine, contents); at <= keys; ++at) {
    lua_rawgeti(machine.lua, contents + 1, at);
    const std::string key = text_of(machine, -1);
    if (std::ranges::count(names, key) == 0)
      fail(std::string{owner} + " has no option " + quote(key) + "; " + suggest(key, names));
    lua_pop(machine.lua, 1);
  }
  lua_settop(machine.lua, contents);
  return contents;
}

void open_objects(Machine& machine) {
  lua_State* lua = machine.lua;
  hold_object(machine, Held::world, Tag::world, "world",
              {{"__index", native<read_world>}, {"__newindex", native<write_world>}});
  hold_object(machine, Held::self, Tag::self, "agent",
              {{"__index", native<read_self>}, {"__newindex", native<write_self>}});
  hold_object(machine, Held::loop_end, Tag::loop, "loop", {{"__close", native<end_loop>}});
  lua_pushlightuserdata(lua, nullptr);
  set_metamethods(machine, "entity",
                  {{"__index", native<read_entity>},
                   {"__newindex", native<write_entity>},
                   {"__concat", native<join_as_text>}});
  lua_newtable(lua);
  freeze_table(machine);
  push_contents(machine, -1);
  set_metamethods(machine, "tick", {{"__index", native<refuse_tick_field>}});
  lua_pop(lua, 1);
  machine.hold(Held::tick);
  lua_pop(lua, 1);
}

}  // namespace orrery::script
