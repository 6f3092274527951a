#pragma once

#include <vector>

#include "records.hpp"
#include "table.hpp"

namespace orrery::render {

/// The one buffer that holds every world's instances. Each keeps its slot until it is removed.
class InstanceBuffer {
 public:
  explicit InstanceBuffer(Gpu& gpu);

  /// Returns the slot. Throws if the device can hold no more.
  std::uint32_t add(const InstanceRecord& record);
  void set(std::uint32_t slot, const InstanceRecord& record);
  void remove(std::uint32_t slot);
  [[nodiscard]] const InstanceRecord& get(std::uint32_t slot) const { return records_[slot]; }

  /// Sends what changed since the last call.
  void upload();

  [[nodiscard]] std::size_t size() const { return records_.size() - free_slots_.size(); }
  /// How many slots have been used, counting those that are free again.
  [[nodiscard]] std::size_t slots() const { return records_.size(); }
  [[nodiscard]] std::uint32_t batch_size(std::uint32_t batch) const {
    return batch < batch_sizes_.size() ? batch_sizes_[batch] : 0;
  }
  /// Of the used slots, as of the last `upload`.
  [[nodiscard]] WGPUBindGroupEntry binding() const {
    return {.buffer = buffer_, .size = std::max<std::size_t>(slots(), 1) * sizeof(InstanceRecord)};
  }

 private:
  void grow();
  void scatter();

  Gpu& gpu_;
  std::size_t max_slots_;
  ComputePipeline scatter_;
  Buffer buffer_;
  ScratchBuffer packed_records_{"the changed instances", WGPUBufferUsage_Storage};
  ScratchBuffer packed_slots_{"the changed slots", WGPUBufferUsage_Storage};

  std::vector<InstanceRecord> records_;
  std::vector<std::uint32_t> free_slots_;
  std::vector<std::uint32_t> batch_sizes_;
  std::vector<std::uint32_t> pending_slots_;
  std::vector<bool> is_pending_;
};

}  // namespace orrery::render
