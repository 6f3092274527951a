// assimp ignores EXT_mesh_gpu_instancing and renames nodes, so they are read from the document.

#include "gltf_nodes.hpp"

#include <array>
#include <glm/gtc/type_ptr.hpp>
#include <orrery/scene/transforms.hpp>

#include "gltf_accessor.hpp"

namespace orrery::detail {
namespace {

template <std::size_t Count>
std::array<float, Count> numbers(const Json& node, const char* key) {
  const Json& list = node.at(key);
  if (list.size() != Count) throw not_valid_gltf(std::format("a node's {} needs {} numbers", key, Count));
  return list;
}

glm::quat rotation_of(glm::vec4 xyzw) {
  return glm::normalize(glm::quat::wxyz(xyzw.w, xyzw.x, xyzw.y, xyzw.z));
}

glm::mat4 matrix_of(const ModelNode& node) {
  return glm::mat4{to_matrix({node.position, node.rotation, node.scale})};
}

/// Returns the node's own matrix.
glm::mat4 read_pose(const Json& source, ModelNode& node) {
  if (source.contains("matrix")) {
    const glm::mat4 matrix = glm::make_mat4(numbers<16>(source, "matrix").data());
    const Transform pose = to_transform(glm::mat4x3{matrix});  // glTF allows no shear.
    node.position = pose.position;
    node.rotation = pose.rotation;
    node.scale = pose.scale;
    return matrix;
  }
  if (source.contains("translation"))
    node.position = glm::make_vec3(numbers<3>(source, "translation").data());
  if (source.contains("rotation")) {
    node.rotation = rotation_of(glm::make_vec4(numbers<4>(source, "rotation").data()));
  }
  if (source.contains("scale")) node.scale = glm::make_vec3(numbers<3>(source, "scale").data());
  return matrix_of(node);
}

class NodeReader {
 public:
  explicit NodeReader(const GltfFile& file) : file_{file}, seen_(file.document.at("nodes").size()) {}

  void add(std::size_t index, std::optional<std::size_t> parent) {
    const Json& source = file_.document["nodes"].at(index);
    if (seen_.at(index)) throw bad_file("its scene lists a node twice; export it again");
    seen_[index] = true;

    ModelNode node;
    node.name = source.value("name", "");
    if (node.name.empty()) node.name = std::format("node {}", index);
    node.parent = parent;
    const glm::mat4 local = read_pose(source, node);
    const std::size_t here = nodes.size();
    append(std::move(node), local);

    if (source.contains("mesh")) {
      static const Json::json_pointer instancing{"/extensions/EXT_mesh_gpu_instancing"};
      const std::size_t mesh = source["mesh"];
      if (source.contains(instancing)) {
        add_instances(source[instancing].at("attributes"), mesh, here);
      } else {
        nodes[here].node.mesh = mesh;
      }
    }
    for (const std::size_t child : list_in(source, "children")) add(child, here);
  }

  std::vector<GltfNode> nodes;

 private:
  void append(ModelNode node, const glm::mat4& local) {
    check_node_count(nodes.size() + 1);
    const glm::mat4 to_model = node.parent ? nodes[*node.parent].to_model * local : local;
    nodes.push_back({std::move(node), to_model});
  }

  void add_instances(const Json& attributes, std::size_t mesh, std::size_t parent) {
    std::optional<std::size_t> count;
    for (const std::size_t accessor : attributes) {
      const std::size_t length = whole_in(file_.document.at("accessors").at(accessor), "count");
      check_node_count(length);
      if (count.value_or(length) != length) throw not_valid_gltf("instance attributes differ in length");
      count = length;
    }
    if (!count) throw not_valid_gltf("an instanced node has no attributes");
    check_node_count(nodes.size() + *count);

    const auto read = [&](const char* name, int width, glm::vec4 otherwise) {
      return attributes.contains(name) ? read_accessor(file_, attributes[name], width)
                                       : std::vector<glm::vec4>(*count, otherwise);
    };
    const auto positions = read("TRANSLATION", 3, glm::vec4{0});
    const auto rotations = read("ROTATION", 4, {0, 0, 0, 1});
    const auto scales = read("SCALE", 3, glm::vec4{1});
    for (std::size_t i = 0; i < *count; ++i) {
      const ModelNode instance{std::format("instance {}", i),
                               parent,
                               positions[i],
                               rotation_of(rotations[i]),
                               scales[i],
                               mesh,
                               true};
      append(instance, matrix_of(instance));
    }
  }

  const GltfFile& file_;
  std::vector<bool> seen_;
};

}  // namespace

std::vector<GltfNode> read_nodes(const GltfFile& file) {
  const Json& scene = file.document["scenes"].at(file.document.value("scene", std::size_t{0}));
  if (!scene.contains("nodes")) return {};
  NodeReader reader{file};
  for (const std::size_t root : scene["nodes"]) reader.add(root, std::nullopt);
  return std::move(reader.nodes);
}

}  // namespace orrery::detail
