#pragma once

#include <wgpu.h>

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>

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

/// The device, and the few ways in which this module uses it. wgpu aborts when it is given commands
/// that it has already found invalid, so after one fault `submit` and `read` throw for good.
class Gpu {
 public:
  static constexpr std::uint32_t workgroup_size = 64;

  /// Takes a real GPU if there is one, or else lavapipe. Throws if there is neither.
  Gpu();
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;

  [[nodiscard]] WGPUDevice device() const { return device_; }
  [[nodiscard]] const WGPULimits& limits() const { return limits_; }
  [[nodiscard]] const std::string& adapter_name() const { return adapter_name_; }
  /// The sum of every `write`.
  [[nodiscard]] std::uint64_t bytes_written() const { return bytes_written_; }

  /// Zero-filled. Throws, calling it `contents`, if it is past the device's limits.
  Buffer buffer(std::string_view contents, std::uint64_t bytes, WGPUBufferUsage usage);
  Texture texture(std::string_view contents, WGPUTextureDescriptor descriptor);
  /// Compiles `source` after the declarations that all shaders share.
  Shader shader(std::string_view source);
  ComputePipeline compute_pipeline(WGPUShaderModule module, std::string_view entry);

  /// In both, entries take the bindings 0, 1, 2 and so on.
  BindGroupLayout layout(std::initializer_list<WGPUBindGroupLayoutEntry> entries);
  BindGroup bind(WGPUBindGroupLayout layout, std::initializer_list<WGPUBindGroupEntry> entries);

  void write(WGPUBuffer buffer, std::uint64_t offset, std::span<const std::byte> bytes);
  void write(WGPUTexture texture, std::uint32_t level, WGPUExtent3D size, std::span<const std::uint8_t> rgba);

  Encoder encoder();
  /// Runs at least `threads` threads, with `entries` as group 0.
  void dispatch(WGPUCommandEncoder encoder, WGPUComputePipeline pipeline, std::size_t threads,
                std::initializer_list<WGPUBindGroupEntry> entries);
  void submit(WGPUCommandEncoder encoder);
  /// Waits for the submitted work, then shows a mappable buffer's contents to `use`.
  void read(WGPUBuffer buffer, const std::function<void(const std::uint8_t*)>& use);

 private:
  void open_device();
  void throw_if_faulty() const;

  std::string fault_;
  Owned<WGPUInstance, wgpuInstanceRelease> instance_;
  Owned<WGPUAdapter, wgpuAdapterRelease> adapter_;
  Owned<WGPUDevice, wgpuDeviceRelease> device_;
  Owned<WGPUQueue, wgpuQueueRelease> queue_;
  WGPULimits limits_{};
  std::string adapter_name_;
  std::uint64_t bytes_written_ = 0;
};

}  // namespace orrery::render
