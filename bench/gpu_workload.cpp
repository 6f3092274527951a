#include <immintrin.h>

#include <bit>
#include <cstring>

#include <orrery/render/wgpu.hpp>

#include "core/schema/binary.hpp"
#include "gpu_workload.hpp"

namespace bench::gpu {
namespace {

using namespace orrery;

/// The baseline's own component: what `Drawn` gives a record, ready to be copied.
struct Appearance {
  std::uint32_t slot, look, flags, tint_rg, tint_ba;
};

/// Past the cache, which saves reading the memory first.
void stream(Instance* to, const Instance& record) {
  const auto parts = std::bit_cast<std::array<std::array<float, 4>, sizeof record / 16>>(record);
  for (std::size_t at = 0; at < parts.size(); ++at)
    _mm_stream_ps(reinterpret_cast<float*>(to) + 4 * at, _mm_loadu_ps(parts[at].data()));
}

template <class Store>
void write_records(const World& world, Store store) {
  world.each([&](const Transform& transform, const Velocity& velocity, const Appearance& own) {
    store(Instance{transform.position, own.slot, transform.rotation, transform.scale, own.look,
                   velocity.linear, own.flags, velocity.angular, own.tint_rg, glm::vec3{0}, own.tint_ba});
  });
}

}  // namespace

Game swinging_game() {
  Game game;
  game.system("swing", [](Transform& transform, Velocity& velocity, const Home& home) noexcept {
    swing(transform, velocity, home.position);
  });
  return game;
}

Entity spawn_box(World& world, std::size_t number, glm::vec3 home, float reach, bool has_home) {
  const auto n = static_cast<float>(number % 10'007);
  const auto somewhere = [n](float turn) { return glm::sin(glm::vec3{1.1F, 2.3F, 3.7F} * (n + turn)); };
  const Transform transform{home + 0.4F * reach * somewhere(0), glm::quat{3.0F * somewhere(1)}};
  const Velocity velocity{0.8F * reach * somewhere(2)};
  const Drawn drawn{.tint = {0.5F + 0.4F * somewhere(3), 1}};
  return has_home ? world.spawn(transform, velocity, drawn, Home{home})
                  : world.spawn(transform, velocity, drawn);
}

Shown::Shown(World made, Sync how)
    : world{std::move(made)}, id{renderer.add_world(world.light_snapshot())}, sync_{how} {
  renderer.sync();
  if (sync_ == Sync::changes) return;
  const Readback first = renderer.read_back(id);
  for (std::size_t at = 0; at < first.records().size(); ++at) {
    const Instance& record = first.records()[at];
    world.set(first.entities()[at],
              Appearance{record.slot, record.look, record.flags, record.tint_rg, record.tint_ba});
  }
  const WgpuHandles handles = wgpu_handles(renderer, id);
  WGPUBufferDescriptor descriptor{};
  descriptor.usage = WGPUBufferUsage_MapWrite | WGPUBufferUsage_CopySrc;
  descriptor.size = handles.size;
  staging_ = wgpuDeviceCreateBuffer(handles.device, &descriptor);
}

Shown::~Shown() {
  if (staging_ != nullptr) wgpuBufferRelease(staging_);
}

void Shown::prepare() {
  if (staging_ == nullptr) return renderer.wait();
  WGPUBufferMapCallbackInfo ignored{};
  ignored.callback = [](WGPUMapAsyncStatus, WGPUStringView, void*, void*) {};
  const std::uint64_t size = wgpuBufferGetSize(staging_);
  wgpuBufferMapAsync(staging_, WGPUMapMode_Write, 0, size, ignored);
  renderer.wait();
  mapped_ = static_cast<Instance*>(wgpuBufferGetMappedRange(staging_, 0, size));
}

void Shown::sync() {
  if (sync_ != Sync::changes) return rebuild();
  renderer.update(id, world.light_snapshot());
  renderer.sync();
}

void Shown::rebuild() {
  Instance* next = mapped_;
  if (sync_ == Sync::everything_streamed) {
    write_records(world, [&next](const Instance& record) { stream(next++, record); });
    _mm_sfence();
  } else {
    write_records(world, [&next](const Instance& record) { *next++ = record; });
  }
  wgpuBufferUnmap(staging_);

  const WgpuHandles handles = wgpu_handles(renderer, id);
  WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(handles.device, nullptr);
  wgpuCommandEncoderCopyBufferToBuffer(encoder, staging_, 0, handles.instances, handles.offset, handles.size);
  WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, nullptr);
  wgpuQueueSubmit(handles.queue, 1, &commands);
  wgpuCommandBufferRelease(commands);
  wgpuCommandEncoderRelease(encoder);
}

std::uint64_t Shown::digest() {
  const Readback copy = renderer.read_back(id);
  std::uint64_t sum = 0;
  for (const Instance& record : copy.records())
    sum += hash_text({reinterpret_cast<const char*>(&record), sizeof record});
  return sum;
}

}  // namespace bench::gpu
