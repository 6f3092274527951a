#pragma once

#include "canvases.hpp"
#include "culler.hpp"

namespace orrery::render {

/// Turns a round's culled draws into its atlas: the shadow map, the solid surfaces, then the see-through
/// ones.
class Painter {
 public:
  Painter(Gpu& gpu, Pipelines& pipelines);

  /// Returns the atlas, which is good until the next call.
  WGPUTexture paint(WGPUCommandEncoder encoder, const Round& round, const DrawList& list);
  /// For a round of one pixel: the index in the buffer of the instance there. Submits, and waits.
  std::optional<std::uint32_t> pick(WGPUCommandEncoder encoder, const DrawList& list);

  /// How many have been made.
  [[nodiscard]] std::size_t draws() const { return draws_; }

 private:
  struct Job;

  void paint_shadows(const Job& job);
  void paint_solids(const Job& job, bool keeps_depth);
  void paint_see_through(const Job& job);
  void draw_surfaces(WGPURenderPassEncoder pass, const DrawList& list, Layer layer, Purpose purpose);

  Gpu& gpu_;
  Pipelines& pipelines_;
  Canvases canvases_;
  Sampler shadow_sampler_;
  std::size_t draws_ = 0;
};

inline WGPURenderPassColorAttachment cleared(WGPUTextureView view, WGPUColor colour = {}) {
  return {.view = view,
          .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
          .loadOp = WGPULoadOp_Clear,
          .storeOp = WGPUStoreOp_Store,
          .clearValue = colour};
}

/// A pass over the top left `size` of its attachments, with `group` as group 0 unless that is null.
RenderPass begin_pass(WGPUCommandEncoder encoder, std::span<const WGPURenderPassColorAttachment> colours,
                      const WGPURenderPassDepthStencilAttachment* depth, glm::uvec2 size,
                      WGPUBindGroup group);

}  // namespace orrery::render
