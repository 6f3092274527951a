#include "gpu.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <format>
#include <mutex>
#include <orrery/core/error.hpp>
#include <utility>
#include <vector>

#include "records.hpp"
#include "shaders.hpp"
#include "staging.hpp"

namespace orrery::render {
namespace {

constexpr std::size_t max_frames_in_flight = 2;
/// Far below any device's limit, so that ordinary scenes already take several rows of workgroups.
constexpr std::size_t widest_dispatch = 1024;

std::string to_string(WGPUStringView text) {
  if (text.data == nullptr) return {};
  return text.length == WGPU_STRLEN ? std::string{text.data} : std::string{text.data, text.length};
}

void keep_first(void* fault, WGPUStringView message) {
  auto& kept = *static_cast<std::string*>(fault);
  if (kept.empty()) kept = to_string(message);
}

/// A release archive has its own beside this library. Any other build uses the one that it was configured
/// with.
std::string lavapipe_manifest() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&lavapipe_manifest), &library);
  const auto bundled = std::filesystem::path{library.dli_fname}.replace_filename("lavapipe.json");
  std::error_code absent;
  return std::filesystem::exists(bundled, absent) ? bundled.string() : ORRERY_LAVAPIPE;
}

/// Adds lavapipe to the system's drivers. The Vulkan loader can be told only through the environment,
/// and ignores this variable when the user has chosen drivers with VK_DRIVER_FILES or VK_ICD_FILENAMES.
void offer_lavapipe() {
  constexpr const char* variable = "VK_ADD_DRIVER_FILES";
  const char* others = std::getenv(variable);
  const std::string files = (others != nullptr ? std::string{others} + ":" : "") + lavapipe_manifest();
  setenv(variable, files.c_str(), 1);
}

Error no_driver() {
  for (const char* variable : {"VK_DRIVER_FILES", "VK_ICD_FILENAMES"}) {
    if (const char* files = std::getenv(variable)) {
      return Error{Code::unavailable,
                   std::format("cannot draw: {} is '{}', where there is no working graphics driver; unset it "
                               "to use this machine's GPU or the software driver, lavapipe",
                               variable, files)};
    }
  }
  return Error{Code::unavailable,
               "cannot draw: there is no graphics driver; install your GPU's Vulkan driver, or the software "
               "driver lavapipe (mesa-vulkan-drivers on Debian), which did not load from " +
                   lavapipe_manifest()};
}

/// WebGPU's defaults, so that what one device takes, all do. Only the sizes are as large as the adapter's.
WGPULimits limits_to_ask_of(WGPUAdapter adapter) {
  WGPULimits offered{};
  wgpuAdapterGetLimits(adapter, &offered);
  WGPULimits asked;
  std::memset(&asked, 0xFF, sizeof asked);  // Each is then undefined.
  asked.nextInChain = nullptr;
  asked.maxTextureDimension2D = offered.maxTextureDimension2D;
  asked.maxBufferSize = offered.maxBufferSize;
  // GPUs offer odd sizes, such as 2 GiB less a byte, and a binding is whole words.
  asked.maxStorageBufferBindingSize =
      std::min(offered.maxStorageBufferBindingSize, offered.maxBufferSize) / 4 * 4;
  return asked;
}

template <class Entry>
std::vector<Entry> numbered(std::initializer_list<Entry> entries) {
  std::vector<Entry> result{entries};
  for (std::uint32_t i = 0; i < result.size(); ++i) result[i].binding = i;
  return result;
}

}  // namespace

Gpu::Gpu() {
  static std::once_flag offered;
  std::call_once(offered, offer_lavapipe);

  const WGPUInstanceExtras extras{.chain = {.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras)},
                                  .backends = WGPUInstanceBackend_Primary};
  const WGPUInstanceDescriptor descriptor{.nextInChain = &extras.chain};
  instance_ = decltype(instance_){wgpuCreateInstance(&descriptor)};
  if (instance_ == nullptr) throw no_driver();

  // wgpu-native answers this request, and the one for a device, before it returns.
  const WGPURequestAdapterOptions options{.powerPreference = WGPUPowerPreference_HighPerformance};
  const auto on_adapter = [](WGPURequestAdapterStatus, WGPUAdapter adapter, WGPUStringView, void* out,
                             void*) { *static_cast<WGPUAdapter*>(out) = adapter; };
  WGPUAdapter adapter = nullptr;
  wgpuInstanceRequestAdapter(instance_, &options, {.callback = on_adapter, .userdata1 = &adapter});
  if (adapter == nullptr) throw no_driver();
  adapter_ = decltype(adapter_){adapter};

  WGPUAdapterInfo info{};
  wgpuAdapterGetInfo(adapter_, &info);
  adapter_name_ = to_string(info.device);
  wgpuAdapterInfoFreeMembers(info);
  open_device();
  staging_ = std::make_unique<Staging>(*this);
}

