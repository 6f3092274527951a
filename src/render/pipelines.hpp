#pragma once

#include <map>

#include "gpu.hpp"
#include "records.hpp"

namespace orrery::render {

inline constexpr WGPUTextureFormat colour_format = WGPUTextureFormat_RGBA8UnormSrgb;
inline constexpr WGPUTextureFormat depth_format = WGPUTextureFormat_Depth32Float;
inline constexpr WGPUTextureFormat shadow_format = WGPUTextureFormat_Depth16Unorm;
inline constexpr std::uint32_t samples_per_pixel = 4;

/// The render pipelines, each compiled when it is first needed. Their bind groups are the scene (0),
/// a part's material (1) and, for the camera, the shadow map (2).
class Pipelines {
 public:
  struct Surface {
    Viewer viewer = Viewer::camera;
    bool mirrored = false;
    bool double_sided = false;
    bool clipped = false;

    friend auto operator<=>(const Surface&, const Surface&) = default;
  };

  Pipelines(Gpu& gpu, WGPUBindGroupLayout material_layout);

  WGPURenderPipeline surface(Surface kind);
  /// Fills a tile for each instance, from four vertices. It uses only the scene's bind group.
  [[nodiscard]] WGPURenderPipeline sky() const { return sky_; }

  [[nodiscard]] WGPUBindGroupLayout scene_layout() const { return scene_layout_; }
  [[nodiscard]] WGPUBindGroupLayout shadow_layout() const { return shadow_layout_; }

 private:
  struct Recipe;
  RenderPipeline compile(const Recipe& recipe);

  Gpu& gpu_;
  Shader shader_;
  BindGroupLayout scene_layout_;
  WGPUBindGroupLayout material_layout_;
  BindGroupLayout shadow_layout_;
  RenderPipeline sky_;
  std::map<Surface, RenderPipeline> surfaces_;
};

}  // namespace orrery::render
