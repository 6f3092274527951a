#include <cmath>

#include <nlohmann/json.hpp>

#include <orrery/scene/prefabs.hpp>

#include "cli/schema/catalogue.hpp"
#include "cli/schema/formats.hpp"
#include "core/schema/kinds.hpp"
#include "scene/asset_fields.hpp"
#include "scene/contents.hpp"

namespace orrery::cli {
namespace {

using Json = nlohmann::ordered_json;

Json of_type(const char* name) { return {{"type", name}}; }
Json any_of(std::initializer_list<Json> choices) { return {{"anyOf", std::vector<Json>(choices)}}; }
Json or_null(const Json& schema) { return any_of({schema, of_type("null")}); }
Json defined(const std::string& name) { return {{"$ref", "#/definitions/" + name}}; }
Json list_of(const Json& item) { return {{"type", "array"}, {"items", item}}; }
Json map_of(const Json& item) { return {{"type", "object"}, {"additionalProperties", item}}; }

Json list_of(const Json& item, std::uint32_t length) {
  Json list = list_of(item);
  list["minItems"] = list["maxItems"] = length;
  return list;
}

Json object_of(const Json& properties) {
  return {{"type", "object"}, {"properties", properties}, {"additionalProperties", false}};
}

/// Whatever stands beside a `$ref` is ignored, so that is wrapped.
Json described(Json schema, const std::string& doc) {
  if (schema.contains("$ref")) schema = {{"allOf", Json::array({schema})}};
  if (!doc.empty()) schema["description"] = doc;
  return schema;
}

Json number_schema(const Type& type, const FieldNotes& range) {
  return detail::with_number(type.kind, [&]<class Number>(Number) {
    using Limits = std::numeric_limits<Number>;
    Json schema = of_type(Limits::is_integer ? "integer" : "number");
    if (!Limits::is_integer && !range.min && !range.max)
      return any_of({schema, {{"enum", {"nan", "inf", "-inf"}}}});
    if (Limits::is_integer) {
      schema["minimum"] = Limits::lowest();
      schema["maximum"] = Limits::max();
    }
    if (range.min && *range.min > static_cast<double>(Limits::lowest())) schema["minimum"] = *range.min;
    if (range.max && *range.max < static_cast<double>(Limits::max())) schema["maximum"] = *range.max;
    return schema;
  });
}

Json enumeration_schema(const Type& type) {
  Json names = Json::array();
  for (const Enumerator& enumerator : type.enumerators) names.push_back(enumerator.name);
  return names.empty() ? of_type("integer") : Json{{"enum", names}};
}

class Writer {
 public:
  explicit Writer(const Game& game) : catalogue_(game) {}

  Json file(const std::string& title) const {
    Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "A scene of " + title}};
    schema.update(object_of({{"$schema", of_type("string")},
                             {"version", {{"const", 1}}},
                             {"entities", list_of(defined("scene-entity"))},
                             {"prefabs", map_of(defined("scene-prefab"))},
                             {"resources", by_name({Role::resource, Role::parameters, Role::component})},
                             {"tick", described(of_type("integer"), "Of a dump.")},
                             {"hash", described(of_type("string"), "Of a dump.")}}));
    schema["definitions"] = structure();
    for (const TypeEntry& entry : catalogue_.entries()) {
      const bool is_used = !entry.role || entry.role == Role::component || entry.role == Role::resource ||
                           entry.role == Role::parameters || is_part(*entry.type);
      if (is_used) schema["definitions"][names_[*entry.type]] = definition(entry);
    }
    return schema;
  }

 private:
  bool is_part(const Type& type) const {
    for (const TypeEntry& entry : catalogue_.entries()) {
      for (const FieldEntry& field : entry.fields) {
        for (const Type* held = &field.type; held; held = held->element) {
          if (held == &type) return true;
        }
      }
    }
    return false;
  }

  /// Their names have a hyphen, which no identifier has.
  Json structure() const {
    const Json name = described(or_null(of_type("string")), "For people.");
    const Json parent = described(defined("scene-id"), "The id of its parent.");
    Json prefab = described(of_type("string"), "The name of a prefab, or the path of another scene file.");
    if (const auto known = prefab_names_of(catalogue_.game()); !known.empty()) prefab["examples"] = known;
    const Json part =
        object_of({{"name", name}, {"parent", parent}, {"components", defined("scene-components")}});
    const Json root{{"name", name},
                    {"prefab", prefab},
                    {"components", defined("scene-components")},
                    {"overrides", described(map_of(or_null(part)),
                                            "Changes the prefab's parts, by id. Null removes one.")},
                    {"children", list_of(defined("scene-entity"))}};
    Json entity{{"id", described(defined("scene-id"), "What references call it.")}, {"parent", parent}};
    entity.update(root);
    return {{"scene-id", any_of({of_type("string"), of_type("number"), of_type("null")})},
            {"scene-entity", object_of(entity)},
            {"scene-prefab", object_of(root)},
            {"scene-components", by_name({Role::component})}};
  }

  Json by_name(std::initializer_list<Role> roles) const {
    Json properties = Json::object();
    for (const Role role : roles) {
      for (const TypeEntry* entry : catalogue_.with_role(role)) {
        if (scene::is_derived(*entry->type)) continue;
        properties[entry->type->name] = described(or_null(defined(names_[*entry->type])), entry->doc);
      }
    }
    return object_of(properties);
  }

  Json definition(const TypeEntry& entry) const {
    if (entry.type->kind == Kind::enumeration) return enumeration_schema(*entry.type);
    Json properties = Json::object();
    for (const FieldEntry& field : entry.fields) {
      Json& property = properties[field.notes.name] =
          described(value(field.type, field.notes), field.notes.doc);
      if (!field.default_json.empty()) property["default"] = Json::parse(field.default_json);
    }
    return described(object_of(properties), entry.doc);
  }

  Json value(const Type& type, const FieldNotes& range) const {
    if (is_asset_id(type)) return or_null(of_type("string"));
    if (type.kind == Kind::boolean) return of_type("boolean");
    if (type.kind == Kind::text) return of_type("string");
    if (type.kind == Kind::entity) return defined("scene-id");
    if (type.kind == Kind::opaque) return Json::object();
    if (type.kind == Kind::record || type.kind == Kind::enumeration) return defined(names_[type]);
    if (!type.element) return number_schema(type, range);
    const Json element = value(*type.element, range);
    if (type.kind == Kind::list) return list_of(element);
    if (type.kind == Kind::optional) {
      const bool may_be_wrapped = type.element->kind == Kind::optional || type.element->kind == Kind::entity;
      return may_be_wrapped ? any_of({element, list_of(element, 1)}) : or_null(element);
    }
    if (type.kind != Kind::quaternion || type.element->kind != Kind::f32)
      return list_of(element, type.length);
    Json angles = object_of({{"degrees", list_of(of_type("number"), 3)}});
    angles["required"] = Json::array({"degrees"});
    return any_of({list_of(element, type.length), angles});
  }

  Catalogue catalogue_;
  Identifiers names_{catalogue_, {}, Identifiers::Initial::kept};
};

}  // namespace

std::string scene_json_schema(const Game& game, const std::string& title) {
  try {
    Scene::parse(game, "{}");
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    // The game has taken a name, as loading a scene will say.
  }
  return Writer{game}.file(title).dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace orrery::cli
