#include "gltf.hpp"

#include "gltf_meshes.hpp"
#include "gltf_nodes.hpp"

namespace orrery::detail {
namespace {

template <class T>
std::map<std::size_t, GltfScene::Named<T>> with_names(const std::map<std::size_t, T>& items,
                                                      const Json& document, const char* list) {
  const auto name_of = [&](std::size_t index) { return document.at(list).at(index).value("name", ""); };
  std::map<std::string, int> uses;
  for (const auto& item : items) ++uses[name_of(item.first)];
  std::map<std::size_t, GltfScene::Named<T>> named;
  for (const auto& [index, value] : items) {
    const std::string name = name_of(index);
    const bool is_clear = uses[name] == 1 && name.find_first_not_of("0123456789") != std::string::npos &&
                          name.find('#') == std::string::npos;
    named[index] = {is_clear ? name : std::to_string(index), value};
  }
  return named;
}

GltfScene assemble(const GltfFile& file, AssetReader& reader) {
  std::vector<GltfNode> nodes = read_nodes(file);
  Placements placements;
  for (const auto& [node, to_model] : nodes) {
    if (node.mesh) ++placements[*node.mesh];
  }
  const GltfMeshes read = read_meshes(file, placements, reader);

  GltfScene scene;
  for (auto& [node, to_model] : nodes) {
    const auto mesh = node.mesh ? read.meshes.find(*node.mesh) : read.meshes.end();
    if (mesh == read.meshes.end()) {
      node.mesh.reset();
    } else {
      for (const Part& part : mesh->second) scene.parts.push_back({part.mesh, part.material, to_model});
    }
    scene.nodes.push_back(std::move(node));
  }
  scene.meshes = with_names(read.meshes, file.document, "meshes");
  scene.materials = with_names(read.materials, file.document, "materials");
  return scene;
}

}  // namespace

GltfScene read_gltf(std::string_view bytes, AssetReader& reader) {
  try {
    return assemble(open_gltf(bytes, reader), reader);
  } catch (const Json::exception& error) {
    throw not_valid_gltf(error.what());
  }
}

}  // namespace orrery::detail
