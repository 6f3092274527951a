#pragma once

#include <orrery/render/tiles.hpp>

#include "culler.hpp"
#include "pipelines.hpp"

namespace orrery::render {

/// Turns culled draws into a picture: first the shadow map, then the lit tiles.
class Painter {
 public:
  struct Frame {
    TileGrid grid;
    std::uint32_t worlds = 0;
    WGPUBindGroupEntry instances{};
    WGPUBindGroupEntry views{};
    DrawList list;
  };

  Painter(Gpu& gpu, WGPUBindGroupLayout material_layout);

  void paint(WGPUCommandEncoder encoder, const Frame& frame);

  /// The result of the last `paint`, which has been submitted. Waits for it.
  Image read_picture();

 private:
  struct Targets {
    WGPUExtent3D size{};
    glm::uvec2 shadow_size{};
    Texture samples;
    Texture depth;
    Texture picture;
    Texture shadow_map;
    Buffer readback;
  };

  void fit_targets(const TileGrid& grid);
  void paint_shadows(WGPUCommandEncoder encoder, const Frame& frame, WGPUBindGroup scene);
  void paint_tiles(WGPUCommandEncoder encoder, const Frame& frame, WGPUBindGroup scene);
  void draw_surfaces(WGPURenderPassEncoder pass, const DrawList& list, Viewer viewer);

  Gpu& gpu_;
  Pipelines pipelines_;
  Sampler shadow_sampler_;
  Targets targets_;
};

}  // namespace orrery::render
