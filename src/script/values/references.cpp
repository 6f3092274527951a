/// Components, resources and their lists, read and written in place.

#include <orrery/host/rooms.hpp>

#include "core/schema/binary.hpp"
#include "core/schema/kinds.hpp"
#include "script/api/context.hpp"
#include "script/values/catalog.hpp"
#include "script/values/replacements.hpp"

namespace orrery::script {
namespace {

using detail::Elements;
using detail::offset_by;

const Place& place_at(const Machine& machine) {
  const Place& place = static_cast<const Reference*>(lua_touserdata(machine.lua, 1))->place;
  if (place.hop_count > 0) require_not_replaced(machine, 1);
  return place;
}

template <class Pointer>
Pointer follow(const Place& place, Pointer value) {
  for (std::size_t at = 0; at < place.hop_count; ++at) {
    const Place::Hop& hop = place.hops[at];
    const Elements items{*hop.list, offset_by(value, hop.offset)};
    if (hop.index >= items.size) fail("this item of " + place.shape->label + " is no longer there");
    value = items.at(hop.index);
  }
  return offset_by(value, place.offset);
}

void* edit_place(Machine& machine, const Place& place) {
  if (!place.writable) [[unlikely]] {
    fail("cannot write " + place.shape->label +
         (place.root == Place::Root::given
              ? ", which is only given to be read; use copy() for one of your own"
              : ", which this system only reads; list it under `write`"));
  }
  Context& context = *machine.context;
  return follow(place, place.root == Place::Root::component ? context.edit(place.entity, *place.named)
                                                            : context.edit_resource(*place.named));
}

Place member_of(Place place, const Shape& member) {
  place.shape = &member;
  place.offset += member.offset;
  return place;
}

Place item_of(Place place, std::size_t index) {
  if (place.shape->kind == Kind::array) {
    place.offset += index * place.shape->element->type->size;
  } else {
    if (place.hop_count == Place::max_hops)
      fail(place.shape->label + " is inside more than 3 lists; use copy()");
    place.hops[place.hop_count++] = {place.shape->type, std::exchange(place.offset, 0),
                                     static_cast<std::uint32_t>(index)};
  }
  place.shape = place.shape->element.get();
  return place;
}

void push_reference(Machine& machine, const Place& place) {
  new (lua_newuserdatauv(machine.lua, sizeof(DatedReference), 0))
      DatedReference{{Tag::reference, place}, replacements_so_far()};
  machine.push(Held::reference_metatable);
  lua_setmetatable(machine.lua, -2);
}

void push_place(Machine& machine, const Place& place, const void* value) {
  const Shape& shape = *place.shape;
  if (shape.kind == Kind::optional) {
    const Elements held{*shape.type, value};
    return held.size == 0 ? lua_pushnil(machine.lua) : push_place(machine, item_of(place, 0), held.data);
  }
  if (shape.kind == Kind::vector && shape.element->kind == Kind::f32) {
    Vector vector{.size = static_cast<std::uint8_t>(shape.type->length)};
    for (std::size_t at = 0; at < vector.size; ++at) vector.axes[at] = static_cast<const float*>(value)[at];
    return push_vector(machine, vector, &place);
  }
  if (shape.kind == Kind::vector || shape.kind == Kind::quaternion) {
    push_value(machine, shape, value);
    return push_vector(machine, *vector_at(machine, -1), &place);
  }
  const bool has_parts = shape.kind == Kind::array || shape.kind == Kind::list || shape.kind == Kind::record;
  has_parts && !shape.is_asset ? push_reference(machine, place) : push_value(machine, shape, value);
}

const Shape& member_at(Machine& machine, const Shape& record) {
  if (lua_type(machine.lua, 2) != LUA_TSTRING) fail(record.label + " has no field " + machine.shown(2));
  const std::string_view name = machine.view(2);
  const Shape* member = record.find(name);
  return member ? *member : record.member(name);
}

lua_Integer position_at(Machine& machine, const Shape& list) {
  return lua_isinteger(machine.lua, 2) ? lua_tointeger(machine.lua, 2)
                                       : machine.integer(2, "a position in the list " + list.label);
}

int read_index(Machine& machine) {
  const Place& place = place_at(machine);
  const void* value = read_place(machine, place);
  if (place.shape->kind == Kind::record) {
    const Shape& member = member_at(machine, *place.shape);
    value = offset_by(value, member.offset);
    member.kind <= Kind::enumeration ? push_value(machine, member, value)
                                     : push_place(machine, member_of(place, member), value);
    return 1;
  }
  const Elements items{*place.shape->type, value};
  const lua_Integer position = position_at(machine, *place.shape);
  if (position < 1 || std::cmp_greater(position, items.size)) return 0;
  push_place(machine, item_of(place, position - 1), items.at(position - 1));
  return 1;
}

/// For an item that a list has gained, where views of an earlier one may be left.
void note_new_item(Machine& machine, const Place& list, std::size_t index) {
  if (list.shape->element->kind > Kind::enumeration && list.hop_count < Place::max_hops)
    note_replacement(machine, item_of(list, index), 3);
}

/// As in a table, one past the end adds an item, and nil at the end takes one away.
void write_item(Machine& machine, const Place& place) {
  const Shape& list = *place.shape;
  const std::size_t size = Elements{*list.type, read_place(machine, place)}.size;
  const lua_Integer position = position_at(machine, list);
  const bool resizes = list.kind == Kind::list;
  if (resizes && machine.absent(3) && std::cmp_equal(position, size) && size > 0)
    return list.type->sequence.resize(*list.type, edit_place(machine, place), size - 1);
  if (position < 1 || std::cmp_greater(position, size + (resizes ? 1 : 0))) {
    fail(list.label + " has " + std::to_string(size) + " items, so there is no position " +
         std::to_string(position));
  }
  if (std::cmp_less_equal(position, size)) return write_place(machine, item_of(place, position - 1), 3);
  if (machine.absent(3)) return;
  if (size == max_list_items) fail(list.label + " can hold at most 1,048,576 items");
  Value item = make_value(machine, 3, *list.element);
  void* items = edit_place(machine, place);
  list.type->sequence.resize(*list.type, items, size + 1);
  void* last = Elements{*list.type, items}.at(size);
  detail::destroy_values(item.type(), last);
  detail::move_value(item.type(), last, item.data());
  note_new_item(machine, place, size);
}

int write_index(Machine& machine) {
  const Place& place = place_at(machine);
  if (place.shape->kind == Kind::record) {
    write_place(machine, member_of(place, member_at(machine, *place.shape)), 3);
  } else {
    write_item(machine, place);
  }
  return 0;
}

int length(Machine& machine) {
  const Place& place = place_at(machine);
  if (place.shape->kind == Kind::record) fail(place.shape->label + " is not a list, and has no length");
  const Elements items{*place.shape->type, read_place(machine, place)};
  lua_pushinteger(machine.lua, static_cast<lua_Integer>(items.size));
  return 1;
}

int equal(Machine& machine) {
  lua_pushboolean(machine.lua,
                  machine.tag_at(1) == Tag::reference && refers_to(machine, 2, place_at(machine)));
  return 1;
}

int to_text(Machine& machine) {
  const Place& place = place_at(machine);
  machine.push(to_json(*place.shape->type, read_place(machine, place)));
  return 1;
}

}  // namespace

const void* read_place(Machine& machine, const Place& place) {
  if (place.root == Place::Root::given) return follow(place, place.given);
  const Context& context = *machine.context;
  return follow(place, place.root == Place::Root::component ? context.get(place.entity, *place.named)
                                                            : context.resource(*place.named));
}

void write_place(Machine& machine, const Place& place, int index) {
  const Shape& shape = *place.shape;
  if (place.root == Place::Root::resource && place.named->own == &type_of<RoomState>() &&
      shape.kind != Kind::boolean)
    fail("a room's kind is fixed; set RoomState.is_locked or RoomState.is_private by itself");
  if (shape.kind <= Kind::enumeration) return read_value(machine, index, shape, edit_place(machine, place));
  Value value =
      shape.kind == Kind::record ? Value{*shape.type} : Value{*shape.type, read_place(machine, place)};
  read_value(machine, index, shape, value.data());
  void* target = edit_place(machine, place);
  detail::destroy_values(*shape.type, target);
  detail::move_value(*shape.type, target, value.data());
  if (shape.kind == Kind::vector || shape.kind == Kind::quaternion) return;  // Those are read as copies.
  const bool is_held = shape.kind == Kind::optional && place.hop_count < Place::max_hops;
  note_replacement(machine, is_held ? item_of(place, 0) : place, index);
}

void push_component(Machine& machine, Entity entity, const Named& named, bool writable) {
  push_reference(machine, {.shape = &named.shape,
                           .named = &named,
                           .entity = entity,
                           .root = Place::Root::component,
                           .writable = writable});
}

void push_resource(Machine& machine, const Named& named) {
  push_reference(machine,
                 {.shape = &named.shape, .named = &named, .root = Place::Root::resource, .writable = true});
}

void push_given(Machine& machine, const Named& named, const void* value) {
  push_reference(machine, {.shape = &named.shape, .given = value});
}

void open_references(Machine& machine) {
  lua_newtable(machine.lua);
  machine.set_functions({{"__index", native<read_index>},
                         {"__newindex", native<write_index>},
                         {"__len", native<length>},
                         {"__eq", native<equal>},
                         {"__tostring", native<to_text>}});
  machine.push("component");
  machine.set_field("__name");
  machine.hold(Held::reference_metatable);
}

}  // namespace orrery::script
