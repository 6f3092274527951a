#include "instance_buffer.hpp"

#include <bit>
#include <format>
#include <orrery/core/error.hpp>
#include <utility>

#include "shaders.hpp"

namespace orrery::render {
namespace {

constexpr std::size_t first_capacity = 64;

Buffer make_buffer(Gpu& gpu, std::size_t slots) {
  return gpu.buffer("the instances", slots * sizeof(InstanceRecord),
                    WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc);
}

}  // namespace

InstanceBuffer::InstanceBuffer(Gpu& gpu)
    : gpu_{gpu},
      max_slots_{std::min(gpu.limits().maxStorageBufferBindingSize / sizeof(InstanceRecord),
                          std::size_t{gpu.limits().maxComputeWorkgroupsPerDimension} * Gpu::workgroup_size)},
      scatter_{gpu.compute_pipeline(gpu.shader(shaders::scatter), "scatter")},
      buffer_{make_buffer(gpu, first_capacity)} {}

std::uint32_t InstanceBuffer::add(const InstanceRecord& record) {
  if (free_slots_.empty()) {
    if (slots() == max_slots_) {
      throw Error{Code::limit,
                  std::format("{} holds at most {} instances; draw fewer entities or fewer worlds",
                              gpu_.adapter_name(), max_slots_)};
    }
    free_slots_.push_back(static_cast<std::uint32_t>(slots()));
    records_.emplace_back();
    is_pending_.push_back(false);
  }
  const std::uint32_t slot = free_slots_.back();
  free_slots_.pop_back();
  set(slot, record);
  return slot;
}

void InstanceBuffer::set(std::uint32_t slot, const InstanceRecord& record) {
  const std::uint32_t old_batch = std::exchange(records_[slot], record).batch;
  if (old_batch != record.batch) {
    if (old_batch != no_batch) --batch_sizes_[old_batch];
    if (record.batch != no_batch) {
      if (record.batch >= batch_sizes_.size()) batch_sizes_.resize(record.batch + 1);
      ++batch_sizes_[record.batch];
    }
  }
  if (is_pending_[slot]) return;
  is_pending_[slot] = true;
  pending_slots_.push_back(slot);
}

void InstanceBuffer::remove(std::uint32_t slot) {
  set(slot, {});
  free_slots_.push_back(slot);
}

void InstanceBuffer::upload() {
  if (pending_slots_.empty()) return;
  if (wgpuBufferGetSize(buffer_) < slots() * sizeof(InstanceRecord)) grow();
  const bool nearly_all_changed = pending_slots_.size() * 5 >= slots() * 4;
  if (nearly_all_changed) {
    gpu_.write(buffer_, 0, std::as_bytes(std::span{records_}));
    gpu_.submit(gpu_.encoder());
  } else {
    scatter();
  }
  for (const std::uint32_t slot : pending_slots_) is_pending_[slot] = false;
  pending_slots_.clear();
}

void InstanceBuffer::grow() {
  Buffer larger = make_buffer(gpu_, std::min(std::bit_ceil(slots()), max_slots_));
  const Encoder encoder = gpu_.encoder();
  wgpuCommandEncoderCopyBufferToBuffer(encoder, buffer_, 0, larger, 0, wgpuBufferGetSize(buffer_));
  gpu_.submit(encoder);
  buffer_ = std::move(larger);
}

void InstanceBuffer::scatter() {
  std::vector<InstanceRecord> packed;
  packed.reserve(pending_slots_.size());
  for (const std::uint32_t slot : pending_slots_) packed.push_back(records_[slot]);

  const auto send = [this](ScratchBuffer& buffer, std::span<const std::byte> bytes) {
    const WGPUBindGroupEntry sent = buffer.reserve(gpu_, bytes.size());
    gpu_.write(buffer, 0, bytes);
    return sent;
  };
  const Encoder encoder = gpu_.encoder();
  gpu_.dispatch(encoder, scatter_, packed.size(),
                {send(packed_records_, std::as_bytes(std::span{packed})),
                 send(packed_slots_, std::as_bytes(std::span{pending_slots_})), binding()});
  gpu_.submit(encoder);
}

}  // namespace orrery::render
