#pragma once

#include <map>
#include <orrery/scene/assets.hpp>
#include <orrery/scene/components.hpp>
#include <vector>

#include "gpu.hpp"

namespace orrery::render {

struct GpuMesh {
  Buffer vertices;
  Buffer indices;
  Buffer corners;  ///< Three for each triangle, if the mesh is coarse enough to be clipped.
  std::uint32_t index_count = 0;
};

struct GpuPart {
  std::shared_ptr<const GpuMesh> mesh;
  std::shared_ptr<const Texture> texture;  ///< Null if it is plain.
  BindGroup material;                      ///< Its `PartRecord`, texture, sampler and corners.
  bool mirrored = false;
  bool double_sided = false;
  bool has_holes = false;
  bool see_through = false;
};

/// A model with its own materials, or with one other in their place.
struct Look {
  std::vector<std::weak_ptr<const void>> sources;  ///< The assets that it is a copy of.
  Bounds bounds;
  std::size_t triangles = 0;
  std::uint32_t index = 0;
  std::vector<GpuPart> parts;
};

/// Uploads each model, mesh and texture once, when it is first drawn. It holds no asset.
class Looks {
 public:
  /// The values of a model's id and a material's.
  using Key = std::pair<std::uint64_t, std::uint64_t>;

  Looks(Gpu& gpu, std::shared_ptr<const Assets> assets);

  /// Throws if the assets have no such model or material.
  const Look& get(const Drawn& drawn);
  /// Frees the copies of freed assets, but for the looks that an instance still has.
  void drop_freed(FunctionRef<bool(std::uint32_t look)> is_in_use);

  [[nodiscard]] const Look& operator[](std::uint32_t index) const { return *by_index_[index]; }
  /// Every index is below this.
  [[nodiscard]] std::size_t end() const { return by_index_.size(); }
  [[nodiscard]] std::size_t meshes() const { return meshes_.size(); }
  [[nodiscard]] std::size_t textures() const { return textures_.size(); }
  [[nodiscard]] WGPUBindGroupLayout material_layout() const { return material_layout_; }

 private:
  template <class Copy>
  struct Copied {
    std::weak_ptr<const void> source;  ///< Once it has expired, its address may be another's.
    std::weak_ptr<const Copy> copy;
  };
  template <class Source, class Copy>
  using Copies = std::map<const Source*, Copied<Copy>>;

  template <class T>
  Buffer upload(std::span<const T> values, WGPUBufferUsage usage);
  GpuPart upload(const Part& part, const Material& material);
  GpuMesh upload(const Mesh& mesh);
  Texture upload(Image image);
  template <class Source, class Copy>
  std::shared_ptr<const Copy> copy_of(const std::shared_ptr<const Source>& source,
                                      Copies<Source, Copy>& copies);
  WGPUSampler sampler(const Material& material);

  Gpu& gpu_;
  std::shared_ptr<const Assets> assets_;
  BindGroupLayout material_layout_;
  std::map<Key, Look> looks_;
  std::vector<const Look*> by_index_;
  std::vector<std::uint32_t> free_indices_;
  Copies<Mesh, GpuMesh> meshes_;
  Copies<Image, Texture> textures_;
  Texture white_;
  std::map<std::tuple<Wrap, Wrap, bool>, Sampler> samplers_;
};

}  // namespace orrery::render
