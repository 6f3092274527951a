#include <algorithm>
#include <format>

#include <orrery/scene/prefabs.hpp>
#include <orrery/script/script.hpp>

#include "cli/schema/catalogue.hpp"
#include "cli/schema/formats.hpp"
#include "scene/asset_fields.hpp"
#include "script/language_annotations.hpp"

namespace orrery::cli {
namespace {

/// The language server's strings have no escapes.
bool can_quote(const std::string& name) {
  return !name.empty() && name == one_line(name) && name.find_first_of("\"\\") == std::string::npos;
}

std::string one_of(const std::vector<std::string>& names) {
  std::string choices;
  for (const std::string& name : names) {
    if (can_quote(name)) choices += std::format("|\"{}\"", name);
  }
  if (names.empty() || !std::ranges::all_of(names, can_quote)) choices += "|string";
  return choices.substr(1);
}

std::string comment(const std::string& doc) {
  const std::string line = one_line(doc);
  if (line.empty()) return {};
  return (line.starts_with('@') || line.starts_with('|') ? "--- \\" : "--- ") + line + "\n";
}

std::string key(const std::string& name) {
  const bool is_scope = name == "public" || name == "private" || name == "protected" || name == "package";
  if (is_identifier(name) && !is_scope) return name;
  return can_quote(name) ? "[\"" + name + "\"]" : "[string]";
}

/// The server's own types, and those that the language's annotations declare.
std::set<std::string> reserved_names(const std::string& language) {
  std::set<std::string> names{"any",           "boolean",       "false",        "function",  "integer",
                              "lightuserdata", "nil",           "number",       "string",    "table",
                              "thread",        "true",          "fun",          "self",      "unknown",
                              "userdata",      "ComponentName", "ResourceName", "EventName", "SignalName",
                              "PrefabName",    "Entity",        "VectorLike"};
  for (const std::string_view mark : {"\n---@class ", "\n---@alias "}) {
    for (std::size_t at = 0; (at = language.find(mark, at)) != std::string::npos;) {
      at += mark.size();
      names.insert(language.substr(at, language.find_first_of(" :<\n", at) - at));
    }
  }
  return names;
}

class Writer {
 public:
  explicit Writer(const Game& game) : catalogue_(game), language_(language_annotations(game)) {}

  std::string file() const {
    std::string text = language_.starts_with("---@meta") ? language_ : "---@meta\n" + language_;
    text += "\n-- The game's types, written by `orrery schema`. Change the game, and not this file.\n";
    for (const TypeEntry& entry : catalogue_.entries())
      text += "\n" + comment(entry.doc) + declaration(entry);
    return text + "\n" + alias("ComponentName", {Role::component}) +
           alias("ResourceName", {Role::resource, Role::parameters}) +
           alias("EventName", {Role::event, Role::signal, Role::input}) +
           alias("SignalName", {Role::signal, Role::event, Role::input}) + "---@alias PrefabName " +
           one_of(prefab_names_of(catalogue_.game())) + "\n";
  }

 private:
  std::string reference(const Type& type) const {
    if (is_asset_id(type) || type.kind == Kind::text) return "string";
    if (type.kind == Kind::boolean) return "boolean";
    if (type.kind == Kind::f32 || type.kind == Kind::f64) return "number";
    if (type.kind == Kind::entity) return "Entity?";
    if (type.kind == Kind::opaque) return "unknown";
    if (type.kind == Kind::record || type.kind == Kind::enumeration) return names_[type];
    if (type.kind == Kind::vector || type.kind == Kind::quaternion) return "VectorLike";
    if (!type.element) return "integer";
    std::string element = reference(*type.element);
    if (element.ends_with('?')) element.pop_back();
    return element + (type.kind == Kind::optional ? "?" : "[]");
  }

  std::string declaration(const TypeEntry& entry) const {
    const Type& type = *entry.type;
    if (type.kind == Kind::enumeration) {
      std::vector<std::string> names(type.enumerators.size());
      std::ranges::transform(type.enumerators, names.begin(), &Enumerator::name);
      return std::format("---@alias {} {}\n", names_[type], one_of(names));
    }
    std::string text = std::format("---@class {}\n", names_[type]);
    for (const FieldEntry& field : entry.fields)
      text += std::format("---@field {} {} # {}\n", key(field.notes.name), reference(field.type),
                          field_comment(field));
    return text;
  }

  std::string alias(std::string_view name, std::initializer_list<Role> roles) const {
    std::vector<std::string> names;
    for (const Role role : roles) {
      for (const TypeEntry* entry : catalogue_.with_role(role)) names.push_back(entry->type->name);
    }
    if (std::ranges::count(roles, Role::input) > 0) {
      for (const TypeEntry* entry : catalogue_.admin_inputs()) names.push_back(entry->type->name);
    }
    return std::format("---@alias {} {}\n", name, one_of(names));
  }

  Catalogue catalogue_;
  std::string language_;
  Identifiers names_{catalogue_, reserved_names(language_), Identifiers::Initial::kept};
};

}  // namespace

std::string lua_annotations(const Game& game) { return Writer{game}.file(); }

}  // namespace orrery::cli
