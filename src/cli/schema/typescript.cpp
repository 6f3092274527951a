#include <algorithm>
#include <format>

#include "cli/schema/catalogue.hpp"
#include "cli/schema/formats.hpp"
#include "net/feed/schema.hpp"
#include "scene/asset_fields.hpp"

namespace orrery::cli {
namespace {

constexpr std::uint32_t longest_tuple = 4;

constexpr std::string_view preamble = R"(// Written by `orrery schema`. Change the game, and not this file.

/** An entity's id, such as "12v3". It is null if there is none, or the entity is out of view. */
export type Entity = string | null;

/** Names a model, a material or a texture by its content. */
export interface AssetId {
  value: bigint;
}
)";

std::string comment(const std::string& indent, std::string_view text) {
  std::string escaped;
  for (const char letter : one_line(text)) {
    if (letter == '@' || (letter == '/' && escaped.ends_with('*'))) escaped += '\\';
    escaped += letter;
  }
  return escaped.empty() ? "" : std::format("{}/** {} */\n", indent, escaped);
}

std::string key(const std::string& name) { return is_identifier(name) ? name : json_text(name); }

class Writer {
 public:
  explicit Writer(const Game& game) : catalogue_(game) {}

  std::string file() const {
    std::string text{preamble};
    for (const TypeEntry& entry : catalogue_.entries())
      text += "\n" + comment("", entry.doc) + declaration(entry);
    const protocol::Schema sent = protocol::schema_of(catalogue_.game(), catalogue_.game().tick_rate());
    return text +
           "\n/** What players get and send, for `new Client<Game>(url)`. */\nexport interface Game {\n" +
           by_name("components", sent.components, &protocol::SentType::type) +
           by_name("resources", sent.resources, &protocol::SentType::type) + by_name("events", sent.events) +
           by_name("inputs", sent.inputs) + "}\n";
  }

 private:
  std::string reference(const Type& type) const {
    if (is_asset_id(type)) return "AssetId";
    if (type.kind == Kind::boolean) return "boolean";
    if (type.kind == Kind::text) return "string";
    if (type.kind == Kind::entity) return "Entity";
    if (type.kind == Kind::opaque) return "null";
    if (type.kind == Kind::i64 || type.kind == Kind::u64) return "bigint";
    if (type.kind == Kind::record || type.kind == Kind::enumeration) return names_[type];
    if (!type.element) return "number";
    const std::string element = reference(*type.element);
    if (type.kind == Kind::optional) {
      const bool is_wrapped = type.element->kind == Kind::optional || type.element->kind == Kind::entity;
      return (is_wrapped ? "[" + element + "]" : element) + " | null";
    }
    if (type.kind == Kind::list || type.length > longest_tuple)
      return (type.element->kind == Kind::optional ? "(" + element + ")" : element) + "[]";
    std::string tuple = "[" + element;
    for (std::uint32_t at = 1; at < type.length; ++at) tuple += ", " + element;
    return tuple + "]";
  }

  std::string declaration(const TypeEntry& entry) const {
    const Type& type = *entry.type;
    if (type.kind == Kind::enumeration) {
      std::string names;
      for (const Enumerator& enumerator : type.enumerators)
        names += (names.empty() ? "" : " | ") + json_text(enumerator.name);
      return std::format("export type {} = {};\n", names_[type], names.empty() ? "number" : names);
    }
    std::string fields = type.is_tag() ? "  [field: string]: never;\n" : "";
    for (const FieldEntry& field : entry.fields)
      fields += comment("  ", field_comment(field)) +
                std::format("  {}: {};\n", key(field.notes.name), reference(field.type));
    return std::format("export interface {} {{\n{}}}\n", names_[type], fields);
  }

  template <class TypeOf = std::identity>
  std::string by_name(std::string_view name, const auto& sent, TypeOf type_of_sent = {}) const {
    std::string members;
    for (const TypeEntry& entry : catalogue_.entries()) {
      if (std::ranges::count(sent, entry.type, type_of_sent) > 0)
        members += std::format("\n    {}: {};", key(entry.type->name), names_[*entry.type]);
    }
    return std::format("  {}: {{{}}};\n", name, members.empty() ? "" : members + "\n  ");
  }

  Catalogue catalogue_;
  // TypeScript's own words are all in lower case.
  Identifiers names_{catalogue_, {"Entity", "AssetId", "Game"}, Identifiers::Initial::capital};
};

}  // namespace

std::string typescript_types(const Game& game) { return Writer{game}.file(); }

}  // namespace orrery::cli
