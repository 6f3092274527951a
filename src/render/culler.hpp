#pragma once

#include <vector>

#include "gpu_models.hpp"
#include "instance_buffer.hpp"

namespace orrery::render {

/// One part of one batch, for every world at once.
struct IndirectDraw {
  const GpuPart* part = nullptr;
  Viewer viewer = Viewer::camera;
  bool mirrored = false;
  bool clipped = false;
  std::uint64_t slots_offset = 0;    ///< In bytes, into `DrawList::slots`.
  std::uint64_t command_offset = 0;  ///< In bytes, into `DrawList::commands`.
};

struct DrawList {
  WGPUBuffer slots = nullptr;  ///< The slots of the visible instances.
  WGPUBuffer commands = nullptr;
  std::vector<IndirectDraw> draws;
};

/// Tests each instance against its world's views on the GPU, and writes the draws for those that pass.
class Culler {
 public:
  explicit Culler(Gpu& gpu);

  DrawList cull(WGPUCommandEncoder encoder, const InstanceBuffer& instances, const GpuModels& models,
                const WGPUBindGroupEntry& views);

  /// How many instances the cameras saw in the last `cull`, which has been submitted. Waits for it.
  std::size_t read_visible();

 private:
  Gpu& gpu_;
  ComputePipeline cull_;
  ComputePipeline write_commands_;
  Table<BatchRecord> batches_{"the batches"};
  Table<DrawRecord> draws_{"the draws"};
  std::size_t lists_ = 0;
  ScratchBuffer counts_{"the visible counts", WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc};
  ScratchBuffer counts_readback_{"the visible counts", WGPUBufferUsage_MapRead};
  ScratchBuffer slots_{"the visible slots", WGPUBufferUsage_Storage | WGPUBufferUsage_Vertex};
  ScratchBuffer commands_{"the draw commands", WGPUBufferUsage_Storage | WGPUBufferUsage_Indirect};
};

}  // namespace orrery::render