Gpu::~Gpu() { wgpuDevicePoll(device_, 1, nullptr); }

void Gpu::open_device() {
  const auto on_lost = [](const WGPUDevice*, WGPUDeviceLostReason, WGPUStringView message, void* fault,
                          void*) { keep_first(fault, message); };
  const auto on_error = [](const WGPUDevice*, WGPUErrorType, WGPUStringView message, void* fault, void*) {
    keep_first(fault, message);
  };
  const auto on_device = [](WGPURequestDeviceStatus, WGPUDevice device, WGPUStringView message, void* fault,
                            void* out) {
    *static_cast<WGPUDevice*>(out) = device;
    if (device == nullptr) keep_first(fault, message);
  };
  const WGPULimits asked = limits_to_ask_of(adapter_);
  const WGPUDeviceDescriptor descriptor{
      .requiredLimits = &asked,
      .deviceLostCallbackInfo = {.callback = on_lost, .userdata1 = &fault_},
      .uncapturedErrorCallbackInfo = {.callback = on_error, .userdata1 = &fault_}};
  WGPUDevice device = nullptr;
  wgpuAdapterRequestDevice(adapter_, &descriptor,
                           {.callback = on_device, .userdata1 = &fault_, .userdata2 = &device});
  device_ = decltype(device_){device};
  throw_if_faulty();
  wgpuDeviceGetLimits(device_, &limits_);
  queue_ = decltype(queue_){wgpuDeviceGetQueue(device_)};
}

void Gpu::throw_if_faulty() const {
  if (fault_.empty()) return;
  throw Error{
      Code::unavailable,
      std::format("cannot draw on {}; draw less, or update its driver. It says: {}", adapter_name_, fault_)};
}

Buffer Gpu::buffer(std::string_view contents, std::uint64_t bytes, WGPUBufferUsage usage) {
  const bool is_storage = (usage & WGPUBufferUsage_Storage) != 0;
  const std::uint64_t most = is_storage ? limits_.maxStorageBufferBindingSize : limits_.maxBufferSize;
  if (bytes > most) {
    throw Error{Code::limit, std::format("{} would take {} bytes, and {} allows {}; draw less", contents,
                                         bytes, adapter_name_, most)};
  }
  const bool staged = (usage & WGPUBufferUsage_MapWrite) != 0;
  const WGPUBufferDescriptor descriptor{
      .label = to_wgpu(contents),
      .usage = usage | (staged ? WGPUBufferUsage_CopySrc : WGPUBufferUsage_CopyDst),
      .size = bytes,
      .mappedAtCreation = staged ? 1U : 0U};
  Buffer made{wgpuDeviceCreateBuffer(device_, &descriptor)};
  throw_if_faulty();
  return made;
}

void Gpu::require_texture_size(std::string_view contents, std::uint32_t width, std::uint32_t height) const {
  if (std::max(width, height) <= limits_.maxTextureDimension2D) return;
  throw Error{Code::limit,
              std::format("{} is {} by {} pixels, and {} allows {} a side; make it smaller", contents, width,
                          height, adapter_name_, limits_.maxTextureDimension2D)};
}

Texture Gpu::texture(std::string_view contents, WGPUTextureDescriptor descriptor) {
  require_texture_size(contents, descriptor.size.width, descriptor.size.height);
  descriptor.label = to_wgpu(contents);
  descriptor.dimension = WGPUTextureDimension_2D;
  descriptor.mipLevelCount = std::max(descriptor.mipLevelCount, 1U);
  descriptor.sampleCount = std::max(descriptor.sampleCount, 1U);
  Texture made;
  const auto make = [&] {
    made.handle = decltype(made.handle){wgpuDeviceCreateTexture(device_, &descriptor)};
  };
  if (!objections_to(make, WGPUErrorFilter_OutOfMemory).empty()) {
    throw Error{Code::limit,
                std::format("{} has no memory for {} of {} by {} pixels; make it smaller", adapter_name_,
                            contents, descriptor.size.width, descriptor.size.height)};
  }
  throw_if_faulty();
  made.view = decltype(made.view){wgpuTextureCreateView(made.handle, nullptr)};
  return made;
}

Shader Gpu::shader(std::string_view source) {
  return bare_shader(std::format("{}{}{}{}", instance_wgsl(), wgsl_records(), shaders::common, source));
}

