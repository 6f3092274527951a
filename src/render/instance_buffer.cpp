#include "instance_buffer.hpp"

#include <algorithm>
#include <format>
#include <orrery/core/error.hpp>
#include <utility>
#include <vector>

namespace orrery::render {
namespace {

/// Ranges start at a multiple of this, since a binding's offset may have to be a multiple of 256 bytes.
constexpr std::size_t step = 8;
static_assert(step * sizeof(Instance) % 256 == 0);
static_assert(2 * sizeof(Instance) <= 3 * sizeof(PlacedRecord));
constexpr std::size_t least_capacity = 64;

constexpr std::size_t rounded_down(std::size_t count) { return count / step * step; }
constexpr std::size_t rounded_up(std::size_t count) { return rounded_down(count + step - 1); }

constexpr std::size_t roomy(std::size_t count) { return rounded_up(count + count / 2); }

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
  if (size_ > room_) buffer_.is_crowded_ = true;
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

bool InstanceBuffer::is_mostly_empty() const { return capacity_ > least_capacity && 4 * needed_ < capacity_; }
bool InstanceBuffer::is_laid_out() const { return !is_crowded_ && !is_mostly_empty(); }

void InstanceBuffer::lay_out(WGPUCommandEncoder encoder) {
  if (is_mostly_empty() || (is_crowded_ && !move_outgrown(encoder))) move_all(encoder);
  is_crowded_ = false;
}

bool InstanceBuffer::move_outgrown(WGPUCommandEncoder encoder) {
  std::vector<Range*> outgrown;
  std::size_t end = end_;
  for (Range* range : ranges_) {
    if (range->size_ <= range->room_) continue;
    outgrown.push_back(range);
    end += roomy(range->size_);
  }
  if (end > capacity_) return false;
  for (Range* range : outgrown) move(encoder, *range, roomy(range->size_), buffers_);
  return true;
}

void InstanceBuffer::move_all(WGPUCommandEncoder encoder) {
  // Near the limit, ranges share what little slack there is.
  const bool has_space = 2 * needed_ <= limit_;
  const std::size_t slack = std::min(needed_ / 2, limit_ - needed_);
  const auto room_for = [&](const Range* range) {
    const std::size_t size = rounded_up(range->size_);
    return has_space ? roomy(range->size_) : size + rounded_down(size * slack / needed_);
  };
  std::size_t rooms = 0;
  for (const Range* range : ranges_) rooms += room_for(range);
  const std::size_t capacity = std::clamp(rounded_up(rooms + rooms / 8), least_capacity, limit_);
  Buffers made = make_buffers(capacity);
  end_ = 0;
  for (Range* range : ranges_) move(encoder, *range, room_for(range), made);
  buffers_ = std::move(made);
  capacity_ = capacity;
}

void InstanceBuffer::move(WGPUCommandEncoder encoder, Range& range, std::size_t room, const Buffers& to) {
  const auto copy = [&](WGPUBuffer source, WGPUBuffer destination, std::size_t record) {
    const std::size_t bytes = std::min(range.size_, range.room_) * record;
    std::size_t start = range.first_ * record;
    if (bytes == 0) return;
    if (source == destination) {
      // WebGPU copies only between two buffers. This one is rewritten for each view, and is long enough,
      // since the range is to have 1.5 times its size.
      wgpuCommandEncoderCopyBufferToBuffer(encoder, source, std::exchange(start, 0), buffers_.placed, 0,
                                           bytes);
      source = buffers_.placed;
    }
    wgpuCommandEncoderCopyBufferToBuffer(encoder, source, start, destination, end_ * record, bytes);
  };
  copy(buffers_.instances, to.instances, sizeof(Instance));
  copy(buffers_.previous, to.previous, sizeof(PreviousRecord));
  range.first_ = static_cast<std::uint32_t>(end_);
  range.room_ = static_cast<std::uint32_t>(room);
  end_ += room;
}

}  // namespace orrery::render
