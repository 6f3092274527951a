#include <algorithm>
#include <cmath>
#include <format>
#include <glm/ext/matrix_transform.hpp>
#include <limits>
#include <mutex>
#include <orrery/core/error.hpp>
#include <orrery/scene/assets.hpp>
#include <orrery/scene/limits.hpp>

#include "content_id.hpp"
#include "gltf.hpp"
#include "shapes.hpp"

namespace orrery {
namespace {

void require(bool condition, std::size_t part, std::string_view fault) {
  if (!condition) throw Error{Code::invalid_argument, std::format("part {} of the model {}", part, fault)};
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
    const Image* texture = parts[i].material->texture.get();
    require(texture == nullptr || (!texture->rgba.empty() &&
                                   texture->rgba.size() == std::size_t{4} * texture->width * texture->height),
            i, "has a texture whose size does not match its pixels; give four bytes for each");
  }
}

std::shared_ptr<const Model> make_model(std::vector<Part> parts) {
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
  if (bounds.min == bounds.max) {
    throw Error{Code::invalid_argument, "all the model's vertices are at one point; check its scale"};
  }
  return std::make_shared<const Model>(Model{std::move(parts), bounds});
}

}  // namespace

Assets::Assets() {
  const auto white = std::make_shared<const Material>();
  const auto add_shape = [&](AssetId id, Mesh mesh) {
    models_[id] = make_model({{std::make_shared<const Mesh>(std::move(mesh)), white}});
  };
  add_shape(shapes::box, detail::box_mesh());
  add_shape(shapes::sphere, detail::sphere_mesh());
  add_shape(shapes::cylinder, detail::cylinder_mesh());
  add_shape(shapes::plane, detail::plane_mesh());
}

AssetId Assets::load(const std::filesystem::path& file) {
  try {
    return add(detail::read_gltf(file));
  } catch (const Error& error) {
    throw Error{error.code(), std::format("cannot load '{}': {}", file.string(), error.what())};
  }
}

AssetId Assets::add(std::vector<Part> parts) {
  auto made = make_model(std::move(parts));
  const AssetId id = detail::content_id(made->parts);
  const std::unique_lock lock{mutex_};
  models_.try_emplace(id, std::move(made));
  return id;
}

AssetId Assets::unit_sized(AssetId id) {
  const auto original = model(id);
  const glm::vec3 size = original->bounds.size();
  const glm::mat4 shrink = glm::scale(glm::mat4{1.0F}, glm::vec3{1.0F / std::max({size.x, size.y, size.z})});
  const glm::mat4 fit = glm::translate(shrink, -original->bounds.centre());
  std::vector<Part> parts = original->parts;
  for (Part& part : parts) part.transform = fit * part.transform;
  return add(std::move(parts));
}

std::shared_ptr<const Model> Assets::model(AssetId id) const {
  const std::shared_lock lock{mutex_};
  const auto found = models_.find(id);
  if (found == models_.end()) {
    throw Error{Code::not_found,
                std::format("no model has the id {:016x}; load the file that it came from, unchanged, into "
                            "the game's Assets",
                            id.value)};
  }
  return found->second;
}

}  // namespace orrery
