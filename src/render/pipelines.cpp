#include "pipelines.hpp"

#include <array>
#include <cstddef>
#include <orrery/scene/model.hpp>

#include "shaders.hpp"

namespace orrery::render {
namespace {

constexpr std::array<WGPUVertexAttribute, 4> vertex_attributes{{
    {WGPUVertexFormat_Float32x3, offsetof(Vertex, position), 0},
    {WGPUVertexFormat_Float32x3, offsetof(Vertex, normal), 1},
    {WGPUVertexFormat_Float32x2, offsetof(Vertex, uv), 2},
    {WGPUVertexFormat_Float32x4, offsetof(Vertex, colour), 3},
}};
constexpr WGPUVertexAttribute slot_attribute{WGPUVertexFormat_Uint32, 0, 4};
constexpr std::array<WGPUVertexBufferLayout, 2> surface_buffers{{
    {WGPUVertexStepMode_Instance, sizeof(std::uint32_t), 1, &slot_attribute},
    {WGPUVertexStepMode_Vertex, sizeof(Vertex), vertex_attributes.size(), vertex_attributes.data()},
}};

constexpr WGPUBindGroupLayoutEntry read_only_storage{
    .visibility = WGPUShaderStage_Vertex | WGPUShaderStage_Fragment,
    .buffer = {.type = WGPUBufferBindingType_ReadOnlyStorage}};

}  // namespace

struct Pipelines::Recipe {
  std::string_view vertex;
  std::string_view fragment;
  std::size_t bind_groups = 0;
  std::span<const WGPUVertexBufferLayout> buffers;
  WGPUPrimitiveState primitive{};
  Viewer viewer = Viewer::camera;
};

Pipelines::Pipelines(Gpu& gpu, WGPUBindGroupLayout material_layout)
    : gpu_{gpu},
      shader_{gpu.shader(std::string{shaders::draw} + shaders::clip)},
      scene_layout_{gpu.layout({read_only_storage, read_only_storage})},
      material_layout_{material_layout},
      shadow_layout_{gpu.layout({{.visibility = WGPUShaderStage_Fragment,
                                  .texture = {.sampleType = WGPUTextureSampleType_Depth,
                                              .viewDimension = WGPUTextureViewDimension_2D}},
                                 {.visibility = WGPUShaderStage_Fragment,
                                  .sampler = {.type = WGPUSamplerBindingType_Comparison}}})},
      sky_{compile({.vertex = "sky_vertex",
                    .fragment = "sky_fragment",
                    .bind_groups = 1,
                    .primitive = {.topology = WGPUPrimitiveTopology_TriangleStrip}})} {}

WGPURenderPipeline Pipelines::surface(Surface kind) {
  RenderPipeline& known = surfaces_[kind];
  if (known != nullptr) return known;
  const bool lit = kind.viewer == Viewer::camera;
  const std::string vertex =
      std::string{kind.clipped ? "clipped_" : ""} + (lit ? "lit_vertex" : "shadow_vertex");
  return known =
             compile({.vertex = vertex,
                      .fragment = lit ? "lit_fragment" : "shadow_fragment",
                      .bind_groups = lit ? 3U : 2U,
                      .buffers = std::span{surface_buffers}.first(kind.clipped ? 1 : 2),
                      .primitive = {.topology = WGPUPrimitiveTopology_TriangleList,
                                    .frontFace = kind.mirrored ? WGPUFrontFace_CW : WGPUFrontFace_CCW,
                                    .cullMode = kind.double_sided ? WGPUCullMode_None : WGPUCullMode_Back},
                      .viewer = kind.viewer});
}

RenderPipeline Pipelines::compile(const Recipe& recipe) {
  const std::array<WGPUBindGroupLayout, 3> groups{scene_layout_, material_layout_, shadow_layout_};
  const WGPUPipelineLayoutDescriptor group_list{.bindGroupLayoutCount = recipe.bind_groups,
                                                .bindGroupLayouts = groups.data()};
  const Owned<WGPUPipelineLayout, wgpuPipelineLayoutRelease> layout{
      wgpuDeviceCreatePipelineLayout(gpu_.device(), &group_list)};

  const bool lit = recipe.viewer == Viewer::camera;
  // Alpha chooses how many of a pixel's samples are covered, which needs no sorting. The picture stays
  // opaque.
  const WGPUColorTargetState target{.format = colour_format,
                                    .writeMask = WGPUColorWriteMask_All & ~WGPUColorWriteMask_Alpha};
  const WGPUFragmentState fragment{.module = shader_,
                                   .entryPoint = to_wgpu(recipe.fragment),
                                   .targetCount = lit ? 1U : 0U,
                                   .targets = &target};
  const WGPUDepthStencilState depth{.format = lit ? depth_format : shadow_format,
                                    .depthWriteEnabled = WGPUOptionalBool_True,
                                    .depthCompare = WGPUCompareFunction_GreaterEqual};
  const WGPURenderPipelineDescriptor descriptor{.layout = layout,
                                                .vertex = {.module = shader_,
                                                           .entryPoint = to_wgpu(recipe.vertex),
                                                           .bufferCount = recipe.buffers.size(),
                                                           .buffers = recipe.buffers.data()},
                                                .primitive = recipe.primitive,
                                                .depthStencil = &depth,
                                                .multisample = {.count = lit ? samples_per_pixel : 1,
                                                                .mask = ~0U,
                                                                .alphaToCoverageEnabled = lit ? 1U : 0U},
                                                .fragment = &fragment};
  return RenderPipeline{wgpuDeviceCreateRenderPipeline(gpu_.device(), &descriptor)};
}

}  // namespace orrery::render
