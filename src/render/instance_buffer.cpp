#include "instance_buffer.hpp"

#include <algorithm>
#include <format>
#include <orrery/core/error.hpp>

namespace orrery::render {
namespace {

/// Ranges start at a multiple of this, since a binding's offset may have to be a multiple of 256 bytes.
constexpr std::size_t step = 8;
static_assert(step * sizeof(Instance) % 256 == 0);
constexpr std::size_t least_capacity = 64;

constexpr std::size_t rounded_down(std::size_t count) { return count / step * step; }
constexpr std::size_t rounded_up(std::size_t count) { return rounded_down(count + step - 1); }

}  // namespace

InstanceBuffer::Range::Range(InstanceBuffer& buffer) : buffer_{buffer} { buffer.ranges_.insert(this); }

InstanceBuffer::Range::~Range() {
  buffer_.needed_ -= rounded_up(size_);
  buffer_.ranges_.erase(this);
}

void InstanceBuffer::Range::resize(std::size_t count) {
  const std::size_t needed = buffer_.needed_ - rounded_up(size_) + rounded_up(count);
  if (needed > buffer_.limit_) {
    throw Error{Code::limit, std::format("{} holds at most {} instances, and this makes {}; draw fewer "
                                         "entities or fewer worlds",
                                         buffer_.gpu_.adapter_name(), buffer_.limit_, needed)};
  }
  buffer_.needed_ = needed;
  size_ = static_cast<std::uint32_t>(count);
  if (size_ <= room_) return;
  const std::size_t room = rounded_up(count + count / 2);
  if (room_ == 0 && buffer_.end_ + room <= buffer_.capacity_) {
    first_ = static_cast<std::uint32_t>(buffer_.end_);
    room_ = static_cast<std::uint32_t>(room);
    buffer_.end_ += room;
  } else {
    buffer_.is_crowded_ = true;
  }
}

WGPUBindGroupEntry InstanceBuffer::Range::binding() const {
  return {.buffer = buffer_.buffers_.instances,
          .offset = first_ * sizeof(Instance),
          .size = size_ * sizeof(Instance)};
}

InstanceBuffer::InstanceBuffer(Gpu& gpu)
    : gpu_{gpu},
      limit_{rounded_down(std::min(gpu.limits().maxStorageBufferBindingSize, gpu.limits().maxBufferSize) /
                          sizeof(Instance))},
      capacity_{least_capacity},
      buffers_{make_buffers(capacity_)} {}

InstanceBuffer::Buffers InstanceBuffer::make_buffers(std::size_t capacity) {
  const auto make = [&](std::size_t record) {
    return gpu_.buffer("the instances", capacity * record, WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc);
  };
  return {make(sizeof(Instance)), make(sizeof(PreviousRecord)), make(sizeof(PlacedRecord))};
}

bool InstanceBuffer::is_laid_out() const {
  return !is_crowded_ && (capacity_ == least_capacity || 4 * needed_ >= capacity_);
}

void InstanceBuffer::lay_out(WGPUCommandEncoder encoder) {
  if (is_laid_out()) return;

  // Every range gets room to grow, so that worlds which grow together seldom cause another move.
  const std::size_t slack = std::min(needed_ / 2, limit_ - needed_);
  const std::size_t for_new_worlds = needed_ / 8;
  const std::size_t capacity =
      std::clamp(rounded_up(needed_ + slack + for_new_worlds), least_capacity, limit_);
  Buffers made = make_buffers(capacity);
  end_ = 0;
  for (Range* range : ranges_) {
    const auto copy = [&](WGPUBuffer from, WGPUBuffer to, std::size_t record) {
      const std::size_t bytes = std::min(range->size_, range->room_) * record;
      if (bytes > 0)
        wgpuCommandEncoderCopyBufferToBuffer(encoder, from, range->first_ * record, to, end_ * record, bytes);
    };
    copy(buffers_.instances, made.instances, sizeof(Instance));
    copy(buffers_.previous, made.previous, sizeof(PreviousRecord));
    const std::size_t size = rounded_up(range->size_);
    range->first_ = static_cast<std::uint32_t>(end_);
    range->room_ = static_cast<std::uint32_t>(size == 0 ? 0 : size + rounded_down(size * slack / needed_));
    end_ += range->room_;
  }
  buffers_ = std::move(made);
  capacity_ = capacity;
  is_crowded_ = false;
}

}  // namespace orrery::render
