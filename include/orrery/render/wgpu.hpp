#pragma once

/// For GPU work that a `ComputePass` cannot do. Include wgpu-native's own header to use these handles.

#include <cstdint>
#include <orrery/render/renderer.hpp>

struct WGPUBufferImpl;
struct WGPUDeviceImpl;
struct WGPUQueueImpl;

namespace orrery {

/// The renderer keeps the references. The buffer and the range are good until its next frame or sync.
struct WgpuHandles {
  WGPUDeviceImpl* device = nullptr;
  WGPUQueueImpl* queue = nullptr;
  WGPUBufferImpl* instances = nullptr;  ///< For storage bindings, and copies in both directions.
  std::uint64_t offset = 0;             ///< The world's `Instance` records, in bytes.
  std::uint64_t size = 0;
};

/// Syncs the world, and counts it as changed, so that the next frame shows what is submitted before it. A
/// WebGPU error outside an error scope ends the renderer's work for good.
WgpuHandles wgpu_handles(Renderer& renderer, WorldId world);

}  // namespace orrery
