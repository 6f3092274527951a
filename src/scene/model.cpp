#include <orrery/scene/model.hpp>

namespace orrery {

std::vector<glm::vec3> Model::positions() const {
  std::vector<glm::vec3> all;
  for (const Part& part : parts) {
    for (const Vertex& vertex : part.mesh->vertices) {
      all.emplace_back(part.transform * glm::vec4{vertex.position, 1.0F});
    }
  }
  return all;
}

std::size_t Model::triangles() const {
  std::size_t count = 0;
  for (const Part& part : parts) count += part.mesh->indices.size() / 3;
  return count;
}

}  // namespace orrery