Shader Gpu::bare_shader(std::string_view code) {
  const WGPUShaderSourceWGSL wgsl{.chain = {.sType = WGPUSType_ShaderSourceWGSL}, .code = to_wgpu(code)};
  const WGPUShaderModuleDescriptor descriptor{.nextInChain = &wgsl.chain};
  Shader made{wgpuDeviceCreateShaderModule(device_, &descriptor)};
  throw_if_faulty();
  return made;
}

PipelineLayout Gpu::pipeline_layout(std::span<const WGPUBindGroupLayout> groups) {
  const WGPUPipelineLayoutDescriptor descriptor{.bindGroupLayoutCount = groups.size(),
                                                .bindGroupLayouts = groups.data()};
  return PipelineLayout{wgpuDeviceCreatePipelineLayout(device_, &descriptor)};
}

ComputePipeline Gpu::compute_pipeline(WGPUShaderModule module, std::string_view entry,
                                      WGPUBindGroupLayout group) {
  const PipelineLayout groups = group != nullptr ? pipeline_layout({&group, 1}) : PipelineLayout{};
  const WGPUComputePipelineDescriptor descriptor{.layout = groups,
                                                 .compute = {.module = module, .entryPoint = to_wgpu(entry)}};
  ComputePipeline made{wgpuDeviceCreateComputePipeline(device_, &descriptor)};
  throw_if_faulty();
  ++pipelines_;
  return made;
}

RenderPipeline Gpu::render_pipeline(WGPURenderPipelineDescriptor descriptor,
                                    std::span<const WGPUBindGroupLayout> groups) {
  const PipelineLayout all_groups = pipeline_layout(groups);
  descriptor.layout = all_groups;
  descriptor.multisample.count = std::max(descriptor.multisample.count, 1U);
  descriptor.multisample.mask = ~0U;
  RenderPipeline made{wgpuDeviceCreateRenderPipeline(device_, &descriptor)};
  throw_if_faulty();
  ++pipelines_;
  return made;
}

std::string Gpu::objections_to(FunctionRef<void()> make, WGPUErrorFilter kind) {
  throw_if_faulty();
  wgpuDevicePushErrorScope(device_, kind);
  make();
  const auto on_pop = [](WGPUPopErrorScopeStatus, WGPUErrorType, WGPUStringView message, void* out, void*) {
    keep_first(out, message);
  };
  std::string objections;
  wgpuDevicePopErrorScope(device_, {.callback = on_pop, .userdata1 = &objections});
  return objections;
}

BindGroupLayout Gpu::layout(std::initializer_list<WGPUBindGroupLayoutEntry> entries) {
  const auto list = numbered(entries);
  const WGPUBindGroupLayoutDescriptor descriptor{.entryCount = list.size(), .entries = list.data()};
  return BindGroupLayout{wgpuDeviceCreateBindGroupLayout(device_, &descriptor)};
}

BindGroup Gpu::bind(WGPUBindGroupLayout layout, std::initializer_list<WGPUBindGroupEntry> entries) {
  const auto list = numbered(entries);
  const WGPUBindGroupDescriptor descriptor{
      .layout = layout, .entryCount = list.size(), .entries = list.data()};
  return BindGroup{wgpuDeviceCreateBindGroup(device_, &descriptor)};
}

void Gpu::write(WGPUBuffer buffer, std::uint64_t offset, std::span<const std::byte> bytes) {
  staging_->write(bytes, buffer, offset);
}

void Gpu::write(WGPUTexture texture, std::uint32_t level, WGPUExtent3D size,
                std::span<const std::uint8_t> rgba) {
  const WGPUTexelCopyTextureInfo target{
      .texture = texture, .mipLevel = level, .aspect = WGPUTextureAspect_All};
  const WGPUTexelCopyBufferLayout rows{.bytesPerRow = 4 * size.width, .rowsPerImage = size.height};
  wgpuQueueWriteTexture(queue_, &target, rgba.data(), rgba.size(), &rows, &size);
  texture_bytes_ += rgba.size();
}

std::uint64_t Gpu::bytes_written() const { return staging_->bytes() + texture_bytes_; }

Encoder Gpu::encoder() { return Encoder{wgpuDeviceCreateCommandEncoder(device_, nullptr)}; }

