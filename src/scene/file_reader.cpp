#include "scene/file_reader.hpp"

#include "core/schema/names.hpp"

namespace orrery::scene {

using detail::quote;
using detail::suggest;
using Form = JsonValue::Form;

void PrefabFinder::define_all(const JsonValue& definitions) {
  for (const JsonValue& definition : definitions) {
    if (definition.key().empty() || names_a_file(definition.key())) {
      definition.refuse("has a name that is empty or like a scene file's; choose another");
    }
    definitions_.emplace(definition.key(), &definition);
  }
  for (const JsonValue& definition : definitions) {
    if (!found_.contains(definition.key())) define(definition, definition);
  }
}

const Prefabs::value_type& PrefabFinder::find(const JsonValue& name) {
  const std::string_view text = name.text();
  if (const auto known = found_.find(text); known != found_.end()) return *known;
  if (names_a_file(text)) return *found_.emplace(text, reading_.prefab_in_file(name, source_)).first;
  if (const auto own = definitions_.find(text); own != definitions_.end()) {
    if (!own->second) name.refuse("puts " + quote(text) + " inside itself; break the circle");
    return define(*own->second, name);
  }
  const Prefabs& games = reading_.game_prefabs();
  if (const auto known = games.find(text); known != games.end()) return *found_.insert(*known).first;
  if (text.ends_with(".glb") || text.ends_with(".gltf"))
    name.refuse("names a model; give it as the \"model\" of a Drawn component", Code::not_found);
  std::vector<std::string_view> valid = keys_of(definitions_);
  std::ranges::copy(keys_of(games), std::back_inserter(valid));
  name.refuse("names " + quote(text) + ", which is not a prefab or a .json file; " + suggest(text, valid),
              Code::not_found);
}

const Prefabs::value_type& PrefabFinder::define(const JsonValue& definition, const JsonValue& user) {
  definitions_[definition.key()] = nullptr;
  reading_.enter_prefab(user);
  auto tree = std::make_shared<const Tree>(read_prefab(reading_, source_, *this, definition));
  reading_.leave_prefab();
  return *found_.emplace(definition.key(), Prefab{Prefab::Origin::scene, {}, std::move(tree)}).first;
}

Contents read_contents(Reading& reading, const Source& source) {
  const JsonValue& root = source.document.root();
  try {
    const JsonValue* version = member(root, "version", Form::number, "a number");
    if (version && version->text() != format_version &&
        version->text() != std::string{format_version} + ".0") {
      version->refuse("is " + version->dump() + ", and this build reads 1; use a newer Orrery",
                      Code::unsupported);
    }
    // A dump has a tick and a hash, and editors look for a schema.
    require_fields(root, {"version", "resources", "prefabs", "entities", "tick", "hash", "$schema"});
    Contents contents;
    PrefabFinder prefabs{reading, source, contents.prefabs};
    if (const JsonValue* own = member(root, "prefabs", Form::object, "an object")) prefabs.define_all(*own);
    read_entities(reading, source, prefabs, contents);
    return contents;
  } catch (const JsonError& error) {
    const std::string path = root.path_to(error.value());
    throw Error{error.code(), "cannot load " + source.place_of(error.culprit()) + ": " +
                                  (path.empty() ? "the scene" : path.substr(1)) + " " + error.what()};
  }
}

}  // namespace orrery::scene
