#include "painter.hpp"

#include "views.hpp"

namespace orrery::render {
namespace {

constexpr WGPUColor gap_colour{1, 1, 1, 1};

/// WebGPU copies a texture to a buffer in rows of a multiple of 256 bytes.
std::uint32_t row_bytes(std::uint32_t width) { return (4 * width + 255) / 256 * 256; }

WGPURenderPassDepthStencilAttachment cleared_depth(const Texture& texture, WGPUStoreOp store) {
  return {.view = texture.view, .depthLoadOp = WGPULoadOp_Clear, .depthStoreOp = store, .depthClearValue = 0};
}

}  // namespace

Painter::Painter(Gpu& gpu, WGPUBindGroupLayout material_layout)
    : gpu_{gpu}, pipelines_{gpu, material_layout} {
  const WGPUSamplerDescriptor descriptor{.magFilter = WGPUFilterMode_Linear,
                                         .minFilter = WGPUFilterMode_Linear,
                                         .compare = WGPUCompareFunction_GreaterEqual,
                                         .maxAnisotropy = 1};
  shadow_sampler_ = Sampler{wgpuDeviceCreateSampler(gpu.device(), &descriptor)};
}

void Painter::fit_targets(const TileGrid& grid) {
  const WGPUExtent3D size{grid.width(), grid.height(), 1};
  const glm::uvec2 shadow_size = shadow_map_size(grid);
  if (size.width == targets_.size.width && size.height == targets_.size.height &&
      shadow_size == targets_.shadow_size) {
    return;
  }
  const auto target = [this](WGPUExtent3D extent, WGPUTextureFormat format, std::uint32_t samples,
                             WGPUTextureUsage usage = WGPUTextureUsage_None) {
    return gpu_.texture("the picture", {.usage = usage | WGPUTextureUsage_RenderAttachment,
                                        .size = extent,
                                        .format = format,
                                        .sampleCount = samples});
  };
  targets_ = {};  // Frees the old ones first.
  targets_ = {.size = size,
              .shadow_size = shadow_size,
              .samples = target(size, colour_format, samples_per_pixel),
              .depth = target(size, depth_format, samples_per_pixel),
              .picture = target(size, colour_format, 1, WGPUTextureUsage_CopySrc),
              .shadow_map = target({shadow_size.x, shadow_size.y, 1}, shadow_format, 1,
                                   WGPUTextureUsage_TextureBinding),
              .readback = gpu_.buffer("the picture", std::uint64_t{row_bytes(size.width)} * size.height,
                                      WGPUBufferUsage_MapRead)};
}

void Painter::paint(WGPUCommandEncoder encoder, const Frame& frame) {
  fit_targets(frame.grid);
  const BindGroup scene = gpu_.bind(pipelines_.scene_layout(), {frame.instances, frame.views});
  paint_shadows(encoder, frame, scene);
  paint_tiles(encoder, frame, scene);

  const WGPUTexelCopyTextureInfo from{.texture = targets_.picture.handle, .aspect = WGPUTextureAspect_All};
  const WGPUTexelCopyBufferInfo to{
      .layout = {.bytesPerRow = row_bytes(targets_.size.width), .rowsPerImage = targets_.size.height},
      .buffer = targets_.readback};
  wgpuCommandEncoderCopyTextureToBuffer(encoder, &from, &to, &targets_.size);
}

void Painter::paint_shadows(WGPUCommandEncoder encoder, const Frame& frame, WGPUBindGroup scene) {
  const auto depth = cleared_depth(targets_.shadow_map, WGPUStoreOp_Store);
  const WGPURenderPassDescriptor descriptor{.depthStencilAttachment = &depth};
  const RenderPass pass{wgpuCommandEncoderBeginRenderPass(encoder, &descriptor)};
  wgpuRenderPassEncoderSetBindGroup(pass, 0, scene, 0, nullptr);
  draw_surfaces(pass, frame.list, Viewer::sun);
  wgpuRenderPassEncoderEnd(pass);
}

void Painter::paint_tiles(WGPUCommandEncoder encoder, const Frame& frame, WGPUBindGroup scene) {
  const BindGroup shadows = gpu_.bind(
      pipelines_.shadow_layout(), {{.textureView = targets_.shadow_map.view}, {.sampler = shadow_sampler_}});
  const WGPURenderPassColorAttachment colour{.view = targets_.samples.view,
                                             .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                             .resolveTarget = targets_.picture.view,
                                             .loadOp = WGPULoadOp_Clear,
                                             .storeOp = WGPUStoreOp_Discard,
                                             .clearValue = gap_colour};
  const auto depth = cleared_depth(targets_.depth, WGPUStoreOp_Discard);
  const WGPURenderPassDescriptor descriptor{
      .colorAttachmentCount = 1, .colorAttachments = &colour, .depthStencilAttachment = &depth};
  const RenderPass pass{wgpuCommandEncoderBeginRenderPass(encoder, &descriptor)};
  wgpuRenderPassEncoderSetBindGroup(pass, 0, scene, 0, nullptr);
  wgpuRenderPassEncoderSetBindGroup(pass, 2, shadows, 0, nullptr);
  draw_surfaces(pass, frame.list, Viewer::camera);
  wgpuRenderPassEncoderSetPipeline(pass, pipelines_.sky());
  wgpuRenderPassEncoderDraw(pass, 4, frame.worlds, 0, 0);
  wgpuRenderPassEncoderEnd(pass);
}

void Painter::draw_surfaces(WGPURenderPassEncoder pass, const DrawList& list, Viewer viewer) {
  for (const IndirectDraw& draw : list.draws) {
    if (draw.viewer != viewer) continue;
    const GpuPart& part = *draw.part;
    wgpuRenderPassEncoderSetPipeline(
        pass, pipelines_.surface({viewer, draw.mirrored, part.double_sided, draw.clipped}));
    wgpuRenderPassEncoderSetBindGroup(pass, 1, part.material, 0, nullptr);
    wgpuRenderPassEncoderSetVertexBuffer(pass, 0, list.slots, draw.slots_offset, WGPU_WHOLE_SIZE);
    if (draw.clipped) {
      wgpuRenderPassEncoderDrawIndirect(pass, list.commands, draw.command_offset);
      continue;
    }
    wgpuRenderPassEncoderSetVertexBuffer(pass, 1, part.mesh->vertices, 0, WGPU_WHOLE_SIZE);
    wgpuRenderPassEncoderSetIndexBuffer(pass, part.mesh->indices, WGPUIndexFormat_Uint32, 0, WGPU_WHOLE_SIZE);
    wgpuRenderPassEncoderDrawIndexedIndirect(pass, list.commands, draw.command_offset);
  }
}

Image Painter::read_picture() {
  Image image{targets_.size.width, targets_.size.height, {}};
  image.rgba.reserve(std::size_t{4} * image.width * image.height);
  gpu_.read(targets_.readback, [&image](const std::uint8_t* row) {
    for (std::uint32_t y = 0; y < image.height; ++y, row += row_bytes(image.width)) {
      image.rgba.insert(image.rgba.end(), row, row + std::size_t{4} * image.width);
    }
  });
  return image;
}

}  // namespace orrery::render
