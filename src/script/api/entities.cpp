/// Making entities, and the methods of one.

#include <orrery/agents/self.hpp>
#include <orrery/core/emit.hpp>
#include <orrery/physics/components.hpp>
#include <orrery/scene/hierarchy.hpp>
#include <orrery/scene/prefabs.hpp>
#include <orrery/scene/transforms.hpp>

#include "core/schema/binary.hpp"
#include "scene/contents.hpp"
#include "script/api/api.hpp"
#include "script/machine/sandbox.hpp"
#include "script/program.hpp"

namespace orrery::script {
namespace {

constexpr std::size_t steps_a_spawn = 100;

const scene::Tree& prefab_tree(const Machine& machine, std::string_view name) {
  const Game game = machine.context->view().game();
  const scene::Prefabs& prefabs = scene::prefabs_of(game);
  if (const auto found = prefabs.find(name); found != prefabs.end()) return *found->second.tree;
  fail(no_prefab(machine.program.catalog, name, prefab_names_of(game)));
}

/// The root's, if there is a prefab and it has one, or else the default.
Value first_value(const scene::Tree* prefab, const Named& named) {
  const Value* own = prefab ? prefab->front().find(named.own->name) : nullptr;
  if (!own) return Value{*named.shape.type};
  Value value = *own;
  visit_entities(value.type(), value.data(), [](Entity& part) { part = {}; });
  return value;
}

int spawn(Machine& machine) {
  Context& context = world_call(machine);
  Order order = order_at(machine, 2);
  if (context.self()) {
    push_entity(machine, spawn_later(context.agent(), std::move(order), false));
  } else {
    World& world = context.world("spawn");
    push_entity(machine, order.prefab.empty()
                             ? world.spawn_values(order.components)
                             : spawn_prefab(world, order.prefab, std::span{std::as_const(order.components)}));
  }
  return 1;
}

int despawn_given(Machine& machine) {
  world_call(machine).despawn(require_entity(machine, 2, "what to despawn"));
  return 0;
}

Entity receiver(Machine& machine) {
  if (!lua_islightuserdata(machine.lua, 1) && machine.tag_at(1) != Tag::self)
    fail("call an entity's methods with a colon, as in entity:alive()");
  machine.charge(20);
  return require_entity(machine, 1, "");
}

int alive(Machine& machine) {
  const Entity entity = receiver(machine);
  lua_pushboolean(machine.lua, machine.context->alive(entity));
  return 1;
}

int despawn(Machine& machine) {
  const Entity entity = receiver(machine);
  machine.context->despawn(entity);
  return 0;
}

int world_position(Machine& machine) {
  const Entity entity = receiver(machine);
  push_vector(machine, world_matrix(machine.context->view(), entity)[3]);
  return 1;
}

int change_parent(Machine& machine) {
  const Entity entity = receiver(machine);
  World& world = machine.context->world("change a parent");
  machine.charge(200);
  machine.absent(2) ? detach(world, entity)
                    : set_parent(world, entity, require_entity(machine, 2, "a parent"));
  return 0;
}

int impulse(Machine& machine) {
  Impulse blow{receiver(machine), require_vec3(machine, 2, "an impulse")};
  if (!machine.absent(3)) blow.point = require_vec3(machine, 3, "the point of an impulse");
  if (!machine.program.catalog.has_physics())
    fail("an impulse needs physics; switch that on with `physics {}`");
  machine.charge(200);
  const Context& context = *machine.context;
  context.self() ? context.agent().emit(blow) : emit(context.world("give an impulse"), blow);
  return 0;
}

}  // namespace

std::string no_prefab(const Catalog& catalog, std::string_view name,
                      const std::vector<std::string>& prefabs) {
  if (const Named* named = catalog.find(name); named && named->role == Role::component)
    return quote(name) + " is a component, not a prefab; write { " + std::string{name} + " = {} }";
  return "there is no prefab " + quote(name) + "; " + suggest(name, {prefabs.begin(), prefabs.end()});
}

Order order_at(Machine& machine, int index) {
  lua_State* lua = machine.lua;
  Order order;
  const scene::Tree* prefab = nullptr;
  machine.charge(steps_a_spawn);
  if (lua_type(lua, index) == LUA_TSTRING) {
    order.prefab = machine.view(index++);
    prefab = &prefab_tree(machine, order.prefab);
    for (const scene::Node& node : *prefab) {
      for (const Value& component : node.components) machine.charge(20 + component.type().size);
    }
  }
  if (machine.absent(index)) return order;
  if (!lua_istable(lua, index))
    machine.refuse(index, "what to spawn", "a prefab's name or a table of components");
  const int contents = push_contents(machine, index);
  for (int at = 1, keys = push_sorted_keys(machine, contents); at <= keys; ++at) {
    if (lua_rawgeti(lua, contents + 1, at) != LUA_TSTRING)
      fail("give components by name, as in { Health = { hp = 3 } }");
    const Named& named = machine.context->type(machine.view(-1), Role::component);
    machine.charge(20 + named.own->size);
    lua_rawget(lua, contents);
    Value& value = order.components.emplace_back(first_value(prefab, named));
    read_value(machine, -1, named.shape, value.data());
    lua_pop(lua, 1);
  }
  return order;
}

Entity spawn_later(Self& self, Order order, bool as_child) {
  Self::Maker make;
  if (!order.prefab.empty()) {
    make = [prefab = std::move(order.prefab)](World& world, std::span<const Value> overrides) -> Entity {
      return spawn_prefab(world, prefab, overrides);
    };
  }
  return as_child ? self.start_child(std::move(order.components), std::move(make))
                  : self.spawn(std::move(order.components), std::move(make));
}

std::span<const Native> entity_making_methods() {
  static constexpr Native methods[] = {{"spawn", native<spawn>}, {"despawn", native<despawn_given>}};
  return methods;
}

std::span<const Native> entity_methods() {
  static constexpr Native methods[] = {{"alive", native<alive>},
                                       {"despawn", native<despawn>},
                                       {"world_position", native<world_position>},
                                       {"set_parent", native<change_parent>},
                                       {"impulse", native<impulse>}};
  return methods;
}

}  // namespace orrery::script
