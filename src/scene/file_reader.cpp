#include "scene/file_reader.hpp"

#include <strings.h>

#include <charconv>

#include "core/schema/names.hpp"

namespace orrery::scene {

using detail::quote;
using detail::suggest;
using Form = JsonValue::Form;

namespace {

bool names_a_model(const std::filesystem::path& file) {
  return strcasecmp(file.extension().c_str(), ".glb") == 0 ||
         strcasecmp(file.extension().c_str(), ".gltf") == 0;
}

/// Names in a file may be of any length. The place is at the start of a message, and the cause at its end.
std::string without_long_middle(std::string message) {
  constexpr std::size_t kept = 1000;
  if (message.size() <= 3 * kept) return message;
  const auto letter_at = [&](std::size_t at) {
    while (at > 0 && (message[at] & 0xC0) == 0x80) --at;
    return at;
  };
  return message.substr(0, letter_at(kept)) + " ... " + message.substr(letter_at(message.size() - kept));
}

/// It comes before all else, since another version may have other keys.
void check_version(const JsonValue& root) {
  const JsonValue* version = member(root, "version", Form::number, "a number");
  if (!version) return;
  const std::string_view text = version->text();
  double number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  if (number < 1) version->refuse_unlike("a number from 1 up");
  if (number > 1)
    version->refuse("is " + version->dump() + ", and this build reads 1; use a newer Orrery",
                    Code::unsupported);
}

}  // namespace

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
  std::string text{name.text()};
  if (names_a_file(text)) std::ranges::replace(text, '\\', '/');
  if (const auto known = found_.find(text); known != found_.end()) return *known;
  if (names_a_file(text)) return *found_.emplace(text, reading_.prefab_in_file(name, source_)).first;
  if (const auto own = definitions_.find(text); own != definitions_.end()) {
    if (!own->second) name.refuse("puts " + quote(text) + " inside itself; break the circle");
    return define(*own->second, name);
  }
  const Prefabs& games = reading_.game_prefabs();
  if (const auto known = games.find(text); known != games.end()) return *found_.insert(*known).first;
  if (names_a_model(text))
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
    check_version(root);
    // A dump has a tick and a hash, and editors look for a schema.
    require_fields(root, {"version", "resources", "prefabs", "entities", "tick", "hash", "$schema"});
    Contents contents;
    PrefabFinder prefabs{reading, source, contents.prefabs};
    if (const JsonValue* own = member(root, "prefabs", Form::object, "an object")) prefabs.define_all(*own);
    read_entities(reading, source, prefabs, contents);
    return contents;
  } catch (const JsonError& error) {
    const std::string path = root.path_to(error.value());
    throw Error{error.code(),
                without_long_middle("cannot load " + source.place_of(error.culprit()) + ": " +
                                    (path.empty() ? "the scene" : path.substr(1)) + " " + error.what())};
  }
}

}  // namespace orrery::scene
