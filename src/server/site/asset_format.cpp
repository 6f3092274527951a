#include "server/site/asset_format.hpp"

#include <zlib.h>

#include <format>
#include <map>
#include <span>

#include <glm/gtc/type_ptr.hpp>
#include <nlohmann/json.hpp>

#include <orrery/core/error.hpp>

namespace orrery::server {
namespace {

using Json = nlohmann::json;

static_assert(sizeof(Vertex) == 12 * sizeof(float), "The page reads vertices as they lie in memory");

void require_within(std::size_t bytes, std::size_t limit, std::string_view state) {
  if (bytes <= limit) return;
  throw Error{Code::limit, std::format("This asset is over the limit of {} MiB {}. Simplify it, or make its "
                                       "textures smaller.",
                                       limit >> 20U, state)};
}

/// Each mesh, material and texture goes in once, however many parts share it.
class Packer {
 public:
  void add(const Part& part) {
    const std::span matrix{glm::value_ptr(part.transform), 16};
    const Json entry{{"mesh", add(*part.mesh)},
                     {"material", add(*part.material)},
                     {"transform", std::vector<float>{matrix.begin(), matrix.end()}}};
    index_["parts"].push_back(entry);
  }

  std::size_t add(const Material& material) {
    return once("materials", &material, [&] {
      const glm::vec4& colour = material.colour;
      return Json{{"colour", {colour.r, colour.g, colour.b, colour.a}},
                  {"texture", material.texture ? Json(add(*material.texture)) : Json()},
                  {"wrap", {material.wrap_u, material.wrap_v}},
                  {"alpha_cutoff", material.alpha_cutoff},
                  {"see_through", material.see_through},
                  {"double_sided", material.double_sided},
                  {"pixelated", material.pixelated}};
    });
  }

  std::string finish() && {
    std::string index = index_.dump();
    index.resize((index.size() + 3) / 4 * 4, ' ');
    const auto length = static_cast<std::uint32_t>(index.size());
    data_.insert(0, std::string{reinterpret_cast<const char*>(&length), sizeof length} + index);

    uLongf size = compressBound(data_.size());
    std::string packed(size, '\0');
    if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
                  reinterpret_cast<const Bytef*>(data_.data()), data_.size(), Z_BEST_SPEED) != Z_OK) {
      throw std::bad_alloc{};
    }
    require_within(size, largest_packed_asset, "when compressed");
    return packed.substr(0, size);
  }

 private:
  std::size_t add(const Mesh& mesh) {
    return once("meshes", &mesh,
                [&] { return Json{{"vertices", append(mesh.vertices)}, {"indices", append(mesh.indices)}}; });
  }

  std::size_t add(const Image& image) {
    return once("textures", &image, [&] {
      return Json{{"width", image.width}, {"height", image.height}, {"pixels", append(image.rgba)}};
    });
  }

  template <class Describe>
  std::size_t once(const char* list, const void* thing, Describe describe) {
    const auto [place, is_new] = places_.try_emplace(thing, index_[list].size());
    if (is_new) index_[list].push_back(describe());
    return place->second;
  }

  /// Gives the offset and the length in bytes. Both are multiples of four.
  template <class T>
  Json append(const std::vector<T>& values) {
    const std::size_t offset = data_.size();
    const std::size_t bytes = values.size() * sizeof(T);
    require_within(offset + bytes, largest_unpacked_asset, "in memory");
    data_.append(reinterpret_cast<const char*>(values.data()), bytes);
    return {offset, bytes};
  }

  Json index_{{"parts", Json::array()},
              {"meshes", Json::array()},
              {"materials", Json::array()},
              {"textures", Json::array()}};
  std::map<const void*, std::size_t> places_;
  std::string data_;
};

}  // namespace

std::string pack(const Model& model) {
  Packer packer;
  for (const Part& part : model.parts) packer.add(part);
  return std::move(packer).finish();
}

std::string pack(const Material& material) {
  Packer packer;
  packer.add(material);
  return std::move(packer).finish();
}

}  // namespace orrery::server
