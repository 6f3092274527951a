#include "asset.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <glm/ext/matrix_transform.hpp>
#include <limits>
#include <orrery/core/error.hpp>
#include <orrery/scene/limits.hpp>

#include "decode_image.hpp"
#include "shapes.hpp"

namespace orrery::detail {
namespace {

void require(bool condition, std::size_t part, std::string_view fault) {
  if (!condition) throw Error{Code::invalid_argument, std::format("part {} of the model {}", part, fault)};
}

void check_material(const Material& material) {
  const Image* texture = material.texture.get();
  if (texture == nullptr) return;
  if (texture->rgba.empty() || texture->rgba.size() != std::size_t{4} * texture->width * texture->height) {
    throw Error{Code::invalid_argument,
                "a texture's size does not match its pixels; give four bytes for each"};
  }
  check_texture_size(texture->width, texture->height, "a texture");
}

void check_parts(const std::vector<Part>& parts) {
  if (parts.empty()) {
    throw Error{Code::invalid_argument, "the model has no triangles; give it a mesh made of triangles"};
  }
  std::size_t vertices = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    require(parts[i].mesh && parts[i].material, i, "lacks a mesh or a material; give it both");
    const Mesh& mesh = *parts[i].mesh;
    vertices += std::max(mesh.vertices.size(), mesh.indices.size());
    if (vertices > max_model_vertices) {
      throw Error{Code::limit,
                  std::format("the model has over {} vertices or indices; simplify it", max_model_vertices)};
    }
    require(!mesh.indices.empty() && mesh.indices.size() % 3 == 0, i,
            "is not made of triangles; give three indices for each");
    require(std::ranges::max(mesh.indices) < mesh.vertices.size(), i,
            "has an index past its last vertex; mend the mesh");
    check_material(*parts[i].material);
  }
}

Model make_model(std::vector<Part> parts) {
  check_parts(parts);
  Bounds bounds{glm::vec3{std::numeric_limits<float>::max()},
                glm::vec3{std::numeric_limits<float>::lowest()}};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    for (const Vertex& vertex : parts[i].mesh->vertices) {
      const glm::vec3 position{parts[i].transform * glm::vec4{vertex.position, 1.0F}};
      require(std::isfinite(position.x + position.y + position.z), i,
              "has a vertex at no finite position; mend the mesh or its transform");
      bounds = {glm::min(bounds.min, position), glm::max(bounds.max, position)};
    }
  }
  return {std::move(parts), bounds, {}};
}

Asset with_id(std::uint64_t id) {
  Asset asset;
  asset.id = asset.path.id = id;
  return asset;
}

}  // namespace

Asset model_asset(std::vector<Part> parts, std::vector<ModelNode> nodes, ContentIds& ids) {
  Model model = make_model(std::move(parts));
  model.nodes = std::move(nodes);
  Asset asset = with_id(ids.of(model));
  asset.model = std::move(model);
  return asset;
}

Asset material_asset(Material material, ContentIds& ids) {
  check_material(material);
  Asset asset = with_id(ids.of(material));
  asset.material = std::move(material);
  return asset;
}

Asset texture_asset(Image image) {
  Material shown{.texture = std::make_shared<const Image>(std::move(image)), .alpha_cutoff = 0.5F};
  check_material(shown);
  Asset asset = with_id(ContentIds{}.of(*shown.texture));
  asset.material = std::move(shown);
  asset.is_texture = true;
  return asset;
}

Asset unit_sized_asset(std::shared_ptr<const Asset> original) {
  const Model& model = original->model.value();
  require_extent(model);
  const glm::vec3 size = model.bounds.size();
  const glm::mat4 shrink = glm::scale(glm::mat4{1.0F}, glm::vec3{1.0F / std::max({size.x, size.y, size.z})});
  const glm::mat4 fit = glm::translate(shrink, -model.bounds.centre());
  std::vector<Part> parts = model.parts;
  for (Part& part : parts) part.transform = fit * part.transform;

  Asset asset = with_id(ContentIds::of_unit_sized(original->id));
  asset.model = make_model(std::move(parts));
  asset.path = original->path;
  asset.path.unit_sized = true;
  asset.original = std::move(original);
  return asset;
}

void require_extent(const Model& model) {
  if (model.bounds.min != model.bounds.max) return;
  throw Error{Code::invalid_argument, "all the model's vertices are at one point; check its scale"};
}

std::shared_ptr<const Asset> shape_asset(std::uint64_t id) {
  static const auto assets = [] {
    std::vector<Asset> made;
    const auto white = std::make_shared<const Material>();
    for (const Mesh& mesh : {box_mesh(), sphere_mesh(), cylinder_mesh(), plane_mesh(), quad_mesh()}) {
      made.push_back(with_id(made.size() + 1));
      made.back().model = make_model({{std::make_shared<const Mesh>(mesh), white}});
    }
    return std::make_shared<const std::vector<Asset>>(std::move(made));
  }();
  if (id == 0 || id > assets->size()) return nullptr;
  return {assets, &(*assets)[id - 1]};
}

}  // namespace orrery::detail
