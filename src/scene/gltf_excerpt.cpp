#include "gltf_excerpt.hpp"

#include <orrery/scene/limits.hpp>
#include <set>

#include "gltf_accessor.hpp"

namespace orrery::detail {
namespace {

/// assimp takes about 20 kB for each.
constexpr std::size_t max_materials = 65'536;
/// Parts may pick their vertices from one accessor, and assimp then fills a table of its length for each.
constexpr std::size_t max_vertices_picked_from = 100 * max_model_vertices;

bool is_read(std::string_view attribute) {
  constexpr std::string_view uv = "TEXCOORD_";
  return attribute == "POSITION" || attribute == "NORMAL" || attribute == "COLOR_0" ||
         (attribute.starts_with(uv) && attribute.size() == uv.size() + 1 && attribute.back() < '8');
}

Json with_only(const Json& object, std::initializer_list<const char*> keys) {
  Json kept = Json::object();
  for (const char* key : keys) {
    if (object.contains(key)) kept[key] = object[key];
  }
  return kept;
}

/// Adds up what the primitives will cost, and throws past a limit.
class Tally {
 public:
  explicit Tally(const GltfFile& file) : file_{file} {}

  void add(const Json& primitive, std::size_t placements) {
    check_node_count(parts_ += placements);
    std::vector<const Json*> accessors;
    const auto use = [&](const Json& owner, const char* key) {
      accessors.push_back(&file_.document.at("accessors").at(whole_in(owner, key)));
    };
    const Json& attributes = primitive.at("attributes");
    for (const auto& attribute : attributes.items()) use(attributes, attribute.key().c_str());
    if (primitive.contains("indices")) use(primitive, "indices");

    std::size_t longest = 0;
    std::size_t cost = 0;
    for (const Json* accessor : accessors) {
      const std::size_t count = whole_in(*accessor, "count");
      check_vertices(count);
      longest = std::max(longest, count);
      if (accessor->contains("sparse")) cost = std::max(cost, count);  // It is spelled out whole.
    }
    cost = std::max(cost, 3 * primitive_triangles(file_.document, primitive));
    check_vertices(vertices_ += cost * placements);
    for (const Json* accessor : accessors) check_accessor(file_, *accessor);

    picked_from_ += longest;
    if (picked_from_ > max_vertices_picked_from) {
      throw past_limit("its parts pick from over {} vertices in all; export each with its own accessors",
                       max_vertices_picked_from);
    }
    if (primitive.contains("material")) materials_.insert(whole_in(primitive, "material"));
    if (materials_.size() > max_materials)
      throw past_limit("it shows over {} materials; merge those that are alike", max_materials);
  }

 private:
  static void check_vertices(std::size_t count) {
    if (count > max_model_vertices)
      throw past_limit("it has over {} vertices or indices; simplify it", max_model_vertices);
  }

  const GltfFile& file_;
  std::size_t parts_ = 0;
  std::size_t vertices_ = 0;
  std::size_t picked_from_ = 0;
  std::set<std::size_t> materials_;
};

}  // namespace

GltfExcerpt excerpt_of(const GltfFile& file, const Placements& placements) {
  GltfExcerpt excerpt;
  Json meshes;
  Json nodes = Json::parse("[{}]");
  Tally tally{file};
  for (const auto& [mesh, count] : placements) {
    Json primitives;
    for (const Json& primitive : list_in(file.document["meshes"].at(mesh), "primitives")) {
      if (primitive_triangles(file.document, primitive) == 0) continue;
      Json kept = with_only(primitive, {"indices", "material", "mode"});
      for (const auto& [name, accessor] : primitive["attributes"].items()) {
        if (is_read(name)) kept["attributes"][name] = accessor;
      }
      tally.add(kept, count);
      primitives.push_back(std::move(kept));
    }
    if (primitives.empty()) continue;
    nodes[0]["children"].push_back(nodes.size());
    nodes.push_back({{"mesh", meshes.size()}});
    meshes.emplace_back()["primitives"] = std::move(primitives);
    excerpt.meshes.push_back(mesh);
  }

  Json& document = excerpt.document =
      with_only(file.document, {"accessors", "bufferViews", "extensionsUsed", "materials", "samplers"});
  document.update(Json::parse(R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}]})"));
  document["meshes"] = std::move(meshes);
  document["nodes"] = std::move(nodes);
  for (const Json& texture : list_in(file.document, "textures"))
    document["textures"].push_back(with_only(texture, {"sampler", "source"}));
  for (std::size_t i = 0; i < file.buffers.size(); ++i)
    document["buffers"].push_back({{"uri", std::to_string(i)}, {"byteLength", file.buffers[i].size()}});
  for (std::size_t i = 0; i < list_in(file.document, "images").size(); ++i)
    document["images"].push_back({{"uri", std::to_string(i)}});
  return excerpt;
}

}  // namespace orrery::detail