void Gpu::dispatch(WGPUCommandEncoder encoder, WGPUComputePipeline pipeline, std::size_t workgroups,
                   std::initializer_list<WGPUBindGroupEntry> entries) {
  const BindGroup group = bind(BindGroupLayout{wgpuComputePipelineGetBindGroupLayout(pipeline, 0)}, entries);
  const Owned<WGPUComputePassEncoder, wgpuComputePassEncoderRelease> pass{
      wgpuCommandEncoderBeginComputePass(encoder, nullptr)};
  wgpuComputePassEncoderSetPipeline(pass, pipeline);
  wgpuComputePassEncoderSetBindGroup(pass, 0, group, 0, nullptr);
  const std::size_t rows = workgroups / widest_dispatch + 1;
  wgpuComputePassEncoderDispatchWorkgroups(pass, static_cast<std::uint32_t>((workgroups + rows - 1) / rows),
                                           static_cast<std::uint32_t>(rows), 1);
  wgpuComputePassEncoderEnd(pass);
}

void Gpu::submit(WGPUCommandEncoder encoder) {
  using Commands = Owned<WGPUCommandBuffer, wgpuCommandBufferRelease>;
  const Encoder copies = staging_->finish();
  const Commands first{copies != nullptr ? wgpuCommandEncoderFinish(copies, nullptr) : nullptr};
  const Commands last{wgpuCommandEncoderFinish(encoder, nullptr)};
  throw_if_faulty();
  const std::array<WGPUCommandBuffer, 2> both{first, last};
  const auto commands = std::span{both}.last(first != nullptr ? 2 : 1);
  last_submission_ = wgpuQueueSubmitForIndex(queue_, commands.size(), commands.data());
  staging_->recall();
}

void Gpu::end_frame() {
  staging_->end_frame();
  if (last_submission_ == 0) return;
  frames_in_flight_.push_back(std::exchange(last_submission_, 0));
  if (frames_in_flight_.size() <= max_frames_in_flight) return;
  wgpuDevicePoll(device_, 1, &frames_in_flight_.front());
  frames_in_flight_.pop_front();
}

Mapped Gpu::map(WGPUBuffer buffer, WGPUMapMode mode) {
  // wgpu answers every request once, also if the buffer is released first.
  const auto on_map = [](WGPUMapAsyncStatus status, WGPUStringView, void* flag, void*) {
    const std::unique_ptr<std::shared_ptr<bool>> mapped{static_cast<std::shared_ptr<bool>*>(flag)};
    **mapped = status == WGPUMapAsyncStatus_Success;
  };
  auto mapped = std::make_shared<bool>(false);
  wgpuBufferMapAsync(buffer, mode, 0, wgpuBufferGetSize(buffer),
                     {.callback = on_map, .userdata1 = new std::shared_ptr<bool>{mapped}});
  return mapped;
}

void Gpu::poll() {
  wgpuDevicePoll(device_, 0, nullptr);
  throw_if_faulty();
}

void Gpu::wait() {
  wgpuDevicePoll(device_, 1, nullptr);
  frames_in_flight_.clear();
  throw_if_faulty();
}

void Gpu::await(const Mapped& mapped) {
  if (!*mapped) wait();
  if (!*mapped) fault_ = "a buffer could not be mapped";
  throw_if_faulty();
}

void Gpu::read(WGPUBuffer buffer, FunctionRef<void(const std::uint8_t*)> use) {
  await(map(buffer, WGPUMapMode_Read));
  use(static_cast<const std::uint8_t*>(wgpuBufferGetConstMappedRange(buffer, 0, wgpuBufferGetSize(buffer))));
  wgpuBufferUnmap(buffer);
}

std::vector<std::uint8_t> Gpu::read(WGPUTexture texture, std::uint32_t width, std::uint32_t height) {
  // WebGPU copies a texture to a buffer in rows of a multiple of 256 bytes.
  const std::uint32_t row_bytes = (4 * width + 255) / 256 * 256;
  const Buffer copy = buffer("the picture", std::uint64_t{row_bytes} * height, WGPUBufferUsage_MapRead);
  const WGPUTexelCopyTextureInfo from = corner_of(texture);
  const WGPUTexelCopyBufferInfo to{.layout = {.bytesPerRow = row_bytes, .rowsPerImage = height},
                                   .buffer = copy};
  const WGPUExtent3D size{width, height, 1};
  const Encoder commands = encoder();
  wgpuCommandEncoderCopyTextureToBuffer(commands, &from, &to, &size);
  submit(commands);

  std::vector<std::uint8_t> pixels;
  pixels.reserve(std::size_t{4} * width * height);
  read(copy, [&](const std::uint8_t* row) {
    for (std::uint32_t y = 0; y < height; ++y, row += row_bytes)
      pixels.insert(pixels.end(), row, row + std::size_t{4} * width);
  });
  return pixels;
}

}  // namespace orrery::render
