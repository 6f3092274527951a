#pragma once

#include <map>
#include <orrery/scene/assets.hpp>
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
  const GpuMesh* mesh = nullptr;
  BindGroup material;  ///< Its `PartRecord`, texture, sampler and corners.
  bool mirrored = false;
  bool double_sided = false;
};

struct GpuModel {
  std::shared_ptr<const Model> source;
  std::uint32_t index = 0;
  std::vector<GpuPart> parts;
};

/// A model has two batches, since mirrored instances wind the other way and are drawn apart.
constexpr std::uint32_t batch_of(std::uint32_t model, bool mirrored) {
  return 2 * model + (mirrored ? 1 : 0);
}
constexpr std::uint32_t model_of(std::uint32_t batch) { return batch / 2; }

/// Uploads each model, mesh and texture once, when it is first drawn.
class GpuModels {
 public:
  GpuModels(Gpu& gpu, std::shared_ptr<const Assets> assets);

  /// Throws if the assets have no such model.
  const GpuModel& get(AssetId id);

  [[nodiscard]] const std::map<AssetId, GpuModel>& all() const { return models_; }
  [[nodiscard]] std::uint32_t batches() const { return static_cast<std::uint32_t>(2 * models_.size()); }
  [[nodiscard]] WGPUBindGroupLayout material_layout() const { return material_layout_; }

 private:
  template <class T>
  Buffer upload(std::span<const T> values, WGPUBufferUsage usage);
  GpuPart upload(const Part& part);
  const GpuMesh& mesh(const std::shared_ptr<const Mesh>& source);
  WGPUTextureView texture(const std::shared_ptr<const Image>& source);
  WGPUSampler sampler(Wrap u, Wrap v);

  Gpu& gpu_;
  std::shared_ptr<const Assets> assets_;
  BindGroupLayout material_layout_;
  std::map<AssetId, GpuModel> models_;
  std::map<std::shared_ptr<const Mesh>, GpuMesh> meshes_;
  std::map<std::shared_ptr<const Image>, Texture> textures_;
  std::map<std::pair<Wrap, Wrap>, Sampler> samplers_;
};

}  // namespace orrery::render
