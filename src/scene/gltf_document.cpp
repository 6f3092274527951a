#include "gltf_document.hpp"

#include <algorithm>
#include <array>
#include <orrery/scene/limits.hpp>
#include <utility>
#include <vector>

namespace orrery::detail {
namespace {

constexpr int triangle_list = 4;  // The modes above it are strips and fans; those below, points and lines.
constexpr std::array<std::string_view, 3> supported_extensions{
    "EXT_mesh_gpu_instancing", "KHR_materials_transmission", "KHR_texture_transform"};

bool nests_within(const Json& value, int depth) {
  if (!value.is_structured()) return true;
  return depth > 0 &&
         std::ranges::all_of(value, [depth](const Json& v) { return nests_within(v, depth - 1); });
}

void check_extensions(const Json& document) {
  std::string refused;
  for (const std::string name : document.value("extensionsRequired", Json::array())) {
    if (std::ranges::find(supported_extensions, name) != supported_extensions.end()) continue;
    refused += (refused.empty() ? "" : " and ") + name;
  }
  if (refused.empty()) return;
  throw Error{
      Code::unsupported,
      std::format("it needs the extension {:.400}, which is not supported; export it without that", refused)};
}

/// The nodes must form trees, which can be walked by recursion.
void check_nodes(const Json& document) {
  const Json nodes = document.value("nodes", Json::array());
  const std::size_t none = nodes.size();
  std::vector<std::size_t> parents(nodes.size(), none);
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    for (const std::size_t child : nodes[node].value("children", Json::array())) {
      if (child >= nodes.size() || std::exchange(parents[child], node) != none) {
        throw bad_file("node {} has a child that is missing or has two parents; export it again", node);
      }
    }
  }
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    std::size_t depth = 0;
    for (std::size_t above = node; above != none; above = parents[above]) {
      if (++depth > max_node_depth) {
        throw bad_file("node {} is in a loop or over {} deep; flatten the hierarchy", node, max_node_depth);
      }
    }
  }
}

void check_accessors(const Json& document) {
  for (const Json& accessor : document.value("accessors", Json::array())) {
    if (accessor.value("count", std::size_t{0}) > max_model_vertices) {
      throw Error{Code::limit,
                  std::format("it has over {} vertices or indices; simplify it", max_model_vertices)};
    }
  }
}

/// assimp would take the bits of integers for floats.
void check_attributes(const Json& document, const Json& primitive) {
  for (const auto& [name, index] : primitive.at("attributes").items()) {
    if (name != "POSITION" && name != "NORMAL" && !name.starts_with("TEXCOORD_")) continue;
    if (document.at("accessors").at(index.get<std::size_t>()).at("componentType") != gltf_number::f32) {
      throw Error{Code::unsupported,
                  std::format("its {:.20} values are not floats; export it without quantization", name)};
    }
  }
}

}  // namespace

Json parse_document(std::string_view text) {
  constexpr std::string_view remedy = "give a .gltf or .glb model, or a PNG or JPEG texture";
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw bad_file("it is UTF-16 text, which glTF forbids; save it as UTF-8");
  }
  const std::size_t start = text.find_first_not_of("\xEF\xBB\xBF \t\r\n");
  if (start == std::string_view::npos || (text[start] != '{' && text[start] != '/')) {
    throw bad_file("it is not a glTF model; {}", remedy);
  }
  Json document;
  try {
    document = Json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const Json::parse_error& error) {
    // The rest of the parser's message quotes the input, which can be megabytes of base64.
    const std::string_view what = error.what();
    const std::size_t from = what.find("line");
    throw bad_file("its JSON is cut short or damaged at {}; mend it there, or export it again",
                   what.substr(from, std::min(what.find("; "), from + 200) - from));
  }
  const auto version = "/asset/version"_json_pointer;
  if (!document.contains(version)) throw bad_file("it is JSON but not a glTF model; {}", remedy);
  if (const std::string number = document[version]; !number.starts_with("2.")) {
    throw bad_file("it is glTF {}; export it as glTF 2.0", number);
  }
  if (!nests_within(document, 64)) throw bad_file("its JSON nests over 64 deep; export it without extras");
  return document;
}

void check_document(const Json& document) {
  const auto lacks = [&document](const char* list) {
    return !document.contains(list) || document[list].empty();
  };
  check_extensions(document);
  if (lacks("meshes")) throw bad_file("it has no triangles; export it with its meshes");
  if (lacks("scenes")) throw bad_file("it has no scene; export it with one that shows its meshes");
  check_nodes(document);
  check_accessors(document);
  for (const Json& mesh : document["meshes"]) {
    for (const Json& primitive : mesh.at("primitives")) check_attributes(document, primitive);
  }
}

std::size_t primitive_triangles(const Json& document, const Json& primitive) {
  const int mode = primitive.value("mode", triangle_list);
  const Json& attributes = primitive.at("attributes");
  if (mode < triangle_list || !attributes.contains("POSITION")) return 0;
  const std::size_t accessor = primitive.value("indices", attributes["POSITION"]);
  const std::size_t corners = document.at("accessors").at(accessor).at("count");
  return mode == triangle_list ? corners / 3 : std::max<std::size_t>(corners, 2) - 2;
}

}  // namespace orrery::detail
