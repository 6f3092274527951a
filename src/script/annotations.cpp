#include "script/annotations.hpp"

#include <algorithm>

#include <orrery/scene/asset_id.hpp>

#include "scene/asset_fields.hpp"
#include "script/program.hpp"

namespace orrery::script {
namespace {

std::string lua_type_of(const Type& type) {
  if (is_asset_id(type)) return "string";
  std::string choices;
  switch (type.kind) {
    case Kind::boolean:
      return "boolean";
    case Kind::f32:
    case Kind::f64:
      return "number";
    case Kind::text:
      return "string";
    case Kind::entity:
      return "Entity";
    case Kind::vector:
    case Kind::quaternion:
      return "VectorLike";
    case Kind::list:
      return "(" + lua_type_of(*type.element) + ")[]";
    case Kind::optional:
      return lua_type_of(*type.element);
    case Kind::enumeration:
      for (const Enumerator& name : type.enumerators)
        choices += (choices.empty() ? "\"" : "|\"") + name.name + "\"";
      return choices;
    default:
      return type.kind == Kind::record ? "table" : "integer";
  }
}

std::string on_one_line(std::string text) {
  std::ranges::replace_if(text, [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
  return text;
}

}  // namespace

const std::string_view language_words =
#include "language.inc"
    ;

std::string annotations_of(const KindSummary& kind) {
  const std::string options = "orrery." + kind.name + "_options";
  std::string text = "\n---@class " + options + "\n---@field doc? string\n";
  for (const KindSummary::Option& option : kind.options) {
    const std::string type = option.type          ? lua_type_of(*option.type)
                             : option.is_function ? "function"
                                                  : "any";
    text += "---@field " + option.name + (option.required ? " " : "? ") + type +
            (option.doc.empty() ? "" : " " + on_one_line(option.doc)) + "\n";
  }
  return text + "\n---" + on_one_line(kind.doc) +
         "\n---@param name string\n---@return fun(options: " + options + ")\nfunction " + kind.name +
         "(name) end\n";
}

}  // namespace orrery::script
