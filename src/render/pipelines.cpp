#include "pipelines.hpp"

#include <cstddef>
#include <orrery/scene/model.hpp>
#include <vector>

#include "shaders.hpp"

namespace orrery::render {
namespace {

constexpr std::array<WGPUVertexAttribute, 4> vertex_attributes{{
    {WGPUVertexFormat_Float32x3, offsetof(Vertex, position), 0},
    {WGPUVertexFormat_Float32x3, offsetof(Vertex, normal), 1},
    {WGPUVertexFormat_Float32x2, offsetof(Vertex, uv), 2},
    {WGPUVertexFormat_Float32x4, offsetof(Vertex, colour), 3},
}};
constexpr WGPUVertexAttribute index_attribute{WGPUVertexFormat_Uint32, 0, 4};
constexpr std::array<WGPUVertexBufferLayout, 2> surface_buffers{{
    {WGPUVertexStepMode_Instance, sizeof(std::uint32_t), 1, &index_attribute},
    {WGPUVertexStepMode_Vertex, sizeof(Vertex), vertex_attributes.size(), vertex_attributes.data()},
}};

constexpr WGPUBlendState weighted(WGPUBlendFactor source, WGPUBlendFactor destination) {
  return {{WGPUBlendOperation_Add, source, destination}, {WGPUBlendOperation_Add, source, destination}};
}
constexpr WGPUBlendState adding = weighted(WGPUBlendFactor_One, WGPUBlendFactor_One);
constexpr WGPUBlendState dimming = weighted(WGPUBlendFactor_Zero, WGPUBlendFactor_OneMinusSrc);
constexpr WGPUBlendState laying_over = weighted(WGPUBlendFactor_One, WGPUBlendFactor_SrcAlpha);

constexpr WGPUColorTargetState target(WGPUTextureFormat format, bool written = true,
                                      const WGPUBlendState* blend = nullptr) {
  return {.format = format,
          .blend = blend,
          .writeMask = written ? WGPUColorWriteMask_All : WGPUColorWriteMask_None};
}

WGPUDepthStencilState depth_test(WGPUTextureFormat format, bool writes = true) {
  return {.format = format,
          .depthWriteEnabled = writes ? WGPUOptionalBool_True : WGPUOptionalBool_False,
          .depthCompare = WGPUCompareFunction_GreaterEqual};
}

struct Output {
  std::string_view fragment;
  std::vector<WGPUColorTargetState> targets;
};

Output output_for(Purpose purpose) {
  if (purpose == Purpose::shadow) return {"shadow_fragment", {}};
  if (purpose == Purpose::solid) return {"solid_fragment", {target(colour_format)}};
  if (purpose == Purpose::pick) return {"pick_fragment", {target(pick_format)}};
  const bool all = purpose == Purpose::all_see_through;
  return {"see_through_fragment",
          {target(layer_formats[0], all, &adding), target(layer_formats[1], all, &dimming),
           target(layer_formats[2], !all)}};
}

}  // namespace

Pipelines::Pipelines(Gpu& gpu, WGPUBindGroupLayout material_layout)
    : gpu_{gpu},
      shader_{gpu.shader(std::string{shaders::draw} + shaders::clip)},
      scene_layout_{
          gpu.layout({storage_entry(WGPUShaderStage_Vertex), storage_entry(WGPUShaderStage_Vertex)})},
      material_layout_{material_layout},
      shadow_layout_{gpu.layout({texture_entry(WGPUTextureSampleType_Depth),
                                 {.visibility = WGPUShaderStage_Fragment,
                                  .sampler = {.type = WGPUSamplerBindingType_Comparison}}})},
      blend_layout_{gpu.layout({texture_entry(), texture_entry(), texture_entry()})},
      present_layout_{gpu.layout({texture_entry()})} {}

WGPURenderPipeline Pipelines::surface(Surface kind) {
  if (kind.purpose != Purpose::shadow && kind.purpose != Purpose::solid) kind.has_holes = true;
  if (kind.purpose == Purpose::shadow && !kind.has_holes) kind.has_texture = false;
  RenderPipeline& known = surfaces_[kind];
  if (known == nullptr) known = compile(kind);
  return known;
}

RenderPipeline Pipelines::compile(Surface kind) {
  const bool is_shadow = kind.purpose == Purpose::shadow;
  const bool shades = !is_shadow && kind.purpose != Purpose::pick;
  const bool is_clipped = kind.fit == Fit::beyond;
  const std::string vertex =
      std::string{is_clipped ? "clipped_" : ""} + (is_shadow ? "shadow_vertex" : "lit_vertex");
  const Output output = output_for(kind.purpose);
  const std::array<WGPUConstantEntry, 3> constants{{
      {.key = to_wgpu("crosses_tile"), .value = kind.fit != Fit::inside ? 1.0 : 0.0},
      {.key = to_wgpu("has_holes"), .value = kind.has_holes ? 1.0 : 0.0},
      {.key = to_wgpu("has_texture"), .value = kind.has_texture ? 1.0 : 0.0},
  }};
  const WGPUFragmentState fragment{.module = shader_,
                                   .entryPoint = to_wgpu(output.fragment),
                                   .constantCount = constants.size(),
                                   .constants = constants.data(),
                                   .targetCount = output.targets.size(),
                                   .targets = output.targets.data()};
  const bool only_depth = is_shadow && kind.fit == Fit::inside && !kind.has_holes;
  const WGPUDepthStencilState depth =
      depth_test(is_shadow ? shadow_format : depth_format, kind.purpose != Purpose::all_see_through);
  const std::array<WGPUBindGroupLayout, 3> groups{scene_layout_, material_layout_, shadow_layout_};
  return gpu_.render_pipeline(
      {.vertex = {.module = shader_,
                  .entryPoint = to_wgpu(vertex),
                  .bufferCount = is_clipped ? 1U : 2U,
                  .buffers = surface_buffers.data()},
       .primitive = {.topology = WGPUPrimitiveTopology_TriangleList,
                     .frontFace = kind.mirrored ? WGPUFrontFace_CW : WGPUFrontFace_CCW,
                     .cullMode = kind.double_sided ? WGPUCullMode_None : WGPUCullMode_Back},
       .depthStencil = &depth,
       .multisample = {.count = shades ? samples_per_pixel : 1},
       .fragment = only_depth ? nullptr : &fragment},
      std::span{groups}.first(shades ? 3 : 2));
}

WGPURenderPipeline Pipelines::sky() {
  if (sky_ != nullptr) return sky_;
  const WGPUColorTargetState colour = target(colour_format);
  const WGPUFragmentState fragment{
      .module = shader_, .entryPoint = to_wgpu("sky_fragment"), .targetCount = 1, .targets = &colour};
  const WGPUDepthStencilState depth = depth_test(depth_format, false);
  const std::array<WGPUBindGroupLayout, 1> groups{scene_layout_};
  return sky_ = gpu_.render_pipeline({.vertex = {.module = shader_, .entryPoint = to_wgpu("sky_vertex")},
                                      .primitive = {.topology = WGPUPrimitiveTopology_TriangleStrip},
                                      .depthStencil = &depth,
                                      .multisample = {.count = samples_per_pixel},
                                      .fragment = &fragment},
                                     groups);
}

WGPURenderPipeline Pipelines::blend() {
  if (blend_ != nullptr) return blend_;
  WGPUColorTargetState colour = target(colour_format, true, &laying_over);
  colour.writeMask &= ~WGPUColorWriteMask_Alpha;  // The picture stays opaque.
  return blend_ = covering(shaders::blend, "blend", blend_layout_, colour);
}

WGPURenderPipeline Pipelines::present(WGPUTextureFormat format) {
  RenderPipeline& known = presents_[format];
  if (known == nullptr) known = covering(shaders::present, "present", present_layout_, target(format));
  return known;
}

RenderPipeline Pipelines::covering(std::string_view source, std::string_view fragment,
                                   WGPUBindGroupLayout layout, const WGPUColorTargetState& target) {
  const Shader module = gpu_.shader(source);
  const WGPUFragmentState state{
      .module = module, .entryPoint = to_wgpu(fragment), .targetCount = 1, .targets = &target};
  return gpu_.render_pipeline({.vertex = {.module = module, .entryPoint = to_wgpu("cover")},
                               .primitive = {.topology = WGPUPrimitiveTopology_TriangleList},
                               .fragment = &state},
                              {&layout, 1});
}

}  // namespace orrery::render
