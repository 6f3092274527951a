#pragma once

#include <wgpu.h>

#include <cstdint>
#include <deque>
#include <initializer_list>
#include <memory>
#include <orrery/core/function_ref.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace orrery::render {

/// Owns one reference to a WebGPU object, and converts to its raw handle.
template <class Raw, void (*Release)(Raw)>
class Owned {
 public:
  Owned() = default;
  explicit Owned(Raw raw) : raw_{raw} {}
  operator Raw() const { return raw_.get(); }

 private:
  struct Deleter {
    void operator()(Raw raw) const { Release(raw); }
  };
  std::unique_ptr<std::remove_pointer_t<Raw>, Deleter> raw_;
};

using BindGroup = Owned<WGPUBindGroup, wgpuBindGroupRelease>;
using BindGroupLayout = Owned<WGPUBindGroupLayout, wgpuBindGroupLayoutRelease>;
using Buffer = Owned<WGPUBuffer, wgpuBufferRelease>;
using ComputePipeline = Owned<WGPUComputePipeline, wgpuComputePipelineRelease>;
using Encoder = Owned<WGPUCommandEncoder, wgpuCommandEncoderRelease>;
using PipelineLayout = Owned<WGPUPipelineLayout, wgpuPipelineLayoutRelease>;
using RenderPass = Owned<WGPURenderPassEncoder, wgpuRenderPassEncoderRelease>;
using RenderPipeline = Owned<WGPURenderPipeline, wgpuRenderPipelineRelease>;
using Sampler = Owned<WGPUSampler, wgpuSamplerRelease>;
using Shader = Owned<WGPUShaderModule, wgpuShaderModuleRelease>;

struct Texture {
  Owned<WGPUTexture, wgpuTextureRelease> handle;
  Owned<WGPUTextureView, wgpuTextureViewRelease> view;
};

inline WGPUStringView to_wgpu(std::string_view text) { return {text.data(), text.size()}; }

inline WGPUBindGroupEntry whole(WGPUBuffer buffer) { return {.buffer = buffer, .size = WGPU_WHOLE_SIZE}; }

inline WGPUBindGroupLayoutEntry storage_entry(WGPUShaderStage stages, bool writable = false) {
  return {
      .visibility = stages,
      .buffer = {.type = writable ? WGPUBufferBindingType_Storage : WGPUBufferBindingType_ReadOnlyStorage}};
}

inline WGPUBindGroupLayoutEntry texture_entry(WGPUTextureSampleType samples = WGPUTextureSampleType_Float) {
  return {.visibility = WGPUShaderStage_Fragment,
          .texture = {.sampleType = samples, .viewDimension = WGPUTextureViewDimension_2D}};
}

inline WGPUTexelCopyTextureInfo corner_of(WGPUTexture texture, std::uint32_t x = 0, std::uint32_t y = 0) {
  return {.texture = texture, .origin = {x, y, 0}, .aspect = WGPUTextureAspect_All};
}

class Staging;

/// Becomes true, during a `poll` or a `wait`, when a buffer has been mapped.
using Mapped = std::shared_ptr<const bool>;

/// The device, and the few ways in which this module uses it. wgpu aborts when it is given commands
/// that it has already found invalid, so after one fault `submit` and `wait` throw for good.
class Gpu {
 public:
  static constexpr std::uint32_t workgroup_size = 64;
  static constexpr std::size_t workgroups_for(std::size_t threads) {
    return (threads + workgroup_size - 1) / workgroup_size;
  }

  /// Takes a real GPU if there is one, or else lavapipe. Throws if there is neither.
  Gpu();
  ~Gpu();
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;

