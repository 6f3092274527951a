#pragma once

#include <array>
#include <map>

#include "gpu.hpp"
#include "records.hpp"

namespace orrery::render {

inline constexpr WGPUTextureFormat colour_format = WGPUTextureFormat_RGBA8UnormSrgb;
inline constexpr WGPUTextureFormat depth_format = WGPUTextureFormat_Depth32Float;
inline constexpr WGPUTextureFormat shadow_format = WGPUTextureFormat_Depth16Unorm;
inline constexpr WGPUTextureFormat pick_format = WGPUTextureFormat_R32Uint;
/// Of `Layers` in draw.wgsl.
inline constexpr std::array layer_formats{WGPUTextureFormat_RGBA16Float, WGPUTextureFormat_R16Float,
                                          WGPUTextureFormat_RGBA16Float};
inline constexpr std::uint32_t samples_per_pixel = 4;

/// What a draw of a surface is for.
enum class Purpose : std::uint8_t { shadow, solid, all_see_through, nearest_see_through, pick };

/// The render pipelines, each compiled when it is first needed. Those for surfaces have the bind groups
/// scene (0), a part's material (1) and, if they shade, the shadow map (2).
class Pipelines {
 public:
  struct Surface {
    Purpose purpose = Purpose::solid;
    Fit fit = Fit::inside;
    bool mirrored = false;
    bool double_sided = false;
    bool has_holes = false;
    bool has_texture = false;

    friend auto operator<=>(const Surface&, const Surface&) = default;
  };

  Pipelines(Gpu& gpu, WGPUBindGroupLayout material_layout);

  WGPURenderPipeline surface(Surface kind);
  /// Fills a tile for each instance, from four vertices. It uses only the scene's bind group.
  WGPURenderPipeline sky();
  /// These two cover the viewport, from three vertices: see blend.wgsl and present.wgsl.
  WGPURenderPipeline blend();
  WGPURenderPipeline present(WGPUTextureFormat format);

  [[nodiscard]] WGPUBindGroupLayout scene_layout() const { return scene_layout_; }
  [[nodiscard]] WGPUBindGroupLayout shadow_layout() const { return shadow_layout_; }
  [[nodiscard]] WGPUBindGroupLayout blend_layout() const { return blend_layout_; }
  [[nodiscard]] WGPUBindGroupLayout present_layout() const { return present_layout_; }

 private:
  RenderPipeline compile(Surface kind);
  RenderPipeline covering(std::string_view source, std::string_view fragment, WGPUBindGroupLayout layout,
                          const WGPUColorTargetState& target);

  Gpu& gpu_;
  Shader shader_;
  BindGroupLayout scene_layout_;
  WGPUBindGroupLayout material_layout_;
  BindGroupLayout shadow_layout_;
  BindGroupLayout blend_layout_;
  BindGroupLayout present_layout_;
  std::map<Surface, RenderPipeline> surfaces_;
  RenderPipeline sky_;
  RenderPipeline blend_;
  std::map<WGPUTextureFormat, RenderPipeline> presents_;
};

}  // namespace orrery::render
