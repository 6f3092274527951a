/// The commands on fields, components and resources.

#include <algorithm>
#include <charconv>

#include "core/schema/json_document.hpp"
#include "core/schema/kinds.hpp"
#include "editor/model/commands.hpp"
#include "editor/model/first_value.hpp"
#include "editor/model/start.hpp"
#include "editor/model/values.hpp"
#include "scene/asset_fields.hpp"
#include "scene/contents.hpp"
#include "scene/left_out.hpp"
#include "script/roles.hpp"

namespace orrery::editor {
namespace {

ValueView part_of(ValueView value, std::string_view name) {
  const Type& type = *value.type;
  if (type.kind == Kind::record) {
    const Field& field = type.field(name);
    return {*field.type, detail::offset_by(value.data, field.offset)};
  }
  if (detail::is_fixed_array(type.kind) || detail::is_sequence(type.kind)) {
    const detail::Elements elements{type, value.data};
    const bool has_axes = type.kind == Kind::vector || type.kind == Kind::quaternion;
    std::size_t place = has_axes && name.size() == 1 ? std::string_view{"xyzw"}.find(name) : name.npos;
    const char* end = std::to_address(name.end());
    const bool is_number = std::from_chars(std::to_address(name.begin()), end, place).ptr == end;
    if ((is_number || name.size() == 1) && place < elements.size) return {elements.type, elements.at(place)};
  }
  throw Error{Code::not_found, "this " + describe(type) + " has no part '" + std::string{name} + "'"};
}

const Type& editable_type(const Document& document, const Type& type) {
  const Game game = document.world().game();
  const Type& own = game.declare(type);
  if (is_editable(game, own)) return own;
  throw Error{Code::invalid_argument, type.name + " is worked out by the engine, so it cannot be edited"};
}

/// Only the fields that changed are checked, so a mistake that came with the file stops no other edit.
void require_savable(const WorldView& world, const Type& type, const void* old, const Value& value) {
  Value changes{type};
  for (const Field* field : changed_fields(type, old, value.data())) {
    assign(*field->type, detail::offset_by(changes.data(), field->offset),
           detail::offset_by(value.data(), field->offset));
  }
  const Game game = world.game();
  require_in_range(game, changes);
  if (!type.trivial) to_json(type, changes.data());
  if (type.has_entities) {
    std::unordered_set<Entity> known{Entity{}};
    visit_entities(type, const_cast<void*>(old), [&](Entity reference) { known.insert(reference); });
    visit_entities(type, changes.data(), [&](Entity reference) {
      if (world.alive(reference) || known.contains(reference)) return;
      throw Error{Code::dead_entity, "the scene has no entity " + to_string(reference) + "; choose another"};
    });
  }
  if (scene::is<Transform>(type)) require_finite(changes.as<Transform>());
  if (scene::is<Drawn>(type)) {
    const auto assets = scene::assets_of(game);
    const auto& drawn = changes.as<Drawn>();
    if (drawn.model) std::ignore = assets->model(drawn.model);
    if (drawn.material) std::ignore = assets->material(drawn.material);
  }
}

std::vector<const Type*> types_where(const Game& game, FunctionRef<bool(const Type&)> is_wanted) {
  std::vector<const Type*> types = game.types();
  std::erase_if(types, [&](const Type* type) { return !is_editable(game, *type) || !is_wanted(*type); });
  return types;
}

}  // namespace

ValueView field_at(ValueView value, std::string_view path) {
  while (!path.empty()) {
    const std::size_t dot = std::min(path.find('.'), path.size());
    value = part_of(value, path.substr(0, dot));
    path.remove_prefix(std::min(dot + 1, path.size()));
  }
  return value;
}

void edit_field(Document& document, Entities entities, const Type& component, std::string_view path,
                FunctionRef<void(const Type&, void*)> change) {
  const Type& type = editable_type(document, component);
  document.edit("Set " + type.name + (path.empty() ? "" : ".") + std::string{path}, [&](Draft& draft) {
    for (const Entity entity : entities) {
      const void* old = entity ? draft.world.get(entity, type) : draft.world.resource(type);
      Value value{type, old};
      const ValueView field = field_at(value, path);
      change(*field.type, const_cast<void*>(field.data));
      if (equal_values(type, old, value.data())) continue;
      require_savable(draft.world, type, old, value);
      put(draft.world, entity, std::move(value));
    }
  });
}

void set_field(Document& document, Entities entities, const Type& component, std::string_view path,
               ValueView value) {
  edit_field(document, entities, component, path, [&](const Type& type, void* field) {
    if (type.layout != value.type->layout)
      throw Error{Code::type_conflict,
                  "the field holds " + describe(type) + ", not " + describe(*value.type)};
    assign(type, field, value.data);
  });
}

void set_field_json(Document& document, Entities entities, const Type& component, std::string_view path,
                    std::string_view json) {
  const JsonDocument parsed{std::string{json}};
  const auto read_shorthand = [&](const JsonValue& given, const Type& type, void* value) {
    if (const JsonValue* angles = given.find("degrees");
        angles && type.layout == type_of<glm::quat>().layout) {
      const glm::dvec3 degrees{from_json<glm::vec3>(angles->dump())};
      *static_cast<glm::quat*>(value) = glm::quat{glm::dquat{glm::radians(degrees)}};
      return true;
    }
    if (!is_asset_id(type) || given.is(JsonValue::Form::object)) return false;
    const bool is_null = given.is(JsonValue::Form::null);
    if (!is_null && !given.is(JsonValue::Form::text)) given.refuse_unlike("a path or a shape in quotes");
    const auto assets = document.world().game().service<Assets>();
    *static_cast<AssetId*>(value) = is_null ? AssetId{} : assets->load(given.text(), document.folder());
    return true;
  };
  try {
    edit_field(document, entities, component, path,
               [&](const Type& type, void* field) { read_json(parsed.root(), type, field, read_shorthand); });
  } catch (const JsonError& error) {
    throw Error{error.code(), component.name + (path.empty() ? "" : ".") + std::string{path} +
                                  parsed.root().path_to(error.value()) + " " + error.what()};
  }
}

bool is_editable(const Game& game, const Type& type) {
  if (type.unsaved || scene::is_derived(type) || scene::is<AlreadyStarted>(type)) return false;
  const auto left_out = game.service<scene::LeftOutOfScenes>();
  return !(left_out && left_out->names.contains(type.name)) && script::role_of(game, type) != Role::internal;
}

std::vector<const Type*> addable_components(const Game& game) {
  return types_where(game, [&](const Type& type) {
    return script::role_of(game, type) == Role::component && !scene::is<Parent>(type);
  });
}

std::vector<const Type*> addable_resources(const Game& game) {
  return types_where(game, [&](const Type& type) {
    const Role role = script::role_of(game, type);
    return role == Role::resource || role == Role::parameters || scene::is<Camera>(type) ||
           scene::is<Light>(type);
  });
}

std::vector<const Type*> resources_of(const WorldView& world) {
  return types_where(world.game(), [&](const Type& type) { return world.try_resource(type) != nullptr; });
}

void add_component(Document& document, Entities entities, const Type& component) {
  const Type& type = editable_type(document, component);
  document.edit("Add " + type.name, [&](Draft& draft) {
    for (const Entity entity : entities) {
      if (!find_value(draft.world, entity, type))
        put(draft.world, entity, first_value(document, entity, type));
    }
  });
}

void remove_component(Document& document, Entities entities, const Type& component) {
  const Type& type = editable_type(document, component);
  document.edit("Remove " + type.name, [&](Draft& draft) {
    for (const Entity entity : entities) take_away(draft.world, entity, type);
  });
}

void remove_unknown_component(Document& document, Entities entities, std::string_view name) {
  document.edit("Remove " + std::string{name}, [&](Draft& draft) {
    for (const Entity entity : entities) put_unknown(draft.world, entity, name, nullptr);
  });
}

}  // namespace orrery::editor
