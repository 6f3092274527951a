#include "cli/schema/catalogue.hpp"

#include <algorithm>
#include <format>

#include <nlohmann/json.hpp>

#include <orrery/host/players.hpp>
#include <orrery/host/profiles.hpp>
#include <orrery/host/rooms.hpp>
#include <orrery/scene/assets.hpp>

#include "core/schema/json_document.hpp"
#include "scene/asset_fields.hpp"
#include "script/roles.hpp"

namespace orrery::cli {
namespace {

using Json = nlohmann::json;

bool is_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_';
}
bool is_letter_or_digit(char letter) { return is_letter(letter) || (letter >= '0' && letter <= '9'); }

std::string default_json(const Game& game, const Type& type, const void* value) try {
  std::string json;
  write_json(json, type, value, nullptr, [&](std::string& out, const Type& part, const void* held) {
    if (!is_asset_id(part)) return false;
    const AssetId& id = *static_cast<const AssetId*>(held);
    const auto assets = game.service<Assets>();
    out += id ? json_text((assets ? assets : std::make_shared<Assets>())->reference(id)) : "null";
    return true;
  });
  return json;
} catch (const Error&) {
  return {};  // Its text is not UTF-8.
}

}  // namespace

Catalogue::Catalogue(const Game& game) : game_(game) {
  for (const Type* type : game.types()) {
    const Role role = script::role_of(game, *type);
    if (role != Role::internal && type->kind == Kind::record) add(*type, role);
  }
  for (std::size_t at = 0; at < entries_.size(); ++at) {  // NOLINT(modernize-loop-convert): it grows.
    for (const Field& field : entries_[at].type->fields) add_parts_of(*field.type);
  }
}

void Catalogue::add(const Type& type, std::optional<Role> role) {
  const TypeNotes* noted = notes_of(game_, type);
  const TypeNotes notes = noted ? *noted : TypeNotes{};
  const bool is_replicated = std::ranges::count(game_.replicated(), &type) > 0;
  TypeEntry entry{&type, role, notes.doc, is_replicated ? SeenBy::all : notes.seen_by, notes.was};
  entry.is_profile = std::ranges::count(profile_types_of(game_), &type) > 0;
  const Value defaults{type};
  for (const Field& field : type.fields) {
    const FieldNotes* about = notes.field(field.name);
    const void* value = static_cast<const std::byte*>(defaults.data()) + field.offset;
    entry.fields.push_back({*field.type, about ? *about : FieldNotes{field.name},
                            field.type->kind == Kind::opaque ? "" : default_json(game_, *field.type, value)});
  }
  entries_.push_back(std::move(entry));
}

void Catalogue::add_parts_of(const Type& type) {
  if (is_asset_id(type)) return;
  if (type.kind != Kind::record && type.kind != Kind::enumeration) {
    if (type.element) add_parts_of(*type.element);
  } else if (std::ranges::count(entries_, &type, &TypeEntry::type) == 0) {
    add(type, std::nullopt);
  }
}

std::vector<const TypeEntry*> Catalogue::with_role(Role role) const {
  const std::vector<const Type*> inputs = input_types_of(game_);
  const std::vector<const Type*> of_admins = admin_input_types_of(game_);
  std::vector<const TypeEntry*> found;
  for (const TypeEntry& entry : entries_) {
    if (std::ranges::count(of_admins, entry.type) > 0) continue;
    if (entry.role == role || (role == Role::input && std::ranges::count(inputs, entry.type) > 0))
      found.push_back(&entry);
  }
  return found;
}

std::vector<const TypeEntry*> Catalogue::admin_inputs() const {
  const std::vector<const Type*> types = admin_input_types_of(game_);
  std::vector<const TypeEntry*> found;
  for (const TypeEntry& entry : entries_) {
    if (std::ranges::count(types, entry.type) > 0) found.push_back(&entry);
  }
  return found;
}

Identifiers::Identifiers(const Catalogue& catalogue, std::set<std::string> reserved, Initial initial) {
  const auto stem_of = [initial](std::string name) {
    std::ranges::replace_if(name, std::not_fn(is_letter_or_digit), '_');
    if (name.empty() || !is_letter(name[0])) name.insert(0, "_");
    if (initial == Initial::capital && name[0] >= 'a') name[0] = static_cast<char>(name[0] - 'a' + 'A');
    return name;
  };
  // Names that can stay come first, so that none loses its place to one that is made up.
  for (const bool stays : {true, false}) {
    for (const TypeEntry& entry : catalogue.entries()) {
      const std::string stem = stem_of(entry.type->name);
      if ((stem == entry.type->name) != stays) continue;
      std::string name = stem;
      for (int number = 2; !reserved.insert(name).second; ++number) name = std::format("{}_{}", stem, number);
      names_[entry.type] = name;
    }
  }
}

bool is_identifier(std::string_view name) {
  return !name.empty() && is_letter(name[0]) && std::ranges::all_of(name, is_letter_or_digit);
}

std::string json_text(std::string_view text) {
  return Json(text).dump(-1, ' ', true, Json::error_handler_t::replace);
}

std::string one_line(std::string_view text) {
  auto line = Json::parse(json_text(text)).get<std::string>();
  std::ranges::replace_if(line, [](unsigned char letter) { return letter < ' ' || letter == 0x7f; }, ' ');
  for (const std::string_view separator : {"\u2028", "\u2029"}) {
    for (std::size_t at = 0; (at = line.find(separator, at)) != std::string::npos;)
      line.replace(at, separator.size(), " ");
  }
  line.erase(0, line.find_first_not_of(' '));
  line.erase(line.find_last_not_of(' ') + 1);
  return line;
}

std::string range_text(const FieldNotes& notes) {
  if (notes.min && notes.max) return std::format("{} to {}", *notes.min, *notes.max);
  if (notes.min) return std::format("at least {}", *notes.min);
  return notes.max ? std::format("at most {}", *notes.max) : "";
}

std::string type_text(const Type& type) {
  if (is_asset_id(type)) return "asset";
  if (type.kind == Kind::list) return "list of " + type_text(*type.element);
  if (type.kind == Kind::optional) return "optional " + type_text(*type.element);
  if (type.kind == Kind::array) return std::format("{} of {}", type.length, type_text(*type.element));
  if (type.kind != Kind::vector && type.kind != Kind::quaternion) return type.name;
  return (type.kind == Kind::vector ? std::format("vec{}", type.length) : "quat") +
         (type.element->kind == Kind::f32 ? "" : " of " + type.element->name);
}

std::string field_comment(const FieldEntry& field) {
  std::string facts = type_text(field.type);
  if (const std::string range = range_text(field.notes); !range.empty()) facts += ", " + range;
  if (field.notes.precision) facts += std::format(", precision {}", *field.notes.precision);
  if (!field.default_json.empty()) facts += ", default " + field.default_json;
  return one_line(field.notes.doc.empty() ? facts : field.notes.doc + " (" + facts + ")");
}

}  // namespace orrery::cli
