#include "script/values/asset_names.hpp"

#include <strings.h>

#include <charconv>

#include "script/messages.hpp"

namespace orrery::script {
namespace {

constexpr std::string_view id_prefix = "id:";

}  // namespace

AssetNames::AssetNames()
    : ids_{{"", AssetId{}},
           {"box", shapes::box},
           {"sphere", shapes::sphere},
           {"cylinder", shapes::cylinder},
           {"plane", shapes::plane},
           {"quad", shapes::quad}} {}

std::string_view AssetNames::file_of(std::string_view text) {
  const std::string_view file = text.substr(0, text.find('#'));
  const std::string ending{file.substr(std::min(file.rfind('.'), file.size()))};
  for (const char* known : {".glb", ".gltf", ".png", ".jpg", ".jpeg"}) {
    if (strcasecmp(ending.c_str(), known) == 0) return file;
  }
  return {};
}

AssetId AssetNames::id_of(std::string_view name) const {
  if (const auto found = ids_.find(name); found != ids_.end()) return found->second;
  if (const auto found = failures_.find(name); found != failures_.end()) fail(found->second);
  if (name.starts_with(id_prefix)) {
    std::uint64_t number = 0;
    const char* end = std::to_address(name.end());
    if (std::from_chars(&name[id_prefix.size() - 1] + 1, end, number, 16).ptr == end) return AssetId{number};
  }
  if (!file_of(name).empty()) {
    fail("the asset " + quote(name) +
         " was not loaded with the script; write its whole path as one string somewhere in the script");
  }
  std::vector<std::string_view> names;
  for (const auto& [known, id] : ids_) {
    if (id) names.push_back(known);
  }
  fail("there is no asset " + quote(name) + "; " + suggest(name, names));
}

std::string AssetNames::name_of(const AssetId& id) const {
  for (const auto& [name, known] : ids_) {
    if (known == id) return name;
  }
  char digits[16];
  return std::string{id_prefix}.append(digits, std::to_chars(digits, std::end(digits), id.value, 16).ptr);
}

}  // namespace orrery::script