  [[nodiscard]] WGPUInstance instance() const { return instance_; }
  [[nodiscard]] WGPUAdapter adapter() const { return adapter_; }
  [[nodiscard]] WGPUDevice device() const { return device_; }
  [[nodiscard]] WGPUQueue queue() const { return queue_; }
  [[nodiscard]] const WGPULimits& limits() const { return limits_; }
  [[nodiscard]] const std::string& adapter_name() const { return adapter_name_; }
  [[nodiscard]] Staging& staging() { return *staging_; }
  /// All that has gone to buffers and textures.
  [[nodiscard]] std::uint64_t bytes_written() const;
  /// How many have been compiled.
  [[nodiscard]] std::size_t pipelines() const { return pipelines_; }

  /// Zero-filled. Throws, calling it `contents`, if it is past the device's limits. One with `MapWrite`
  /// starts mapped.
  Buffer buffer(std::string_view contents, std::uint64_t bytes, WGPUBufferUsage usage);
  void require_texture_size(std::string_view contents, std::uint32_t width, std::uint32_t height) const;
  Texture texture(std::string_view contents, WGPUTextureDescriptor descriptor);
  /// Compiles `source` with the declarations that this module's shaders share.
  Shader shader(std::string_view source);
  Shader bare_shader(std::string_view code);
  /// With no `group`, its one bind group is what the entry point uses.
  ComputePipeline compute_pipeline(WGPUShaderModule module, std::string_view entry,
                                   WGPUBindGroupLayout group = nullptr);
  RenderPipeline render_pipeline(WGPURenderPipelineDescriptor descriptor,
                                 std::span<const WGPUBindGroupLayout> groups);
  /// What wgpu says against the objects that `make` makes, or nothing. That is then no fault of the device.
  std::string objections_to(FunctionRef<void()> make, WGPUErrorFilter kind = WGPUErrorFilter_Validation);

  /// In both, entries take the bindings 0, 1, 2 and so on.
  BindGroupLayout layout(std::initializer_list<WGPUBindGroupLayoutEntry> entries);
  BindGroup bind(WGPUBindGroupLayout layout, std::initializer_list<WGPUBindGroupEntry> entries);

  /// Takes effect before all the commands of the next `submit`.
  void write(WGPUBuffer buffer, std::uint64_t offset, std::span<const std::byte> bytes);
  void write(WGPUTexture texture, std::uint32_t level, WGPUExtent3D size, std::span<const std::uint8_t> rgba);

  Encoder encoder();
  /// Runs at least `workgroups`, which `workgroup_number` in WGSL counts, with `entries` as group 0.
  void dispatch(WGPUCommandEncoder encoder, WGPUComputePipeline pipeline, std::size_t workgroups,
                std::initializer_list<WGPUBindGroupEntry> entries);
  void submit(WGPUCommandEncoder encoder);
  /// Waits if the GPU is more than two frames behind.
  void end_frame();

  Mapped map(WGPUBuffer buffer, WGPUMapMode mode);
  void poll();
  void wait();
  void await(const Mapped& mapped);
  /// Waits for the submitted work, then shows a mappable buffer's contents to `use`.
  void read(WGPUBuffer buffer, FunctionRef<void(const std::uint8_t*)> use);
  /// The same for a texture of four bytes a pixel, in rows from the top.
  std::vector<std::uint8_t> read(WGPUTexture texture, std::uint32_t width, std::uint32_t height);

 private:
  void open_device();
  void throw_if_faulty() const;
  PipelineLayout pipeline_layout(std::span<const WGPUBindGroupLayout> groups);

  std::string fault_;
  Owned<WGPUInstance, wgpuInstanceRelease> instance_;
  Owned<WGPUAdapter, wgpuAdapterRelease> adapter_;
  Owned<WGPUDevice, wgpuDeviceRelease> device_;
  Owned<WGPUQueue, wgpuQueueRelease> queue_;
  WGPULimits limits_{};
  std::string adapter_name_;
  std::unique_ptr<Staging> staging_;
  std::uint64_t texture_bytes_ = 0;
  std::size_t pipelines_ = 0;
  WGPUSubmissionIndex last_submission_ = 0;
  std::deque<WGPUSubmissionIndex> frames_in_flight_;
};

}  // namespace orrery::render
