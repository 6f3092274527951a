#pragma once

#include <vector>

#include "instance_buffer.hpp"
#include "looks.hpp"
#include "shot.hpp"
#include "table.hpp"

namespace orrery::render {

/// One part of one list of one batch, for every world of a round at once.
struct IndirectDraw {
  const GpuPart* part = nullptr;
  Layer layer = Layer::solid;
  Fit fit = Fit::inside;
  bool mirrored = false;
  std::uint64_t list_offset = 0;     ///< In bytes, into `DrawList::lists`.
  std::uint64_t command_offset = 0;  ///< In bytes, into `DrawList::commands`.
};

struct DrawList {
  WGPUBindGroupEntry placed{};
  WGPUBindGroupEntry views{};
  WGPUBuffer lists = nullptr;  ///< The indices of the visible instances.
  WGPUBuffer commands = nullptr;
  std::vector<IndirectDraw> draws;
};

/// Tests the instances of a round's worlds against their views on the GPU, and writes the draws for those
/// that pass. No other world's instances are visited.
class Culler {
 public:
  Culler(Gpu& gpu, const InstanceBuffer& instances, const Looks& looks);

  /// The encoder is to be submitted before the next call.
  DrawList cull(WGPUCommandEncoder encoder, const Round& round);

  void start_frame() { has_counted_ = false; }
  /// How many instances the cameras have seen since `start_frame`. Waits for the GPU.
  std::size_t count_visible();

 private:
  Gpu& gpu_;
  const InstanceBuffer& instances_;
  const Looks& looks_;
  ComputePipeline cull_;
  ComputePipeline write_commands_;
  Table<ViewRecord> views_{"the cameras"};
  Table<SpanRecord> spans_{"the worlds' ranges"};
  Table<BatchRecord> batches_{"the batches"};
  Table<DrawRecord> draws_{"the draws"};
  ScratchBuffer counts_{"the visible counts", WGPUBufferUsage_Storage};
  ScratchBuffer lists_{"the visible instances", WGPUBufferUsage_Storage | WGPUBufferUsage_Vertex};
  ScratchBuffer commands_{"the draw commands", WGPUBufferUsage_Storage | WGPUBufferUsage_Indirect};
  Buffer seen_in_frame_;
  Buffer seen_in_pick_;
  bool has_counted_ = false;
};

}  // namespace orrery::render
