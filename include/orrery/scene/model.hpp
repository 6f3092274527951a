#pragma once

#include <cstddef>
#include <cstdint>
#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <memory>
#include <optional>
#include <orrery/scene/image.hpp>
#include <string>
#include <vector>

namespace orrery {

struct Vertex {
  glm::vec3 position{0.0F};
  glm::vec3 normal{0.0F, 1.0F, 0.0F};
  glm::vec2 uv{0.0F};      ///< (0, 0) is the texture's top left corner.
  glm::vec4 colour{1.0F};  ///< Linear RGBA.
};

/// Triangles of three indices each, counter-clockwise when seen from outside.
struct Mesh {
  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;
};

/// What a texture shows outside the range 0 to 1.
enum class Wrap : std::uint8_t { repeat, clamp, mirror };

struct Material {
  glm::vec4 colour{1.0F};                ///< Linear RGBA; multiplies the texture and vertex colours.
  std::shared_ptr<const Image> texture;  ///< May be null.
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  float alpha_cutoff = 0.0F;  ///< The surface has a hole wherever its alpha is below this.
  bool see_through = false;   ///< Whether alpha is also the surface's opacity.
  bool double_sided = false;
  bool pixelated = false;  ///< An enlarged texture shows its pixels as squares.
};

/// One mesh at one place in a model. Parts and models share meshes and materials.
struct Part {
  std::shared_ptr<const Mesh> mesh;
  std::shared_ptr<const Material> material;
  glm::mat4 transform{1.0F};  ///< From the mesh's space to the model's.
};

/// An axis-aligned box.
struct Bounds {
  glm::vec3 min{0.0F};
  glm::vec3 max{0.0F};

  [[nodiscard]] glm::vec3 centre() const { return (min + max) * 0.5F; }
  [[nodiscard]] glm::vec3 size() const { return max - min; }
};

/// A node of a glTF file, placed in its parent's space.
struct ModelNode {
  std::string name;
  std::optional<std::size_t> parent;  ///< Comes earlier in `Model::nodes`.
  glm::vec3 position{0.0F};
  glm::quat rotation = glm::quat::wxyz(1.0F, 0.0F, 0.0F, 0.0F);
  glm::vec3 scale{1.0F};
  std::optional<std::size_t> mesh;  ///< For `Assets::mesh`.
  bool is_instance = false;         ///< Stands for one of its parent's `EXT_mesh_gpu_instancing` instances.
};

/// It is immutable and has at least one triangle.
struct Model {
  std::vector<Part> parts;       ///< All that it shows, with the nodes' transforms applied.
  Bounds bounds;                 ///< Of `positions()`.
  std::vector<ModelNode> nodes;  ///< Empty unless it is a whole file.

  /// Every part's vertices in the model's space, in a repeatable order.
  [[nodiscard]] std::vector<glm::vec3> positions() const;
  [[nodiscard]] std::size_t triangles() const;
};

}  // namespace orrery
