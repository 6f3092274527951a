#include "painter.hpp"

#include <algorithm>
#include <cstring>

namespace orrery::render {
namespace {

WGPURenderPassColorAttachment resolved(const Canvas::Sampled& texture, WGPUColor colour = {}) {
  WGPURenderPassColorAttachment attachment = cleared(texture.samples.view, colour);
  attachment.resolveTarget = texture.pixels.view;
  attachment.storeOp = WGPUStoreOp_Discard;
  return attachment;
}

WGPURenderPassDepthStencilAttachment depth_of(const Texture& texture, WGPULoadOp load, bool is_kept) {
  return {.view = texture.view,
          .depthLoadOp = load,
          .depthStoreOp = is_kept ? WGPUStoreOp_Store : WGPUStoreOp_Discard,
          .depthClearValue = 0};
}

}  // namespace

RenderPass begin_pass(WGPUCommandEncoder encoder, std::span<const WGPURenderPassColorAttachment> colours,
                      const WGPURenderPassDepthStencilAttachment* depth, glm::uvec2 size,
                      WGPUBindGroup group) {
  const WGPURenderPassDescriptor descriptor{.colorAttachmentCount = colours.size(),
                                            .colorAttachments = colours.data(),
                                            .depthStencilAttachment = depth};
  RenderPass pass{wgpuCommandEncoderBeginRenderPass(encoder, &descriptor)};
  wgpuRenderPassEncoderSetViewport(pass, 0, 0, static_cast<float>(size.x), static_cast<float>(size.y), 0, 1);
  if (group != nullptr) wgpuRenderPassEncoderSetBindGroup(pass, 0, group, 0, nullptr);
  return pass;
}

struct Painter::Job {
  WGPUCommandEncoder encoder;
  const Round& round;
  const DrawList& list;
  const Canvas& canvas;
  BindGroup scene;
  BindGroup shadows;
};

Painter::Painter(Gpu& gpu, Pipelines& pipelines) : gpu_{gpu}, pipelines_{pipelines}, canvases_{gpu} {
  const WGPUSamplerDescriptor descriptor{.magFilter = WGPUFilterMode_Linear,
                                         .minFilter = WGPUFilterMode_Linear,
                                         .compare = WGPUCompareFunction_GreaterEqual,
                                         .maxAnisotropy = 1};
  shadow_sampler_ = Sampler{wgpuDeviceCreateSampler(gpu.device(), &descriptor)};
}

WGPUTexture Painter::paint(WGPUCommandEncoder encoder, const Round& round, const DrawList& list) {
  const bool has_see_through = std::ranges::count(list.draws, Layer::see_through, &IndirectDraw::layer) > 0;
  const Canvas& canvas = canvases_.get(round, has_see_through);
  const Job job{encoder,
                round,
                list,
                canvas,
                gpu_.bind(pipelines_.scene_layout(), {list.placed, list.views}),
                gpu_.bind(pipelines_.shadow_layout(),
                          {{.textureView = canvas.shadow_map.view}, {.sampler = shadow_sampler_}})};
  paint_shadows(job);
  paint_solids(job, has_see_through);
  if (has_see_through) paint_see_through(job);
  return canvas.picture.pixels.handle;
}

void Painter::paint_shadows(const Job& job) {
  const auto depth = depth_of(job.canvas.shadow_map, WGPULoadOp_Clear, true);
  const RenderPass pass = begin_pass(job.encoder, {}, &depth, job.round.shadow_size, job.scene);
  draw_surfaces(pass, job.list, Layer::shadow, Purpose::shadow);
  wgpuRenderPassEncoderEnd(pass);
}

void Painter::paint_solids(const Job& job, bool keeps_depth) {
  const auto depth = depth_of(job.canvas.depth, WGPULoadOp_Clear, keeps_depth);
  const RenderPass pass =
      begin_pass(job.encoder, std::array{resolved(job.canvas.picture)}, &depth, job.round.size, job.scene);
  wgpuRenderPassEncoderSetBindGroup(pass, 2, job.shadows, 0, nullptr);
  draw_surfaces(pass, job.list, Layer::solid, Purpose::solid);
  wgpuRenderPassEncoderSetPipeline(pass, pipelines_.sky());
  wgpuRenderPassEncoderDraw(pass, 4, static_cast<std::uint32_t>(job.round.shots.size()), 0, 0);
  wgpuRenderPassEncoderEnd(pass);
}

void Painter::paint_see_through(const Job& job) {
  const std::vector<Canvas::Sampled>& layers = job.canvas.layers;
  const auto depth = depth_of(job.canvas.depth, WGPULoadOp_Load, false);
  const std::array targets{resolved(layers[0]), resolved(layers[1], {1, 1, 1, 1}), resolved(layers[2])};
  const RenderPass pass = begin_pass(job.encoder, targets, &depth, job.round.size, job.scene);
  wgpuRenderPassEncoderSetBindGroup(pass, 2, job.shadows, 0, nullptr);
  draw_surfaces(pass, job.list, Layer::see_through, Purpose::all_see_through);
  draw_surfaces(pass, job.list, Layer::see_through, Purpose::nearest_see_through);
  wgpuRenderPassEncoderEnd(pass);

  const BindGroup sums = gpu_.bind(pipelines_.blend_layout(), {{.textureView = layers[0].pixels.view},
                                                               {.textureView = layers[1].pixels.view},
                                                               {.textureView = layers[2].pixels.view}});
  WGPURenderPassColorAttachment picture = cleared(job.canvas.picture.pixels.view);
  picture.loadOp = WGPULoadOp_Load;
  const RenderPass blending = begin_pass(job.encoder, {&picture, 1}, nullptr, job.round.size, sums);
  wgpuRenderPassEncoderSetPipeline(blending, pipelines_.blend());
  wgpuRenderPassEncoderDraw(blending, 3, 1, 0, 0);
  wgpuRenderPassEncoderEnd(blending);
}

std::optional<std::uint32_t> Painter::pick(WGPUCommandEncoder encoder, const DrawList& list) {
  const glm::uvec2 pixel{1};
  const Texture ids = make_attachment(gpu_, pixel, pick_format);
  const Texture depths = make_attachment(gpu_, pixel, depth_format);
  const auto depth = depth_of(depths, WGPULoadOp_Clear, false);
  const BindGroup scene = gpu_.bind(pipelines_.scene_layout(), {list.placed, list.views});
  const RenderPass pass = begin_pass(encoder, std::array{cleared(ids.view)}, &depth, pixel, scene);
  draw_surfaces(pass, list, Layer::solid, Purpose::pick);
  draw_surfaces(pass, list, Layer::see_through, Purpose::pick);
  wgpuRenderPassEncoderEnd(pass);
  gpu_.submit(encoder);

  std::uint32_t id = 0;
  std::memcpy(&id, gpu_.read(ids.handle, 1, 1).data(), sizeof id);
  return id != 0 ? std::optional{id - 1} : std::nullopt;
}

void Painter::draw_surfaces(WGPURenderPassEncoder pass, const DrawList& list, Layer layer, Purpose purpose) {
  for (const IndirectDraw& draw : list.draws) {
    if (draw.layer != layer) continue;
    ++draws_;
    const GpuPart& part = *draw.part;
    wgpuRenderPassEncoderSetPipeline(
        pass, pipelines_.surface({purpose, draw.fit, draw.mirrored, part.double_sided, part.has_holes,
                                  part.texture != nullptr}));
    wgpuRenderPassEncoderSetBindGroup(pass, 1, part.material, 0, nullptr);
    wgpuRenderPassEncoderSetVertexBuffer(pass, 0, list.lists, draw.list_offset, WGPU_WHOLE_SIZE);
    if (draw.fit == Fit::beyond) {
      wgpuRenderPassEncoderDrawIndirect(pass, list.commands, draw.command_offset);
      continue;
    }
    wgpuRenderPassEncoderSetVertexBuffer(pass, 1, part.mesh->vertices, 0, WGPU_WHOLE_SIZE);
    wgpuRenderPassEncoderSetIndexBuffer(pass, part.mesh->indices, WGPUIndexFormat_Uint32, 0, WGPU_WHOLE_SIZE);
    wgpuRenderPassEncoderDrawIndexedIndirect(pass, list.commands, draw.command_offset);
  }
}

}  // namespace orrery::render
