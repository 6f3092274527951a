#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <orrery/core/notes.hpp>

namespace orrery::cli {

/// A field with all that is known of it.
struct FieldEntry {
  const Type& type;
  FieldNotes notes;
  std::string default_json;  ///< As a scene file has it. Empty where there is none to show.
};

/// A record or an enumeration.
struct TypeEntry {
  const Type* type;
  std::optional<Role> role;  ///< None for one that is only a part of others.
  std::string doc = {};
  SeenBy seen_by = SeenBy::server;
  std::string was = {};
  bool is_profile = false;
  std::vector<FieldEntry> fields = {};
};

/// The types that a game's designers and players meet: its own by name, and then their parts.
class Catalogue {
 public:
  explicit Catalogue(const Game& game);

  const Game& game() const { return game_; }
  const std::vector<TypeEntry>& entries() const { return entries_; }
  /// Inputs are those that players may send, whatever else they are.
  std::vector<const TypeEntry*> with_role(Role role) const;
  std::vector<const TypeEntry*> admin_inputs() const;

 private:
  void add(const Type& type, std::optional<Role> role);
  void add_parts_of(const Type& type);

  Game game_;
  std::vector<TypeEntry> entries_;
};

/// A different name for each entry, of ASCII letters, digits and underscores.
class Identifiers {
 public:
  enum class Initial : std::uint8_t { kept, capital };

  Identifiers(const Catalogue& catalogue, std::set<std::string> reserved, Initial initial);
  const std::string& operator[](const Type& type) const { return names_.at(&type); }

 private:
  std::map<const Type*, std::string> names_;
};

bool is_identifier(std::string_view name);
/// With a space for each control character and line separator, and U+FFFD for bytes that are not UTF-8.
std::string one_line(std::string_view text);
/// As a string of JSON, in ASCII.
std::string json_text(std::string_view text);
/// "0 to 9", "at least 0", or nothing.
std::string range_text(const FieldNotes& notes);
/// The description, the type, the range and the default on one line, for a comment.
std::string field_comment(const FieldEntry& field);
/// "list of vec3"
std::string type_text(const Type& type);

}  // namespace orrery::cli
