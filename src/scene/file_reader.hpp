#pragma once

/// From one file's JSON to a scene.

#include <algorithm>

#include "scene/reading.hpp"

namespace orrery::scene {

Contents read_contents(Reading& reading, const Source& source);

/// The prefabs that one file can name. Its own are read when they are first needed.
class PrefabFinder {
 public:
  PrefabFinder(Reading& reading, const Source& source, Prefabs& found)
      : reading_(reading), source_(source), found_(found) {}

  void define_all(const JsonValue& definitions);
  const Prefabs::value_type& find(const JsonValue& name);

 private:
  const Prefabs::value_type& define(const JsonValue& definition, const JsonValue& user);

  Reading& reading_;
  const Source& source_;
  Prefabs& found_;
  std::map<std::string_view, const JsonValue*> definitions_;  ///< Null once it has been started.
};

Tree read_prefab(Reading& reading, const Source& source, PrefabFinder& prefabs, const JsonValue& definition);
/// With the resources, which may refer to them.
void read_entities(Reading& reading, const Source& source, PrefabFinder& prefabs, Contents& contents);

inline void require_fields(const JsonValue& object, std::initializer_list<std::string_view> keys) {
  object.require_fields(keys);
}

/// Null where it is omitted or null.
inline const JsonValue* member(const JsonValue& object, std::string_view key, JsonValue::Form form,
                               const char* wanted) {
  const JsonValue* found = object.find(key);
  if (!found || found->is(JsonValue::Form::null)) return nullptr;
  if (!found->is(form)) found->refuse_unlike(wanted);
  return found;
}

std::vector<std::string_view> keys_of(const auto& map) {
  std::vector<std::string_view> keys;
  keys.reserve(map.size());
  for (const auto& [key, value] : map) keys.emplace_back(key);
  std::ranges::sort(keys);
  return keys;
}

}  // namespace orrery::scene
