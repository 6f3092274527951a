#include <wgpu.h>

#include <orrery/render/wgpu.hpp>

#include "render/stage.hpp"

namespace orrery::test {
namespace {

using Device = ViewStage;

/// So every other test shows that the renderer needs no more than any GPU has.
TEST_F(Device, HasOnlyTheLimitsAndFeaturesOfEveryGpu) {
  WGPUDevice device = wgpu_handles(renderer, id).device;
  WGPULimits limits{};
  wgpuDeviceGetLimits(device, &limits);
  EXPECT_EQ(limits.maxStorageBuffersPerShaderStage, 8);
  EXPECT_EQ(limits.maxBindGroups, 4);
  EXPECT_EQ(limits.minStorageBufferOffsetAlignment, 256);
  EXPECT_EQ(limits.maxComputeInvocationsPerWorkgroup, 256);
  EXPECT_EQ(limits.maxColorAttachmentBytesPerSample, 32);

  WGPUSupportedFeatures features{};
  wgpuDeviceGetFeatures(device, &features);
  EXPECT_EQ(features.featureCount, 0);
  wgpuSupportedFeaturesFreeMembers(features);
}

/// Its copy may never arrive, and a loop that waits for it would not end.
TEST_F(Device, AFaultReachesOneWhoAsksWhetherAReadbackIsReady) {
  world.spawn(Transform{}, Drawn{});
  sync();
  const Readback copy = renderer.read_back(id);
  WGPUBufferDescriptor contradictory{};
  contradictory.usage = WGPUBufferUsage_MapRead | WGPUBufferUsage_Storage;
  contradictory.size = 4;
  wgpuBufferRelease(wgpuDeviceCreateBuffer(wgpu_handles(renderer, id).device, &contradictory));
  EXPECT_THROW(std::ignore = copy.ready(), Error);
}

}  // namespace
}  // namespace orrery::test
