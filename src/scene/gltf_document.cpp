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

constexpr std::size_t max_depth = 64;
constexpr std::size_t max_values = 20'000'000;

/// Takes the parser's events, so that JSON is measured before it is given any memory.
class Gauge final : public Json::json_sax_t {
 public:
  bool null() override { return count(); }
  bool boolean(bool /*value*/) override { return count(); }
  bool number_integer(std::int64_t /*value*/) override { return count(); }
  bool number_unsigned(std::uint64_t /*value*/) override { return count(); }
  bool number_float(double /*value*/, const std::string& /*token*/) override { return count(); }
  bool string(std::string& /*text*/) override { return count(); }
  bool binary(binary_t& /*bytes*/) override { return count(); }
  bool key(std::string& /*name*/) override { return true; }
  bool start_object(std::size_t size) override { return start_array(size); }
  bool end_object() override { return end_array(); }

  bool start_array(std::size_t /*size*/) override {
    if (++depth_ > max_depth)
      throw past_limit("its JSON nests over {} deep; export it without extras", max_depth);
    return count();
  }

  bool end_array() override {
    --depth_;
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    // The rest of the parser's message quotes the input, which can be megabytes of base64.
    std::string_view what = error.what();
    what = what.substr(0, what.find("; "));
    const std::size_t place = what.find("line");
    what.remove_prefix(place != what.npos ? place : what.find("] ") + 2);
    throw bad_file(
        "its JSON is cut short or damaged at {:.200}; {}, or export it again", what,
        what.ends_with("'}'") || what.ends_with("']'") ? "look for a comma too many" : "mend it there");
  }

 private:
  bool count() {
    if (++values_ > max_values) throw past_limit("its JSON has over {} values; split it up", max_values);
    return true;
  }

  std::size_t depth_ = 0;
  std::size_t values_ = 0;
};

void check_extensions(const Json& document) {
  std::string refused;
  for (const std::string name : list_in(document, "extensionsRequired")) {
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
  const Json& nodes = list_in(document, "nodes");
  check_node_count(nodes.size());
  const std::size_t none = nodes.size();
  std::vector<std::size_t> parents(nodes.size(), none);
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    for (const std::size_t child : list_in(nodes[node], "children")) {
      if (child >= nodes.size() || std::exchange(parents[child], node) != none) {
        throw bad_file("node {} has a child that is missing or has two parents; export it again", node);
      }
    }
  }
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    std::size_t depth = 0;
    for (std::size_t above = node; above != none; above = parents[above]) {
      if (++depth > max_node_depth) {
        throw past_limit("node {} is in a loop or over {} deep; flatten the hierarchy", node, max_node_depth);
      }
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

const Json& list_in(const Json& object, const char* key) {
  static const Json none = Json::array();
  const auto found = object.find(key);
  if (found == object.end()) return none;
  if (!found->is_array()) throw not_valid_gltf(std::format("'{}' is not a list", key));
  return *found;
}

std::size_t whole_in(const Json& object, const char* key, std::optional<std::size_t> otherwise) {
  const auto found = object.find(key);
  if (found == object.end() && otherwise) return *otherwise;
  if (found != object.end() && found->is_number_unsigned()) return *found;
  throw not_valid_gltf(std::format("a '{}' is missing, or is not a whole number from 0 up", key));
}

void check_node_count(std::size_t count) {
  if (count > max_model_nodes)
    throw past_limit("it has over {} nodes, instances or parts; split it", max_model_nodes);
}

Json parse_document(std::string_view text) {
  constexpr std::string_view remedy = "give a .gltf or .glb model, or a PNG or JPEG texture";
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") || text.starts_with({"{\0", 2})) {
    throw bad_file("it is UTF-16 text, which glTF forbids; save it as UTF-8");
  }
  const std::size_t start = text.find_first_not_of("\xEF\xBB\xBF \t\r\n");
  if (start == std::string_view::npos || (text[start] != '{' && text[start] != '/')) {
    throw bad_file("it is not a glTF model; {}", remedy);
  }
  Gauge gauge;
  Json::sax_parse(text, &gauge, Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
  Json document = Json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  const auto version = "/asset/version"_json_pointer;
  if (!document.contains(version)) throw bad_file("it is JSON but not a glTF model; {}", remedy);
  if (const std::string number = document[version]; !number.starts_with("2.")) {
    throw bad_file("it is glTF {:.20}; export it as glTF 2.0", number);
  }
  return document;
}

void check_document(const Json& document) {
  check_extensions(document);
  if (list_in(document, "meshes").empty()) throw bad_file("it has no triangles; export it with its meshes");
  if (list_in(document, "scenes").empty())
    throw bad_file("it has no scene; export it with one that shows its meshes");
  check_nodes(document);
  for (const Json& mesh : document["meshes"]) {
    for (const Json& primitive : mesh.at("primitives")) check_attributes(document, primitive);
  }
}

std::size_t primitive_triangles(const Json& document, const Json& primitive) {
  const int mode = primitive.value("mode", triangle_list);
  const Json& attributes = primitive.at("attributes");
  if (mode < triangle_list || !attributes.contains("POSITION")) return 0;
  const std::size_t accessor = primitive.value("indices", attributes["POSITION"]);
  const std::size_t corners = whole_in(document.at("accessors").at(accessor), "count");
  return mode == triangle_list ? corners / 3 : std::max<std::size_t>(corners, 2) - 2;
}

}  // namespace orrery::detail
